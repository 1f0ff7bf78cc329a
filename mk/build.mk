# The library and the command.

# dlopen: load ONNX Runtime when `run` needs it. link: link it. no: build without it.
ORT ?= dlopen

LINKED_PACKAGES := yaml-0.1 jansson libprotobuf-c libpcre2-8 libutf8proc nettle
# Loaded on first use (lib/base/dynlib.h), so only their headers are needed here.
LOADED_PACKAGES := libarchive libcurl libpng libturbojpeg sndfile zlib

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	$(if $(WERROR),-Werror)
GEN := $(BUILD)/gen
PACK_CPPFLAGS := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -iquote lib -iquote $(GEN) \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LINKED_PACKAGES) $(LOADED_PACKAGES) 2>/dev/null))
PACK_CFLAGS := -std=c11 $(WARNINGS) -fPIC -fvisibility=hidden -pthread $(SANITIZE)
PACK_LIBS := $(shell $(PKG_CONFIG) --libs $(LINKED_PACKAGES) 2>/dev/null) -lm -ldl -pthread

LIB_SOURCES := $(sort $(shell find lib -name '*.c'))
CMD_SOURCES := $(sort $(shell find cmd -name '*.c'))
PROTOS := $(shell find lib -name '*.proto')
SCHEMAS := $(sort $(shell find schemas -name '*.json' 2>/dev/null))
GEN_SOURCES := $(PROTOS:lib/%.proto=$(GEN)/%.pb-c.c) $(GEN)/embedded.c
GEN_HEADERS := $(PROTOS:lib/%.proto=$(GEN)/%.pb-c.h) $(GEN)/rules.gen.def $(GEN)/config.h
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o) $(GEN_SOURCES:$(GEN)/%.c=$(BUILD)/obj/gen/%.o)
CMD_OBJECTS := $(CMD_SOURCES:%.c=$(BUILD)/obj/%.o)

# $(GEN)/ort.flags holds the linker's flags on its first line, and then lines of config.h.
ORT_LIBS = $$(sed -n 1p $(GEN)/ort.flags)
COMPILE = $(CC) $(PACK_CPPFLAGS) $(CPPFLAGS) $(PACK_CFLAGS) $(CFLAGS) -MMD -MP -c
LINK = $(CC) $(SANITIZE) $(CFLAGS) -Wl,--as-needed $(LDFLAGS)
LINK_LIBS = $(ORT_LIBS) $(PACK_LIBS) $(LDLIBS)

# Moves $@.new over $@ only if they differ, so that an unchanged file rebuilds nothing.
update = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

.PHONY: all FORCE
.SECONDARY: $(GEN_SOURCES) $(GEN_HEADERS)
all: $(BUILD)/pack $(BUILD)/CTestTestfile.cmake

$(GEN)/flags: FORCE
	@scripts/check-dependencies.sh $(LINKED_PACKAGES) $(LOADED_PACKAGES)
	@mkdir -p $(@D)
	@echo '$(subst ',,$(CC) $(CPPFLAGS) $(PACK_CFLAGS) $(CFLAGS))' >$@.new; $(update)

$(GEN)/ort.flags: $(GEN)/flags FORCE
	@scripts/find-ort.sh $(ORT) $(filter -fsanitize=%,$(SANITIZE) $(CFLAGS) $(LDFLAGS)) >$@.new && $(update)

$(GEN)/config.h: $(GEN)/ort.flags FORCE
	@{ echo '#define PACK_PROGRAM_NAME "$(PROGRAM_NAME)"'; sed -n '2,$$p' $<; } >$@.new; $(update)

$(GEN)/rules.gen.def: $(GEN)/flags FORCE
	@printf '#include "%s"\n' $(sort $(patsubst lib/%,%,$(wildcard lib/diag/rules/*.def))) >$@.new; $(update)

$(GEN)/sources: $(GEN)/flags FORCE
	@echo $(LIB_SOURCES) $(SCHEMAS) >$@.new; $(update)

$(GEN)/embedded.c: $(SCHEMAS) $(GEN)/sources scripts/embed.sh
	$(call say,GEN,$@) scripts/embed.sh $(SCHEMAS) >$@

$(GEN)/%.pb-c.c $(GEN)/%.pb-c.h: lib/%.proto | $(GEN)/flags
	$(call say,PROTO,$<) protoc-c --proto_path=lib --c_out=$(GEN) $<

$(BUILD)/obj/gen/%.o: $(GEN)/%.c $(GEN)/flags | $(GEN_HEADERS)
	@mkdir -p $(@D)
	$(call say,CC,$<) $(COMPILE) -o $@ $<

$(BUILD)/obj/%.o: %.c $(GEN)/flags | $(GEN_HEADERS)
	@mkdir -p $(@D)
	$(call say,CC,$<) $(COMPILE) -o $@ $<

$(BUILD)/libpack.a: $(LIB_OBJECTS) $(GEN)/sources $(GEN)/ort.flags
	$(call say,AR,$@) rm -f $@; $(AR) rcs $@ $(LIB_OBJECTS)

$(BUILD)/pack: $(CMD_OBJECTS) $(BUILD)/libpack.a
	$(call say,LINK,$@) $(LINK) -o $@ $^ $(LINK_LIBS)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
