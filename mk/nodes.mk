# The dry run beside ONNX Runtime on the node tests of the onnx package, outside CI.

NODES_PYTHON ?= python3
NODES_FLAGS ?= loads shapes mutants

.PHONY: test-nodes
test-nodes: $(BUILD)/pack $(BUILD)/tests/shapes
	PYTHONDONTWRITEBYTECODE=1 $(NODES_PYTHON) scripts/nodes/compare.py --build $(BUILD) $(NODES_FLAGS)
