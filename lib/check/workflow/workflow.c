/* Attaches each component's graph to the program. */
#include "check/check.h"

void pack_check_workflow(struct pack_check *check)
{
    struct pack_program *program = check->program;
    PACK_EACH (stage, program->components) {
        if (check->options->metadata_only || stage->implementation != PACK_IMPL_ONNX ||
            pack_is_blank(stage->artifact.text))
            continue;
        stage->graph = pack_require_graph(
            check, pack_file_find(program->directory, stage->artifact.text), stage->artifact.span,
            pack_format(check->arena, "the graph of component `%s`", stage->name.text));
    }
    pack_program_bind_graphs(program);
}
