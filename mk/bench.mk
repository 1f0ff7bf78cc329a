# Benchmarks, outside CI. docs/performance.md has the method and the figures.

BENCH_PYTHON ?= .deps/bench/bin/python
BENCH_RUN = ORT_DISABLE_TELEMETRY=1 PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=scripts/example:scripts/real $(BENCH_PYTHON)
PACKS ?= .deps/bench-packs
ROUNDS ?= 5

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
	@$(BENCH_RUN) scripts/bench/packs.py '$(PACKS)'
	@$(BENCH_RUN) scripts/bench/bench.py --build $(BUILD) --packs '$(PACKS)' --rounds $(ROUNDS) \
		$(if $(INT4),--int4 '$(INT4)') --only $(ONLY)
