# `validate` against the real runtimes, outside CI. docs/checks.md has the method.

AGREEMENT_HOME ?= .deps/agreement
AGREEMENT_PYTHON ?= $(AGREEMENT_HOME)/bin/python
AGREEMENT_RUN = PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=scripts/example $(AGREEMENT_PYTHON)

$(AGREEMENT_HOME)/bin/python: scripts/agreement/requirements.txt
	$(call say,PIP,$<) python3 -m venv --clear --copies $(AGREEMENT_HOME) && \
		$(AGREEMENT_HOME)/bin/pip install --quiet --requirement $< || { rm -f $@; exit 1; }

.PHONY: agreement
agreement: $(BUILD)/pack $(AGREEMENT_PYTHON)
	@$(AGREEMENT_RUN) scripts/agreement/kernels.py $<
	@$(AGREEMENT_RUN) scripts/agreement/packs.py $< $(PACKS) --seed $(or $(SEED),1)
