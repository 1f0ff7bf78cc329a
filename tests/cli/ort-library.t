A stand-in for ONNX Runtime tells what it finds as it loads, and is too old to be used.

$ cat >stand-in.c <<'SOURCE'
> #include <stdio.h>
> #include <stdlib.h>
> static const void *api(unsigned version) { return NULL; }
> static const char *version(void) { return "1.1.0"; }
> const void *OrtGetApiBase(void) { static const void *base[] = {api, version}; return base; }
> __attribute__((constructor)) static void tell(void) { fprintf(stderr, "telemetry off: %s\n", getenv("ORT_DISABLE_TELEMETRY")); }
> SOURCE
$ capi='env[1]/lib/python3.12/site-packages/onnxruntime/capi'; mkdir -p "$capi" release/lib empty
$ cc -shared -fPIC stand-in.c -o "$capi/libonnxruntime.so.1.1.0" && cp "$capi"/* release/lib/libonnxruntime.so

Telemetry is off before the library loads. A virtual environment or an installation stands for the
library in it.

$ ORT_DISABLE_TELEMETRY=0 pack run $EXAMPLE --tokens 1 --ort-lib 'env[1]'
  telemetry off: 1
  error: cannot load ONNX Runtime from --ort-lib: env[1]/lib/python3.12/site-packages/onnxruntime/capi/libonnxruntime.so.1.1.0 is version 1.1.0, and 1.12 or later is needed
  [2]
$ env -u ORT_DISABLE_TELEMETRY pack run $EXAMPLE --tokens 1 --ort-lib release
  telemetry off: 1
  error: cannot load ONNX Runtime from --ort-lib: release/lib/libonnxruntime.so is version 1.1.0, and 1.12 or later is needed
  [2]
$ pack run $EXAMPLE --tokens 1 --ort-lib empty
  error: cannot load ONNX Runtime from --ort-lib: empty: the folder holds neither libonnxruntime.so nor the Python package `onnxruntime`
  [2]
