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
