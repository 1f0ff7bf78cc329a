# Linters. `make lint FILES="lib/doc/*.c"` checks some C files only.

FILES ?= $(shell find lib cmd tests scripts -name '*.[ch]')
SHELL_FILES = $(wildcard .ci/run) $(shell find scripts tests -name '*.sh')

.PHONY: lint lint-c lint-shell lint-python format
lint: lint-c lint-shell lint-python

lint-c: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(wildcard $(FILES))))
	clang-format --dry-run -Werror $(wildcard $(FILES))

$(BUILD)/tidy/%.ok: %.c .clang-tidy | $(GEN_HEADERS)
	@mkdir -p $(@D)
	$(call say,TIDY,$<) clang-tidy --quiet $< -- -std=c11 $(patsubst $(GEN),$(abspath $(GEN)),$(PACK_CPPFLAGS)) \
		-iquote tests -Ilib $(ORT_CPPFLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-shell:
	shellcheck -x $(SHELL_FILES)

lint-python:
	ruff check scripts tests
	ruff format --check scripts tests
	mypy scripts

format:
	clang-format -i $(wildcard $(FILES))
