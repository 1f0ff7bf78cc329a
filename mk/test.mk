# Tests. Each folder of tests/unit/ is one Check program; each tests/cli/*.t is a shell transcript.

SUITES := $(notdir $(wildcard tests/unit/*))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))
TOOLS := $(patsubst tests/tools/%.c,$(BUILD)/tests/%,$(wildcard tests/tools/*.c))
CHECK_LIBS = $(shell $(PKG_CONFIG) --libs check)
CASES ?= $(sort $(wildcard tests/cli/*.t))

$(BUILD)/obj/tests/%.o: PACK_CPPFLAGS += -iquote tests

$(BUILD)/tests/support.a: $(SUPPORT_OBJECTS)
	@mkdir -p $(@D)
	$(call say,AR,$@) rm -f $@; $(AR) rcs $@ $^

define suite
$(BUILD)/tests/$(1): $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/unit/$(1)/*.c)) \
		$(BUILD)/tests/support.a $(BUILD)/libpack.a
	$$(call say,LINK,$$@) $$(LINK) -o $$@ $$^ $$(LINK_LIBS) $$(CHECK_LIBS)

.PHONY: test-$(1)
test-$(1): $(BUILD)/tests/$(1)
	@PACK_TEST_RULE_LOG=$$<.rules $$<
endef
$(foreach name,$(SUITES),$(eval $(call suite,$(name))))

$(TOOLS): $(BUILD)/tests/%: $(BUILD)/obj/tests/tools/%.o $(BUILD)/libpack.a
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) -o $@ $^ $(LINK_LIBS)

.PHONY: test-cli
test-cli: $(BUILD)/pack $(TOOLS)
	@tests/transcript.sh $(BUILD) $(CASES)

# `ctest --test-dir $(BUILD)` finds this row. It runs in that directory.
$(BUILD)/CTestTestfile.cmake:
	@mkdir -p $(@D)
	@echo 'add_test(pack-selftest ./pack --selftest)' >$@

.PHONY: test check test-ctest test-rules test-sanitized test-install conformance
test-ctest: all
	@cd $(BUILD) && ctest --output-on-failure --no-tests=error

# Each rule must have been the expected finding of some test.
test-rules: $(SUITES:%=test-%) $(BUILD)/pack
	@$(BUILD)/pack explain --json | jq -r '.rules[].id' >$(BUILD)/tests/all-rules
	@cat $(BUILD)/tests/*.rules | grep -vxFf - $(BUILD)/tests/all-rules | sed 's/^/no test expects /' | \
		(! grep .) && echo "each of $$(wc -l <$(BUILD)/tests/all-rules) rules has a failing case"

check: test-rules test-cli test-ctest

test:
	@scripts/setup.sh build test
	@$(MAKE) --output-sync=target check

test-sanitized:
	@$(MAKE) --output-sync=target BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g1 -fno-omit-frame-pointer' \
		SANITIZE='-fsanitize=address,undefined -fno-sanitize-recover=all' check

test-install: $(GEN)/config.h
	@tests/install.sh $<

conformance: $(BUILD)/pack
	@test -d '$(CORPUS)' || { echo 'usage: make conformance CORPUS=DIR' >&2; exit 2; }
	@status=0; for script in tests/conformance/*.sh; do \
		$$script $(abspath $<) '$(abspath $(CORPUS))' || status=1; done; exit $$status
