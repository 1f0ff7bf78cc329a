# make            build build/pack
# make demo       set up, build, and list, validate and run the example pack
# make test       set up, and run the unit suites, the command-line cases and the ctest row
#
# docs/building.md lists the other targets and the variables.

BUILD ?= build
PROGRAM_NAME ?= pack
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || echo 2)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

ifeq ($(V),1)
say =
else
say = @printf '  %-6s %s\n' '$(1)' '$(2)';
endif

include mk/build.mk
include $(filter-out mk/build.mk,$(sort $(wildcard mk/*.mk)))

.PHONY: setup demo clean
setup:
	@scripts/setup.sh build

# A second make, so that pkg-config is asked after the set-up.
demo: setup
	@$(MAKE) all
	@scripts/demo.sh $(BUILD)/pack

clean:
	rm -rf $(BUILD)
