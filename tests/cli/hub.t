A hub on loopback serves each folder of `served`. The owner in an address chooses how it misbehaves.

$ unset HF_TOKEN HUGGING_FACE_HUB_TOKEN HF_TOKEN_PATH HF_HUB_CACHE HUGGINGFACE_HUB_CACHE HF_HUB_OFFLINE TRANSFORMERS_OFFLINE
$ unset HF_HUB_DISABLE_IMPLICIT_TOKEN http_proxy HTTP_PROXY all_proxy ALL_PROXY no_proxy NO_PROXY
$ mkdir served && cp -r "$EXAMPLE" served/model
$ read -r HF_ENDPOINT < <(exec "$BUILD/tests/hub-server" served log)
$ export HF_ENDPOINT HF_HOME=$PWD/home HF_HUB_DOWNLOAD_TIMEOUT=20
$ commit=0123456789abcdef0123456789abcdef01234567
$ hub() { : >log; pack "$@" 2>&1 | sed 's/127.0.0.1:[0-9]*/HOST/'; return "${PIPESTATUS[0]}"; }
$ verdict() { hub validate "$@" | tail -n 1 | sed 's/; checked.*//'; }
$ findings() { pack validate --json "$@" 2>/dev/null | jq -S '.packs[0] | del(.path, .revision)'; }
$ same() { diff <(findings "served/$1" "${@:3}") <(findings "hf://$2" "${@:3}") && findings "served/$1" | jq -r .verdict; }

The findings are those of the folder, whole or broken, at any revision and in any subfolder.

$ same model acme/model; same model acme/model@refs/pr/1 --deep; same model "acme/model@$commit"
$ mkdir -p 'served/variants/cpu #1' && cp -r "$EXAMPLE" 'served/variants/cpu #1/int4'
$ truncate -s -9 served/variants/cpu*/int4/model.onnx.data
$ same 'variants/cpu #1/int4' 'acme/variants/cpu #1/int4'; same variants acme/variants
$ same model/inference_metadata.yaml acme/model/inference_metadata.yaml
$ diff <(pack components served/model --json) <(pack components hf://acme/model --json)
$ diff <(pack tokenize served/model --prompt hello) <(pack tokenize hf://acme/model --prompt hello)

Only the first request names the revision, no file is fetched twice, and connections are kept.

$ verdict hf://acme/model; grep -v $commit log | cut -d' ' -f6
$ grep ' 206 ' log | cut -d' ' -f6 | sort | uniq -d
$ (($(cut -d' ' -f2 log | sort -u | wc -l) * 3 < $(wc -l <log) * 2))

Weights are not fetched, whether they lie beside the graph or within it.

$ cp -r "$EXAMPLE" served/large && truncate -s 1G served/large/model.onnx.data
$ for layer in $(seq 40); do
>   printf '\x9a\x06\x80\x80\x40' >>served/large/model.onnx && truncate -s +1M served/large/model.onnx
> done
$ same large acme/large; : >log; pack validate hf://acme/large >/dev/null
$ awk '/model.onnx/ { bytes += $4; count++ } END { print (bytes < 2000000), (count < 55) }' log
$ verdict hf://expiring/large

`SHA256SUMS` is compared with the listed digests.

$ cp -r "$EXAMPLE" served/summed && echo one >served/summed/notes.onnx.txt && truncate -s 4K served/summed/notes.onnx.txt
$ (cd served/summed && find . -type f -exec sha256sum {} + >../list && mv ../list SHA256SUMS)
$ verdict hf://acme/summed --deep
$ printf two | dd of=served/summed/notes.onnx.txt conv=notrunc status=none
$ : >log; findings hf://acme/summed --deep | jq -r '.diagnostics[] | select(.severity == "error") | .rule'; grep -c notes log

The token comes from the environment or the stored file. It goes to the hub, not to the other port,
and is not printed even if the server repeats it.

$ hub validate hf://private/model
$ HF_TOKEN=wrong hub validate hf://private/model
$ HF_TOKEN=secret verdict hf://private/model; cut -d' ' -f1,5 log | sort -u
$ mkdir home && printf 'secret\r\n' >home/token && verdict hf://private/model
$ HF_HUB_DISABLE_IMPLICIT_TOKEN=yes verdict hf://acme/model; cut -d' ' -f5 log | sort -u; rm home/token

Proxies. The server is its own, and nothing listens on port 1.

$ proxy=$HF_ENDPOINT
$ HF_ENDPOINT=http://127.0.0.1:1 HTTP_PROXY=$proxy verdict hf://acme/model; cut -d' ' -f1 log | sort -u
$ http_proxy=$proxy NO_PROXY=127.0.0.1 verdict hf://acme/model; cut -d' ' -f1 log | sort -u

Passing failures are tried again.

$ verdict hf://flaky/model; grep -q ' 502 ' log
$ verdict hf://limited/model; head -n 2 log | cut -d' ' -f3

Lasting ones exit 2, even amid the checks, and name the remedy.

$ hub validate hf://acme/absent
$ hub validate hf://acme/model@v9
$ hub validate hf://acme/model/cuda
$ hub validate hf://acme/model/model.onnx.data
$ hub validate hf://model
$ hub components hf://gated/model
$ hub validate hf://failing/model; grep -c inference_metadata log
$ hub validate hf://exhausted/model
$ HF_HUB_DOWNLOAD_TIMEOUT=1 hub validate hf://stalled/model
$ HF_ENDPOINT=hub hub validate hf://acme/model
$ hub validate hf://circular/model
$ hub validate hf://local/model | cut -d: -f1-4
$ hub validate hf://endless/model
$ hub validate hf://climbing/model
$ hub validate hf://miscounting/model
$ hub validate hf://rangeless/large
$ verdict hf://rangeless/model

Offline, the local cache stands in for the hub.

$ HF_HUB_OFFLINE=1 hub validate hf://acme/model
$ cache=home/hub/models--acme--model && mkdir -p $cache/{refs,blobs,snapshots}
$ printf $commit >$cache/refs/main && cp -r "$EXAMPLE" $cache/snapshots/$commit
$ HF_HUB_OFFLINE=1 verdict hf://acme/model; wc -l <log
