# Linters. `make lint FILES="lib/doc/*.c"` checks some C files only.

FILES ?= $(shell find lib cmd examples tests scripts -name '*.[ch]')
SHELL_FILES = $(wildcard .ci/run) $(shell find scripts tests -name '*.sh')

.PHONY: lint lint-c lint-shell lint-python lint-action format
lint: lint-c lint-shell lint-python lint-action

lint-c: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(wildcard $(FILES))))
	clang-format --dry-run -Werror $(wildcard $(FILES))

$(BUILD)/tidy/%.ok: %.c .clang-tidy | $(GEN_HEADERS)
	@mkdir -p $(@D)
	$(call say,TIDY,$<) clang-tidy --quiet $< -- -std=c11 $(patsubst $(GEN),$(abspath $(GEN)),$(PACK_CPPFLAGS)) \
		-iquote tests -Ilib >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-shell:
	shellcheck -x $(SHELL_FILES)

# Each folder of scripts/ is a program of its own, and two may have a module of the same name.
lint-python:
	ruff check python scripts tests
	ruff format --check python scripts tests
	$(foreach folder,$(sort $(dir $(wildcard scripts/*/*.py))),mypy $(folder) &&) true
	mypy --strict --follow-imports=normal python/onnx_pack
	mypy python/hatch_build.py

# actionlint reads an action through a workflow that uses it, in a repository of the usual shape.
lint-action:
	@rm -rf $(BUILD)/action && mkdir -p $(BUILD)/action/.git && cp action.yml $(BUILD)/action
	@install -D examples/workflow.yml $(BUILD)/action/.github/workflows/packs.yml
	@if command -v actionlint; then cd $(BUILD)/action && actionlint; \
		else echo 'There is no actionlint, so action.yml was not checked.'; fi

format:
	clang-format -i $(wildcard $(FILES))
