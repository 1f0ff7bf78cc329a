Every spelling runs the same checks, from any directory, and leaves nothing behind.

$ mkdir tmp; for words in --selftest --self-test 'components --selftest' 'components --self-test'; do
>   TMPDIR=$PWD/tmp pack $words | tail -n 1
> done; ls tmp
  selftest: 21 passed, 0 failed, 0 skipped; 10 were negative controls
  selftest: 21 passed, 0 failed, 0 skipped; 10 were negative controls
  selftest: 21 passed, 0 failed, 0 skipped; 10 were negative controls
  selftest: 21 passed, 0 failed, 0 skipped; 10 were negative controls

It says what it checked.

$ pack --selftest | grep -A 3 '^run'
  run
    ok    a prompt is tokenized, continued and decoded
    ok    an adapter changes the answer
    ok    an adapter at scale 0 does not (negative control)

Without a place for its packs, the machine is at fault.

$ TMPDIR=/nonexistent pack --selftest >/dev/null
  error: cannot create a directory in /nonexistent: No such file or directory
  [2]
