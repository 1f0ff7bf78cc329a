- id: pack-validate
  name: pack validate
  description: Validate each model pack whose manifest changed.
  entry: pack validate
  language: system
  files: (^|/)(inference_metadata\.(ya?ml|json)|genai_config\.json)$
  require_serial: true
