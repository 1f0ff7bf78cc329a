# Validates packs with the action of this repository. Elsewhere, write OWNER/pack@REVISION for `./`.
name: packs
on: pull_request
permissions:
  contents: read
  security-events: write
jobs:
  validate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {lfs: true}
      - uses: ./
        with: {packs: testdata/example, args: --strict, sarif: pack.sarif}
      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() }}
        with: {sarif_file: pack.sarif, category: pack}
