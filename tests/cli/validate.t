Reports of `validate`: a sound pack, one with an error, one with a warning, and one that is too new.

$ variant() { cp -r "$EXAMPLE" "$1" && sed -i "$2" "$1/inference_metadata.yaml"; }
$ variant good ''
$ variant bad 's/component: advance/component: advnace/'
$ variant doubtful 's/vocab_size: 512/vocab_size: 600/'
$ variant newer 's/schema_version: v1.2/schema_version: v9.0/'
$ verdicts() { pack validate --json "$@" >out; echo "exit $?"; jq -r '.packs[] | "\(.verdict) \([.diagnostics[] | select(.severity != "note") | .rule])"' out; }

$ pack validate good | cut -d';' -f1
  good: valid
$ pack validate bad | sed 's/; checked.*//; s/[0-9]\{3\}/NNN/'
  error[ssa-unknown-component]: component `advnace` is not declared
     --> bad/inference_metadata.yaml:NNN:20
      |
  NNN |         component: advnace
      |                    ^^^^^^^
      = help: did you mean `advance`?
  
  bad: invalid, 1 error
$ pack validate ./bad/inference_metadata.yaml | grep -c -e '--> bad/inference_metadata.yaml:'
  1
$ (cd bad && pack validate . | grep -c -e '--> inference_metadata.yaml:')
  1

Of several statuses the first of 2, 1 and 3 is given. A bad path hides nothing.

$ verdicts good doubtful
  exit 0
  valid []
  valid ["abi-vocab-size-mismatch"]
$ verdicts good newer
  exit 3
  valid []
  undetermined []
$ verdicts newer bad
  exit 1
  undetermined []
  invalid ["ssa-unknown-component"]
$ verdicts bad absent newer doubtful good
  error: absent: No such file or directory
  exit 2
  invalid ["ssa-unknown-component"]
  undetermined []
  undetermined []
  valid ["abi-vocab-size-mismatch"]
  valid []
$ "$BUILD/tests/schema-check" output/validate.schema.json <out
$ pack validate bad absent newer good 2>/dev/null | tail -1
  4 packs: 1 valid, 1 invalid, 2 undetermined

The number of jobs changes nothing.

$ for format in text json sarif github junit; do
>     for jobs in 1 5; do pack validate bad good absent doubtful newer bad --format $format --jobs $jobs >$jobs 2>&1; done
>     cmp 1 5
> done

Filters.

$ verdicts doubtful --strict
  exit 1
  invalid ["abi-vocab-size-mismatch"]
$ verdicts bad doubtful --strict --ignore abi,ssa-unknown-component
  exit 0
  valid []
  valid []
$ verdicts bad doubtful --select abi
  exit 0
  valid []
  valid ["abi-vocab-size-mismatch"]
$ pack validate bad --ignore ssa | cut -d';' -f1
  bad: valid, 1 finding hidden
$ pack validate good --select abi,sas
  error: --select: unknown rule `sas`; did you mean `ssa`?
  [2]

Settings, as an earlier release stored them, and the options that override them.

$ cp "$ROOT/testdata/stored/settings-1.yaml" .pack.yaml
$ verdicts bad doubtful
  exit 0
  valid []
  valid []
$ verdicts doubtful --select abi
  exit 1
  invalid ["abi-vocab-size-mismatch"]
$ verdicts bad doubtful --no-config
  exit 1
  invalid ["ssa-unknown-component"]
  valid ["abi-vocab-size-mismatch"]
$ echo '{"max_opset": 10}' >old.json; echo 'target: old.json' >.pack.yaml; pack validate good --json | jq -r '.packs[].verdict'
  invalid
$ pack validate good --target ort=1.24 --json | jq -r '.packs[].verdict'
  valid
$ mkfifo pipe; echo 'target: pipe' >.pack.yaml; pack validate good
  error: .pack.yaml:1:9: target `pipe` is not a regular file
  [2]
$ echo '# nothing yet' >.pack.yaml; verdicts doubtful
  exit 0
  valid ["abi-vocab-size-mismatch"]
$ printf '\xef\xbb\xbfstrict: true\r\nignore:\r\n' >.pack.yaml; verdicts doubtful
  exit 1
  invalid ["abi-vocab-size-mismatch"]
$ echo 'ignroe: [abi]' >.pack.yaml; pack validate good
  error: .pack.yaml:1:1: unknown key `ignroe` in the document; did you mean `ignore`?
  [2]
$ echo 'ignore: [abi, tokeniser]' >.pack.yaml; pack validate good
  error: .pack.yaml:1:15: unknown rule `tokeniser`; did you mean `tokenizer`?
  [2]
$ echo 'strict: [1]' >.pack.yaml; pack validate good
  error: .pack.yaml:1:1: `strict` is a list, but must be true or false
  [2]
$ echo 'select: [abi' >.pack.yaml; pack validate good 2>&1 | cut -d: -f1-3
  error: .pack.yaml:2
$ rm .pack.yaml

SARIF names files from the top of the repository, and gives every result a region.

$ mkdir -p repo/.git repo/ci "repo/my models" && cp -r bad "repo/my models/é#1" && cp -r good repo/cut
$ rm repo/cut/model.onnx.data && tar -C repo -czf repo/bad.tgz "my models" && cd repo/ci
$ pack validate "../my models/é#1" "$PWD/../cut" ../bad.tgz --format sarif >../../log; cd ../..
$ "$BUILD/tests/schema-check" output/sarif.schema.json <log
$ jq -r '.runs[0] | .tool.driver.rules as $rules | .results[] | select(.level == "error") | [.ruleId == $rules[.ruleIndex].id,
>     (.locations[0].physicalLocation | .artifactLocation.uri, .region.startLine > 1)] | @tsv' log
  true	my%20models/%C3%A9%231/inference_metadata.yaml	true
  true	cut/inference_metadata.yaml	true
  true	bad.tgz	false
$ pack validate good absent --format sarif 2>/dev/null | jq -c '.runs[0] | [.results, .invocations[0].executionSuccessful]'
  [[],false]

GitHub annotations.

$ cp -r bad 'a,b:100%'; pack validate 'a,b:100%' --format github | grep '^::error' | sed 's/line=[0-9]*/line=N/'
  ::error file=a%2Cb%3A100%25/inference_metadata.yaml,line=N,col=20,endColumn=27,title=ssa-unknown-component::component `advnace` is not declared%0Ahelp: did you mean `advance`?

JUnit: the totals are those of the cases.

$ pack validate bad doubtful absent newer good --format junit >report.xml 2>/dev/null
  [2]
$ for query in 'count(//testsuite)' 'count(//failure)' 'count(//error)' \
>     'count(//testcase) = /*/@tests and count(//failure) = /*/@failures and count(//skipped) = /*/@skipped' \
>     'sum(//testsuite/@tests) = /*/@tests'; do xmllint --xpath "$query" report.xml; done
  5
  1
  1
  true
  true
$ pack validate doubtful --strict --format junit | xmllint --xpath 'string(//failure/@type)' -
  abi-vocab-size-mismatch
