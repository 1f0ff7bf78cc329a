# The manual and the shell completions, generated from the command and rule tables.

DOCS_GENERATOR := $(BUILD)/generate-docs

$(DOCS_GENERATOR): $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard scripts/docs/*.c)) \
		$(filter-out %/main.o,$(CMD_OBJECTS)) $(BUILD)/libpack.a
	$(call say,LINK,$@) $(LINK) -o $@ $^ $(LINK_LIBS)

# $(call generate,KIND,PROGRAM,DIRECTORY)
generate = $(call say,GEN,$(3)) rm -rf $(3) && mkdir -p $(3) && $(DOCS_GENERATOR) $(1) $(2) $(3)

.PHONY: man installed-man completions
man: $(DOCS_GENERATOR)
	$(call generate,man,pack,man)

installed-man: $(DOCS_GENERATOR)
	$(call generate,man,$(PROGRAM_NAME),$(BUILD)/man)

completions: $(DOCS_GENERATOR)
	$(call generate,completions,$(PROGRAM_NAME),$(BUILD)/completions)

# The README's picture. It ends with the digest of its source, for a test that needs no Graphviz.
docs/flow.svg: $(BUILD)/pack
	$< inspect testdata/example --format dot >$(BUILD)/flow.dot
	dot -Tsvg -Gsize=6,6 $(BUILD)/flow.dot >$@
	echo "<!-- $$(sha256sum <$(BUILD)/flow.dot | cut -c1-64) -->" >>$@

test-cli: $(DOCS_GENERATOR)

.PHONY: lint-docs
lint: lint-docs
lint-docs: installed-man completions
	mandoc -Tlint $(BUILD)/man/*
	shellcheck -s bash $(BUILD)/completions/*.bash
