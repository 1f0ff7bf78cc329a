# Installation and packages.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^\#define PACK_VERSION "\(.*\)"/\1/p' lib/pack.h)
SONAME := libpack.so.0
OBJCOPY ?= objcopy

# The command looks for its ONNX Runtime in ../lib/pack, so the folders follow PREFIX together.
TOP = $(DESTDIR)$(PREFIX)
PUBLIC := $(BUILD)/public
COMPLETION_bash = share/bash-completion/completions/$(PROGRAM_NAME)
COMPLETION_zsh = share/zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)/_$(PROGRAM_NAME)
COMPLETION_fish = share/fish/vendor_completions.d/$(PROGRAM_NAME).fish
MANUAL = $(patsubst pack%,$(PROGRAM_NAME)%,$(notdir $(wildcard man/*)))
CMAKE_FILES = $(notdir $(wildcard cmake/*))
manual_path = share/man/man$(subst .,,$(suffix $(1)))/$(1)
INSTALLED = bin/$(PROGRAM_NAME) include/pack.h lib/libpack.a lib/libpack.so lib/$(SONAME) \
	lib/libpack.so.$(VERSION) lib/pkgconfig/libpack.pc $(CMAKE_FILES:%=lib/cmake/pack/%) \
	$(SCHEMAS:%=share/pack/%) \
	$(foreach page,$(MANUAL),$(call manual_path,$(page))) \
	$(COMPLETION_bash) $(COMPLETION_zsh) $(COMPLETION_fish)

# What pack.h needs of the library, as one object in which no other name is visible.
$(PUBLIC)/libpack.o: $(filter $(BUILD)/obj/lib/api/%,$(LIB_OBJECTS)) $(BUILD)/libpack.a
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(CC) -r -nostdlib -o $@ $^ && $(OBJCOPY) --localize-hidden $@

$(PUBLIC)/libpack.a: $(PUBLIC)/libpack.o
	$(call say,AR,$@) rm -f $@; $(AR) rcs $@ $<

$(PUBLIC)/libpack.so: $(PUBLIC)/libpack.o
	$(call say,LINK,$@) $(LINK) -shared -Wl,-soname,$(SONAME),--no-undefined -o $@ $< $(LINK_LIBS)

$(PUBLIC)/libpack.pc: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$${prefix}/lib' 'includedir=$${prefix}/include' '' \
		'Name: libpack' 'Description: Lists, validates and runs ONNX model packs' \
		'Version: $(VERSION)' 'Cflags: -I$${includedir}' \
		'Libs: -L$${libdir} $(if $(filter /usr,$(PREFIX)),,$(RUN_PATH) )-lpack' \
		'Libs.private: $(PACK_LIBS)' >$@.new; $(update)
RUN_PATH = -Wl,-rpath,$${libdir}

$(PUBLIC)/%.cmake: cmake/%.cmake FORCE
	@mkdir -p $(@D)
	@sed 's/@VERSION@/$(VERSION)/; s/@SONAME@/$(SONAME)/; s/@PROGRAM_NAME@/$(PROGRAM_NAME)/' $< >$@

# It sees only pack.h and what the library exports, as a user's program would.
$(BUILD)/examples/%: examples/%.c $(PUBLIC)/libpack.a
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) -std=c11 $(WARNINGS) -Ilib -o $@ $^ $(LINK_LIBS)

test-cli: $(BUILD)/examples/chat

.PHONY: install uninstall dist deb
install: $(BUILD)/pack $(addprefix $(PUBLIC)/libpack.,a so pc) $(CMAKE_FILES:%=$(PUBLIC)/%) \
		installed-man completions
	install -D -m 755 $(BUILD)/pack '$(TOP)/bin/$(PROGRAM_NAME)'
	install -D -m 644 lib/pack.h '$(TOP)/include/pack.h'
	install -D -m 644 $(PUBLIC)/libpack.a '$(TOP)/lib/libpack.a'
	install -D -m 644 $(PUBLIC)/libpack.so '$(TOP)/lib/libpack.so.$(VERSION)'
	ln -sf libpack.so.$(VERSION) '$(TOP)/lib/$(SONAME)'
	ln -sf $(SONAME) '$(TOP)/lib/libpack.so'
	install -D -m 644 $(PUBLIC)/libpack.pc '$(TOP)/lib/pkgconfig/libpack.pc'
	install -D -m 644 -t '$(TOP)/lib/cmake/pack' $(CMAKE_FILES:%=$(PUBLIC)/%)
	install -D -m 644 $(BUILD)/completions/*.bash '$(TOP)/$(COMPLETION_bash)'
	install -D -m 644 $(BUILD)/completions/_* '$(TOP)/$(COMPLETION_zsh)'
	install -D -m 644 $(BUILD)/completions/*.fish '$(TOP)/$(COMPLETION_fish)'
	$(call say,COPY,schemas) $(foreach file,$(SCHEMAS),install -D -m 644 $(file) '$(TOP)/share/pack/$(file)' &&) true
	$(call say,COPY,manual) $(foreach page,$(MANUAL),install -D -m 644 $(BUILD)/man/$(page) '$(TOP)/$(call manual_path,$(page))' &&) true
	scripts/carry-ort.sh $(GEN)/config.h '$(TOP)/lib/pack'

uninstall:
	$(call say,REMOVE,$(TOP)) rm -f $(INSTALLED:%='$(TOP)/%')
	@rm -rf '$(TOP)/lib/pack' '$(TOP)/lib/cmake/pack'
	@test ! -d '$(TOP)/share/pack' || find '$(TOP)/share/pack' -type d -empty -delete

# The source. It builds and installs as a checkout does.
dist:
	@mkdir -p $(BUILD)
	$(call say,TAR,$(BUILD)/pack-$(VERSION).tar.gz) \
		{ git ls-files -z --error-unmatch . 2>/dev/null || \
		find . -type f ! -path './build/*' ! -path './.deps/*' ! -path './$(BUILD)/*' -printf '%P\0'; } | \
		tar --null -T - --transform 's,^,pack-$(VERSION)/,S' --owner 0 --group 0 \
		-czf $(BUILD)/pack-$(VERSION).tar.gz

deb:
	@rm -rf $(BUILD)/deb
	@umask 022; $(MAKE) install PREFIX=/usr DESTDIR=$(abspath $(BUILD))/deb
	@strip --strip-debug $(BUILD)/deb/usr/bin/* $(BUILD)/deb/usr/lib/libpack.so.$(VERSION) $(BUILD)/deb/usr/lib/libpack.a
	@scripts/make-deb.sh $(BUILD)/deb $(PROGRAM_NAME) $(VERSION) $(BUILD) \
		$(shell $(PKG_CONFIG) --libs $(LINKED_PACKAGES) $(LOADED_PACKAGES) 2>/dev/null)
