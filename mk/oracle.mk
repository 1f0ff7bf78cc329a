# Comparison with Python's `tokenizers` and Jinja2, outside CI. The scripts record what those
# libraries do, and the `text` suite replays the records. docs/tokenizers.md has the variables.

ORACLE_PYTHON ?= python3
ORACLE_TEXTS ?= 3000
ORACLE_SEED ?= 1
ORACLE_RECORDS := $(BUILD)/oracle

.PHONY: oracle oracle-fixtures oracle-processors
oracle: $(BUILD)/tests/text
	rm -rf $(ORACLE_RECORDS)
	$(ORACLE_PYTHON) scripts/oracle/record_tokens.py $(ORACLE_RECORDS)/tokenizers --all \
		--texts $(ORACLE_TEXTS) --seed $(ORACLE_SEED) $(ORACLE_TOKENIZERS)
	$(ORACLE_PYTHON) scripts/oracle/record_templates.py $(ORACLE_RECORDS)/templates $(ORACLE_TEMPLATES)
	PACK_TEST_RECORDS=$(ORACLE_RECORDS) CK_FORK=no $<

oracle-fixtures:
	$(ORACLE_PYTHON) scripts/oracle/record_tokens.py testdata/tokenizers
	$(ORACLE_PYTHON) scripts/oracle/record_templates.py testdata/templates
	$(ORACLE_PYTHON) scripts/oracle/unicode_versions.py >lib/text/versions.def

# Needs onnxruntime-genai and Pillow.
oracle-processors: $(BUILD)/pack
	PYTHONPATH=scripts/example $(ORACLE_PYTHON) scripts/oracle/processors.py $< testdata/vision
