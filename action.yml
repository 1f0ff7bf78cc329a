name: pack validate
description: Validate ONNX generative model packs, and annotate what is wrong with them.
inputs:
  packs:
    description: The packs, one path or pattern on each line.
    default: .
  args:
    description: More options of `pack validate`, such as `--strict --target ort=1.24`.
    default: ""
  sarif:
    description: A file to write the findings to as well, for code scanning.
    default: ""
  package:
    description: What pip installs, such as a wheel. By default the action builds its own source.
    default: ""
runs:
  using: composite
  steps:
    - name: Install pack
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" install'
    - name: Validate
      shell: bash
      env:
        PACKS: ${{ inputs.packs }}
        ARGS: ${{ inputs.args }}
        SARIF: ${{ inputs.sarif }}
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" validate'
