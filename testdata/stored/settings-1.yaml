# A .pack.yaml as users of 0.1 store it. Never edit: every later release must read it alike.
select: [abi, doc, ssa-undefined-value]
ignore:
  - abi-vocab-size-mismatch
strict: true
target: [ort=1.22, genai=0.11]
