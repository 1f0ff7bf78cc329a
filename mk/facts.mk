# The tables of what each runtime release accepts. docs/runtimes.md has the method.

FACTS_PYTHON ?= python3
FACTS_CACHE ?= $(BUILD)/facts

.PHONY: facts
facts: $(FACTS_CACHE)/venv/installed
	FACTS_CACHE=$(FACTS_CACHE) $(FACTS_CACHE)/venv/bin/python -B scripts/facts/facts.py $(TABLES)

$(FACTS_CACHE)/venv/installed: scripts/facts/requirements.txt
	$(FACTS_PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --upgrade --requirement $<
	@touch $@

.PHONY: test-ort-abi
test-ort-abi:
	tests/ort-abi.sh $(ORT_HEADER)
