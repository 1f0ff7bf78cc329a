/* Self-test: which components each kind of directory has, asked through the public interface. */
#include "format/onnx/build.h"
#include "selftest.h"

static void release_list(void *list)
{
    pack_components_free(list);
}

static const char *listing(struct fixture *pack, const struct selftest *test)
{
    (void)test;
    struct pack_components *list;
    enum pack_status status = pack_components_open(pack->directory, 0, &list);
    pack_arena_defer(pack->arena, release_list, list);
    if (status != PACK_OK)
        return status == PACK_INVALID ? "refused" : pack_components_error(list);
    struct pack_buffer text = {.arena = pack->arena};
    for (size_t i = 0; i < pack_components_count(list); i++) {
        const struct pack_component *part = pack_components_at(list, i);
        pack_buffer_printf(&text, "%s%s:%s:%s%s%s%s", i ? " " : "", part->name, part->role,
                           part->form, part->forms[0] && part->forms[1] ? "+" : "",
                           pack_streq(part->status, "incomplete") ? ":incomplete" : "",
                           part->variant_group ? ":variant" : "");
        for (const char *const *need = part->needs; *need && pack_streq(part->form, "onnx"); need++)
            pack_buffer_printf(&text, ":%s", *need);
    }
    return pack_buffer_text(&text);
}

static void write_metastate(struct fixture *pack, const char *folder, const char *phase)
{
    const char *stem = pack_format(pack->arena, "%s/dd_metastate_Llm_%s_node", folder, phase);
    fixture_text(pack, pack_format(pack->arena, "%s.fconst", stem), "packed weights");
    fixture_text(pack, pack_format(pack->arena, "%s.state", stem), "\x08\x01"); /* format 1 */
}

static void write_vision(struct fixture *pack, const char *name, bool vendor, const char *weights)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(pack->arena);
    pack_onnx_input(graph, "pixel_values", "float32[patches, 4]");
    pack_onnx_output(graph, "image_features", "float32[patches, 4]");
    if (weights)
        pack_onnx_external(graph, "weight", "float32[4]", weights, 0, 16);
    if (vendor)
        pack_onnx_opset(graph, "com.ryzenai", 1);
    pack_onnx_node(graph, "tower", vendor ? "com.ryzenai:DynamicPad" : "Relu", "pixel_values",
                   "image_features");
    fixture_write(pack, name, pack_onnx_finish(graph));
}

static void root_only(struct fixture *pack)
{
    write_metastate(pack, ".", "Token");
}

static void root_and_sibling(struct fixture *pack)
{
    root_only(pack);
    write_metastate(pack, "tower", "Vision");
}

static void rival_siblings(struct fixture *pack)
{
    root_and_sibling(pack);
    write_vision(pack, "tower_patch/vision.onnx", true, NULL);
}

static void misleading_name(struct fixture *pack)
{
    root_only(pack);
    write_vision(pack, "audio/graph.onnx", false, NULL);
}

static void both_forms(struct fixture *pack)
{
    root_and_sibling(pack);
    write_vision(pack, "tower/vision.onnx", false, NULL);
}

static void missing_weights(struct fixture *pack)
{
    root_only(pack);
    write_vision(pack, "tower/vision.onnx", false, "vision.onnx.data");
}

static void decoys(struct fixture *pack)
{
    root_only(pack);
    fixture_text(pack, "notes/README.md", "vision");
    fixture_text(pack, "recipe/vision_strategy.yaml", "vision_padding_mask: false\n");
    fixture_text(pack, "stray/other.fconst", "weights");
    fixture_text(pack, "orphan/vision.onnx.data", "weights");
}

static void containers(struct fixture *pack)
{
    static const char empty[] = "\2\0\0\0\0\0\0\0{}";
    fixture_write(pack, "model.q4nx", (struct pack_slice){empty, sizeof empty - 1});
    fixture_write(pack, "vision_weight.q4nx", (struct pack_slice){empty, sizeof empty - 1});
}

static void flat_graphs(struct fixture *pack)
{
    write_vision(pack, "a.onnx", false, NULL);
    write_vision(pack, "b.onnx", false, NULL);
    write_vision(pack, "c.onnx", false, NULL);
    fixture_text(pack, "genai_config.json",
                 "{\"model\": {\"decoder\": {\"filename\": \"a.onnx\"}, \"embedding\": "
                 "{\"filename\": \"b.onnx\"}, \"vision\": {\"filename\": \"c.onnx\"}}}");
}

static void nothing(struct fixture *pack)
{
    (void)pack;
}

const struct selftest_group selftest_discovery = {
    "components",
    listing,
    (const struct selftest[]){
        {"a compiled set in the root is the text component", "text:text:compiled",
         .build = root_only},
        {"a sibling directory is a second component", "text:text:compiled tower:vision:compiled",
         .build = root_and_sibling},
        {"two siblings with one role are variants",
         "text:text:compiled tower:vision:compiled:variant "
         "tower_patch:vision:onnx:variant:com.ryzenai",
         .build = rival_siblings},
        {"the role comes from the contents, not the folder's name",
         "text:text:compiled audio:vision:onnx", .build = misleading_name},
        {"both forms in one directory are one component",
         "text:text:compiled tower:vision:compiled+", .build = both_forms},
        {"three flat graphs take their roles from genai_config.json",
         "text:text:onnx embedding:embedding:onnx vision:vision:onnx", .build = flat_graphs},
        {"each .q4nx container is a component", "text:text:q4nx vision_weight:vision:q4nx",
         .build = containers},
        {"a workflow names its graphs and adapters",
         "model:text:onnx pick:policy:onnx shy:adapter:builtin", .control = false},
        {"a graph without its weights is incomplete, not dropped",
         "text:text:compiled tower:vision:onnx:incomplete", true, .build = missing_weights},
        {"a readme, a strategy file and stray weights are no components", "text:text:compiled",
         true, .build = decoys},
        {"an empty directory is refused", "refused", true, .build = nothing},
        {0},
    },
    false,
};
