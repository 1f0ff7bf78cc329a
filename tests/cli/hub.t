A hub on loopback serves each folder of `served`. The owner in an address chooses how it misbehaves.

$ unset HF_TOKEN HUGGING_FACE_HUB_TOKEN HF_TOKEN_PATH HF_HUB_CACHE HUGGINGFACE_HUB_CACHE HF_HUB_OFFLINE TRANSFORMERS_OFFLINE
$ unset HF_HUB_DISABLE_IMPLICIT_TOKEN http_proxy HTTP_PROXY all_proxy ALL_PROXY no_proxy NO_PROXY
$ mkdir served && cp -r "$EXAMPLE" served/model
$ read -r HF_ENDPOINT < <(exec "$BUILD/tests/hub-server" served log)
$ export HF_ENDPOINT HF_HOME=$PWD/home HF_HUB_DOWNLOAD_TIMEOUT=20
$ commit=0123456789abcdef0123456789abcdef01234567
$ hub() { : >log; pack "$@" 2>&1 | sed 's/127.0.0.1:[0-9]*/HOST/'; return "${PIPESTATUS[0]}"; }
$ verdict() { hub validate "$@" | tail -n 1 | cut -d';' -f1; }
$ findings() { pack validate --json "$@" 2>/dev/null | jq -S '.packs[0] | del(.path, .revision)'; }
$ same() { diff <(findings "served/$1" "${@:3}") <(findings "hf://$2" "${@:3}") && findings "served/$1" | jq -r .verdict; }

The findings are those of the folder, whole or broken, at any revision and in any subfolder.

$ same model acme/model; same model acme/model@refs/pr/1 --deep; same model "acme/model@$commit"
  valid
  valid
  valid
$ mkdir -p 'served/variants/cpu #1' && cp -r "$EXAMPLE" 'served/variants/cpu #1/int4'
$ truncate -s -9 served/variants/cpu*/int4/model.onnx.data
$ same 'variants/cpu #1/int4' 'acme/variants/cpu #1/int4'; same variants acme/variants
  invalid
  invalid
$ cp -r "$EXAMPLE" served/variants/whole && verdict hf://acme/variants --component whole; rm -r served/variants/whole
  hf://acme/variants: valid
$ same model/inference_metadata.yaml acme/model/inference_metadata.yaml
  valid
$ same model/policies/stop.onnx acme/model/policies/stop.onnx
  valid
$ diff <(pack components served/model --json) <(pack components hf://acme/model --json)
  note: hf://acme/model is at commit 0123456789abcdef0123456789abcdef01234567
$ pack diff served/model hf://acme/model --deep 2>&1 | sed 's/[0-9.]* KiB/SIZE/'
  note: hf://acme/model is at commit 0123456789abcdef0123456789abcdef01234567
  note: hf://acme/model: --deep will read up to about SIZE from the hub
  served/model -> hf://acme/model: no changes
$ diff <(pack tokenize served/model --prompt hello) <(pack tokenize hf://acme/model --prompt hello)
  note: hf://acme/model is at commit 0123456789abcdef0123456789abcdef01234567

Only the first request names the revision, no file is fetched twice, and connections are kept.

$ verdict hf://acme/model; grep -v $commit log | cut -d' ' -f6
  hf://acme/model: valid
  /api/models/acme/model/revision/main
$ grep ' 206 ' log | cut -d' ' -f6 | sort | uniq -d
$ (($(cut -d' ' -f2 log | sort -u | wc -l) * 3 < $(wc -l <log) * 2))

Weights are not fetched, whether they lie beside the graph or within it.

$ cp -r "$EXAMPLE" served/large && truncate -s 1G served/large/model.onnx.data
$ for layer in $(seq 40); do
>   printf '\x9a\x06\x80\x80\x40' >>served/large/model.onnx && truncate -s +1M served/large/model.onnx
> done
$ same large acme/large; : >log; pack validate hf://acme/large >/dev/null
  valid
$ awk '/model.onnx/ { bytes += $4; count++ } END { print (bytes < 2000000), (count < 55) }' log
  1 1
$ verdict hf://expiring/large
  hf://expiring/large: valid, 1 warning

`SHA256SUMS` is compared with the listed digests.

$ cp -r "$EXAMPLE" served/summed && echo one >served/summed/notes.onnx.txt && truncate -s 4K served/summed/notes.onnx.txt
$ (cd served/summed && find . -type f -exec sha256sum {} + >../list && mv ../list SHA256SUMS)
$ verdict hf://acme/summed --deep
  hf://acme/summed: valid
$ printf two | dd of=served/summed/notes.onnx.txt conv=notrunc status=none
$ : >log; findings hf://acme/summed --deep | jq -r '.diagnostics[] | select(.severity == "error") | .rule'; grep -c notes log
  digest-mismatch
  0
  [1]

The token comes from the environment or the stored file. It goes to the hub, not to the other port,
and is not printed even if the server repeats it.

$ hub validate hf://private/model
  error: hf://private/model: the repository or its revision was not found (HTTP 401); check the name; if it is private, set HF_TOKEN or run `hf auth login`
  [2]
$ HF_TOKEN=wrong hub validate hf://private/model
  error: hf://private/model: the repository or its revision was not found (HTTP 401); check the name; if it is private, check that the token is valid and may read it
  [2]
$ HF_TOKEN=secret verdict hf://private/model; cut -d' ' -f1,5 log | sort -u
  hf://private/model: valid
  cdn -
  hub secret
$ mkdir home && printf 'secret\r\n' >home/token && verdict hf://private/model
  hf://private/model: valid
$ HF_HUB_DISABLE_IMPLICIT_TOKEN=yes verdict hf://acme/model; cut -d' ' -f5 log | sort -u; rm home/token
  hf://acme/model: valid
  -

The server also acts as a proxy.

$ proxy=$HF_ENDPOINT
$ HTTP_PROXY=$proxy verdict hf://acme/model; cut -d' ' -f1 log | sort -u
  hf://acme/model: valid
  proxy
$ http_proxy=$proxy NO_PROXY=127.0.0.1 verdict hf://acme/model; cut -d' ' -f1 log | sort -u
  hf://acme/model: valid
  cdn
  hub

Passing failures are tried again.

$ verdict hf://flaky/model; grep -q ' 502 ' log
  hf://flaky/model: valid
$ verdict hf://limited/model; head -n 2 log | cut -d' ' -f3
  hf://limited/model: valid
  429
  200

Lasting ones exit 2, even amid the checks, and name the remedy.

$ hub validate hf://acme/absent
  error: hf://acme/absent: the repository or its revision was not found (HTTP 401); check the name; if it is private, set HF_TOKEN or run `hf auth login`
  [2]
$ hub validate hf://acme/model@v9
  error: hf://acme/model@v9: the repository has no revision `v9`; name a branch, tag or commit
  [2]
$ hub validate hf://acme/model/cuda
  error: hf://acme/model/cuda: commit 0123456 has no folder `cuda`; check the name
  [2]
$ hub validate hf://acme/model/model.onnx.data
  error: hf://acme/model/model.onnx.data: `model.onnx.data` is not a folder, a graph or a metadata file; name the folder that holds it, or download it
  [2]
$ hub validate hf://model
  error: hf://model: expected hf://ORG/NAME[@REVISION][/FOLDER]
  [2]
$ hub components hf://gated/model
  note: hf://gated/model is at commit 0123456789abcdef0123456789abcdef01234567
  error: hf://gated/model: the repository is gated; ask for access on its page, then set HF_TOKEN or run `hf auth login`
  [2]
$ hub validate hf://failing/model; grep -c inference_metadata log
  error: hf://failing/model: cannot get `inference_metadata.yaml` from http://HOST: the server is failing (HTTP 503); try again later
  5
$ hub validate hf://exhausted/model
  error: hf://exhausted/model: cannot get the revision from http://HOST: too many requests (HTTP 429); try again in 240 s
  [2]
$ HF_HUB_DOWNLOAD_TIMEOUT=1 hub validate hf://stalled/model
  error: hf://stalled/model: cannot get `inference_metadata.yaml` from http://HOST: timed out after 1 s; try again, or raise HF_HUB_DOWNLOAD_TIMEOUT
  [2]
$ HF_ENDPOINT=${HF_ENDPOINT#http://} hub validate hf://acme/model
  error: hf://acme/model: HF_ENDPOINT is not an http:// or https:// address
  [2]
$ hub validate hf://circular/model
  error: hf://circular/model: the hub redirects the revision more than 10 times; check HF_ENDPOINT
  [2]
$ hub validate hf://ftp/model
  error: hf://ftp/model: cannot get the revision from ftp://HOST: Unsupported protocol; check SSL_CERT_FILE, HF_ENDPOINT and any proxy
  [2]
$ hub validate hf://endless/model
  error: hf://endless/model: the hub's listing does not end within 5000 pages
  [2]
$ hub validate hf://climbing/model
  error: hf://climbing/model: the hub's listing is refused: `../adapters` is not a plain path inside the repository
  [2]
$ hub validate hf://miscounting/model
  error: hf://miscounting/model: what the server sent of `inference_metadata.yaml` does not match the range asked for and the listed size; try again later
  [2]
$ hub validate hf://rangeless/large
  error: hf://rangeless/large: the server ignores byte ranges, so `model.onnx` cannot be read in place; download the repository and name its folder
  [2]
$ verdict hf://rangeless/model
  hf://rangeless/model: valid

Offline, the local cache stands in for the hub.

$ HF_HUB_OFFLINE=1 hub validate hf://acme/model
  error: hf://acme/model: HF_HUB_OFFLINE is set, and the local Hugging Face cache does not hold it; download it with: hf download acme/model
  [2]
$ cache=home/hub/models--acme--model && mkdir -p $cache/{refs,blobs,snapshots}
$ printf $commit >$cache/refs/main && cp -r "$EXAMPLE" $cache/snapshots/$commit
$ HF_HUB_OFFLINE=1 verdict hf://acme/model; wc -l <log
  hf://acme/model: valid
  0

`run` takes the snapshot if it is complete, and fetches nothing of it.

$ : >log; pack run hf://acme/model --tokens 4,5 --max-tokens 2 --json | jq -c '.generations[0].tokens' | diff - <(pack run "$EXAMPLE" --tokens 4,5 --max-tokens 2 --json | jq -c '.generations[0].tokens'); grep -c resolve log
  note: hf://acme/model is at commit 0123456789abcdef0123456789abcdef01234567
  0
  [1]
$ rm $cache/snapshots/$commit/model.onnx.data; hub run hf://acme/model --prompt hello
  error: hf://acme/model: the local Hugging Face cache lacks `model.onnx.data` of commit 0123456; download it with: hf download acme/model
  [2]
$ hub run 'hf://acme/variants@refs/pr/1/cpu #1/int4' --prompt hello
  error: hf://acme/variants@refs/pr/1/cpu #1/int4: the local Hugging Face cache lacks `cpu #1/int4/adapters/brief/adapter_config.json` of commit 0123456; download it with: hf download acme/variants --revision 'refs/pr/1' --include 'cpu #1/int4/*'
  [2]

The report names the commit, and --deep says what it may read.

$ pack validate hf://acme/model --json | jq -r '.packs[0].revision'
  0123456789abcdef0123456789abcdef01234567
$ hub validate hf://acme/model --deep | head -n 1 | sed 's/[0-9.]* KiB/SIZE/'
  note: hf://acme/model: --deep will read up to about SIZE from the hub
