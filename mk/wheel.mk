# The Python distribution. python/hatch_build.py calls `wheel-files`.

PYTHON ?= python3
WHEEL_TOOLS := .deps/wheel
WHEEL_FILES := $(BUILD)/wheel-files
WHEEL_LIBS := $(WHEEL_FILES)/libexec/onnx-pack

# A wheel that needs nothing but the C library of the machine that built it, or a later one.
.PHONY: wheel wheel-files test-wheel
wheel: $(WHEEL_TOOLS)/bin/patchelf
	@scripts/setup.sh build
	@rm -f $(BUILD)/onnx_pack-*.whl
	PATH='$(abspath $(WHEEL_TOOLS))/bin':$$PATH PACK_WHEEL_BUNDLE=1 PACK_WHEEL_BUILD='$(BUILD)/wheel' \
		hatchling build --target wheel --directory $(BUILD)

$(WHEEL_TOOLS)/bin/patchelf: python/requirements.txt
	@scripts/setup.sh python
	$(PYTHON) -m venv $(WHEEL_TOOLS)
	$(WHEEL_TOOLS)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

wheel-files: $(BUILD)/pack $(PUBLIC)/libpack.so
	@rm -rf $(WHEEL_FILES)
	@install -D -s $(BUILD)/pack $(WHEEL_FILES)/bin/pack
	@install -D -s $(PUBLIC)/libpack.so $(WHEEL_LIBS)/libpack.so
	$(if $(PACK_WHEEL_BUNDLE),scripts/bundle.sh $(WHEEL_FILES))

test-wheel: wheel
	@tests/wheel.sh $(BUILD)/onnx_pack-*.whl
