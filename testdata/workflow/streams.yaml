# Output families and a padded output. Sound as a document.
schema_version: v1.5
pipeline:
  workflow:
    manifest: {}
    components: {}
    inputs:
      clip:
        contract: &clip {dtype: float32, shape: [batch, 3, height, width], batch_layout: &rows {kind: request_aligned, axis: 0}}
        role: &opaque {kind: opaque}
        source: {kind: application, name: clip}
      lengths:
        contract: &counts {dtype: int64, shape: [batch], batch_layout: *rows}
        role: *opaque
        source: {kind: application, name: lengths}
      wave:
        contract: &wave
          dtype: float32
          shape: [batch, time]
          batch_layout: *rows
          padding: [{dimension: time, valid_lengths: lengths}]
        role: *opaque
        source: {kind: application, name: wave}
    outputs:
      frames: {contract: *clip, role: tensor, stage: pre_adapter, family: {kind: revisions, version: '1'}}
      wave: {contract: *wave, role: tensor, stage: pre_adapter, family: {kind: materialized}}
      lengths: {contract: *counts, role: tensor, stage: pre_adapter, family: {kind: events}}
    steps:
    - {kind: emit, value: clip, output: frames, mode: append, axis: 2, stream: draft}
    - {kind: emit, output: frames, mode: finalize, stream: draft}
    - {kind: emit, value: wave, output: wave, mode: replace}
    - {kind: emit, value: lengths, output: lengths, mode: event}
