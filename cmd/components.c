/* pack components: what a pack is made of. */
#include "ask.h"

static enum pack_status run(struct invocation *call)
{
    enum pack_status status = ask_pack(call, pack_handle_components);
    if (pack_answer_component(call->answer, 0))
        return print_answer(call, option_given(call, "json") ? "json" : "text", status);
    PACK_TRY(write_answer(call, "remarks", &call->err));
    return status;
}

const struct command components_command = {
    .name = "components",
    .operands = "PACK",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "list what a pack is made of",
    .description =
        "Lists the components of a directory or an archive: those that inference_metadata.yaml or "
        "genai_config.json names, and those that a scan finds by their contents (an ONNX graph, a "
        "dd_metastate_*.fconst set, a .q4nx container, or weights in safetensors).\n\n"
        "Two components, or one component in two forms? Two directories, or two graphs in one "
        "directory, are two components, and each has a row. If they share a role and no manifest "
        "tells them apart, they are marked as variants: choose one by name, since none is picked "
        "for you. A metastate set beside a single graph is one component in two forms: it has one "
        "row, its form is `compiled`, and `forms` lists both.\n\n"
        "A component that lacks a file is listed as incomplete, and the exit code is still 0; "
        "`validate` is what judges. A directory with model-like files but no component is "
        "mentioned on standard error. With no components at all, the exit code is 1.",
    .options =
        (const struct option_spec[]){
            {"json", NULL, "print an array, the root's component first", NULL},
            {"all", NULL, "also list directories that hold model-like files but no component",
             NULL},
            {0},
        },
    .examples =
        (const char *const[]){
            "List a pack",
            "my-model",
            "List an archive for a script, without unpacking it",
            "my-model.tar.zst --json",
            NULL,
        },
    .json_schema = "pack.components/1",
    .run = run,
};
