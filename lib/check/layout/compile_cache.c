/* The `cache/` beside a Ryzen AI graph: one `*_meta.json` for each DynamicDispatch node. */
#include <inttypes.h>
#include <string.h>

#include "check/layout/layout.h"
#include "diag/rules/compiled.def"
#include "format/genai/ports.h"
#include "format/genai/providers.h"
#include "format/onnx/graph.h"

static const char key_pattern[] = "past_key_values.%d.key";

static void compare(struct pack_check *check, struct pack_span span, const char *what,
                    int64_t compiled, struct pack_size stated)
{
    if (stated.value <= 0 || compiled <= 0 || stated.value == compiled)
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_compiled_cache_mismatch, span,
                    "the graph was compiled with `%s` %" PRId64 ", but `%s` states %" PRId64, what,
                    compiled, stated.span.file, stated.value);
    pack_diag_relate(check->sink, diag, stated.span, "stated here");
}

static void check_geometry(struct pack_check *check, const struct pack_part *part,
                           const struct pack_node *tensors)
{
    const struct pack_node *first = NULL;
    int64_t layers = 0, highest = -1;
    PACK_EACH_ENTRY (key, tensor, tensors) {
        int64_t layer = pack_template_match(key_pattern, key->text);
        if (layer < 0)
            continue;
        first = first ? first : pack_node_get(tensor, "shape");
        highest = layer > highest ? layer : highest;
        layers++;
    }
    if (!first || pack_node_list_size(first) != 4)
        return;
    struct pack_geometry geometry = pack_text_geometry(check, part->unit);
    compare(check, first->span, "num_key_value_heads", pack_node_int(first->items[1], 0),
            geometry.heads);
    compare(check, first->span, "head_size", pack_node_int(first->items[3], 0), geometry.head_size);
    /* With gaps, the other layers have no attention; a single layer may be one node of many. */
    if (layers > 1 && highest == layers - 1)
        compare(check, first->span, "num_hidden_layers", layers, geometry.layers);
}

static const struct pack_node *vendor_option(const struct pack_unit *unit, const char *key)
{
    if (!pack_file_is_usable(unit->genai_config))
        return NULL;
    return pack_genai_option(pack_genai_read(unit->genai_config)->decoder, key);
}

/* Only a pack that compiles on first load ships the constants that these entries name. */
static void check_constants(struct pack_check *check, struct pack_file *meta,
                            const struct pack_node *tensors)
{
    PACK_EACH_ENTRY (key, tensor, tensors) {
        struct pack_name name = pack_node_name_at(tensor, "file_name");
        int64_t size = pack_node_int(pack_node_get(tensor, "file_size"), -1);
        if (pack_is_blank(name.text) || size < 0)
            continue;
        const char *base = name.text + strlen(name.text);
        while (base > name.text && !strchr("/\\", base[-1]))
            base--;
        struct pack_file *file = pack_file_find(meta->parent, base);
        if (pack_file_lfs(file) ||
            (file->kind == PACK_FILE_REGULAR && file->size == (uint64_t)size))
            continue;
        pack_report(check->sink, &pack_rule_compiled_cache_missing, name.span,
                    "compiling on first load needs `%s` with %" PRId64 " bytes, but it %s",
                    file->path, size,
                    file->detail ? file->detail
                                 : pack_format(check->arena, "has %" PRIu64, file->size));
        return;
    }
}

static void check_meta(struct pack_check *check, const struct pack_part *part,
                       struct pack_file *file)
{
    const struct pack_node *root = pack_require_document(
        check, file, PACK_NO_CLAIM, "a compiled node", &pack_rule_compiled_cache_missing);
    if (!root)
        return;
    const struct pack_node *tensors = pack_node_get(root, "tensor_map");
    if (pack_streq(part->role, "text"))
        check_geometry(check, part, tensors);
    if (!part->states.count &&
        pack_streq(pack_node_text(vendor_option(part->unit, "compile_fusion_rt")), "1"))
        check_constants(check, file, tensors);
    pack_count_checked(check->sink, "compiled_node_descriptions", 1);
}

static bool dispatches(const struct pack_part *part)
{
    const struct pack_graph *graph = pack_readable_graph(part->graph);
    if (!graph || !part->needs.count)
        return false;
    PACK_EACH (body, graph->bodies) {
        PACK_EACH (node, (*body)->nodes) {
            if (pack_graph_is_op(node, "com.ryzenai", "DynamicDispatch"))
                return true;
        }
    }
    return false;
}

void pack_check_compile_cache(struct pack_check *check, const struct pack_part *part)
{
    PACK_EACH (file, part->support_files) {
        if (pack_ends_with((*file)->name, "_meta.json"))
            check_meta(check, part, *file);
    }
    if (dispatches(part) && !pack_file_has_any(part->directory, "cache .cache") &&
        !pack_file_has_any(part->unit->directory, "cache .cache") &&
        !vendor_option(part->unit, "dd_cache"))
        pack_report(
            check->sink, &pack_rule_compiled_cache_missing, PACK_FILE_SPAN(part->graph->path),
            "`%s` has DynamicDispatch nodes, but there is no `cache/` or `.cache/` beside it",
            part->graph->path);
}
