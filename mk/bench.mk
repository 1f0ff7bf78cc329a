# Benchmarks, outside CI. docs/performance.md has the method and the figures.

BENCH_PYTHON ?= .deps/bench/bin/python

.deps/bench/installed: scripts/bench/requirements.txt
	$(call say,PIP,$<) python3 -m venv --clear .deps/bench && \
		.deps/bench/bin/pip install --quiet --requirement $<
	@touch $@

$(BUILD)/bench/%: scripts/bench/%.c
	@mkdir -p $(@D)
	$(call say,CC,$<) $(LINK) -o $@ $< $(PACK_LIBS)

.PHONY: bench
bench: $(BUILD)/pack $(BUILD)/bench/floor $(BUILD)/bench/measure \
		$(if $(filter .deps/bench/%,$(BENCH_PYTHON)),.deps/bench/installed)
	@test -d '$(PACKS)/full' || { echo 'usage: make bench PACKS=DIR [ONLY=validate]' >&2; exit 2; }
	@PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=scripts/real $(BENCH_PYTHON) scripts/bench/bench.py \
		--build $(BUILD) --packs '$(PACKS)' --real '$(REAL_PACKS)' --only $(ONLY)
