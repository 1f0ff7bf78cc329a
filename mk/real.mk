# Real exports beside onnxruntime-genai, outside CI: this downloads about 4 GB of packages and weights into $(REAL_HOME).

REAL_HOME ?= .deps/real
REAL_PACKS ?= $(REAL_HOME)/packs
TINY_PACKS ?= $(REAL_HOME)/tiny
REAL_PYTHON = PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=scripts/example $(REAL_HOME)/venv/bin/python

$(REAL_HOME)/installed: scripts/real/requirements.txt
	$(call say,PIP,$<) python3 -m venv $(REAL_HOME)/venv && \
		$(REAL_HOME)/venv/bin/pip install --quiet --requirement $<
	@touch $@

.PHONY: real-packs tiny-packs test-real
real-packs: $(REAL_HOME)/installed
	@$(REAL_PYTHON) scripts/real/export_packs.py $(REAL_PACKS) --cache $(REAL_HOME)/cache

tiny-packs: $(REAL_HOME)/installed
	@$(REAL_PYTHON) scripts/real/export_tiny.py $(TINY_PACKS)

test-real: $(BUILD)/pack real-packs tiny-packs
	@$(REAL_PYTHON) scripts/real/compare_tiny.py $(BUILD)/pack $(TINY_PACKS)
	@$(REAL_PYTHON) scripts/real/compare_packs.py $(BUILD)/pack $(REAL_PACKS)
