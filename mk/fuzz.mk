# Fuzzing. Each tests/fuzz/NAME.c is a libFuzzer target, seeded from tests/fuzz/seeds/NAME/.
# Inputs that it finds are kept under $(FUZZ_BUILD)/corpus/, and those that fail under findings/.

FUZZERS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS ?= 300
FUZZ_CC ?= clang
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_SANITIZE := -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/support/memory_store.o \
		$(BUILD)/libpack.a
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) -fsanitize=fuzzer -o $@ $^ $(LINK_LIBS)

.PHONY: fuzz fuzzers $(FUZZERS:%=fuzz-%)
.SECONDARY: $(FUZZERS:%=$(BUILD)/obj/tests/fuzz/%.o) $(BUILD)/obj/tests/support/memory_store.o
fuzz: $(FUZZERS:%=fuzz-%)

fuzzers:
	@$(MAKE) BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' ORT=no WERROR= SANITIZE='$(FUZZ_SANITIZE)' \
		CFLAGS='-O1 -g1' CPPFLAGS=-DPACK_SEPARATE_ALLOCATIONS \
		$(addprefix $(FUZZ_BUILD)/fuzzers/,$(or $(filter $(FUZZERS),$(MAKECMDGOALS:fuzz-%=%)),$(FUZZERS)))

$(FUZZERS:%=fuzz-%): fuzz-%: fuzzers
	@mkdir -p $(FUZZ_BUILD)/corpus/$* $(FUZZ_BUILD)/findings
	$(call say,FUZZ,$*) $(FUZZ_BUILD)/fuzzers/$* -max_total_time=$(FUZZ_SECONDS) -timeout=20 \
		-malloc_limit_mb=512 -artifact_prefix=$(FUZZ_BUILD)/findings/$*- \
		$(FUZZ_BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*) >$(FUZZ_BUILD)/$*.log 2>&1 || \
		{ tail -n 60 $(FUZZ_BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(FUZZ_BUILD)/$*.log)"
