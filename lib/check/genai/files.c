/* The files that the config names: how they are spelt, and whether they are there. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "check/genai/genai.h"
#include "check/weights/weights.h"

#define PACK_MAX_WEIGHT_HEADER_BYTES (16u << 20) /* bytes of a Ryzen AI `.pb.bin` header */

/* The file, or NULL if its name is refused or files are not to be opened. */
static struct pack_file *resolve(struct pack_genai_check *genai, struct pack_name name)
{
    bool absolute = pack_path_is_absolute_anywhere(name.text);
    bool refused = absolute || pack_path_climbs_anywhere(name.text);
    if (refused)
        pack_report(genai->sink, &pack_rule_genai_file_outside, name.span,
                    "`%s` %s, and the runtime takes only names within the config's folder",
                    name.text, absolute ? "is an absolute path" : "has a `..` part");
    if (genai->check->options->metadata_only)
        return NULL;
    struct pack_file *file = pack_file_find(genai->config->directory, name.text);
    if (refused)
        pack_check_first_report(genai->check, file->path);
    return refused ? NULL : file;
}

/* Nothing else mentions the weights: the header names them, in a field whose number is unknown. */
static void check_vendor_weights(struct pack_genai_check *genai, struct pack_file *header,
                                 struct pack_span claim)
{
    static const char suffix[] = ".pb.bin";
    if (!pack_ends_with(header->name, suffix))
        return;
    const char *name = pack_format(genai->arena, "%.*s.bin",
                                   (int)(strlen(header->name) - strlen(suffix)), header->name);
    struct pack_file *weights = pack_file_find(header->parent, name);
    struct pack_slice bytes = {0};
    struct pack_problem ignored = {0};
    bool is_named =
        weights->kind != PACK_FILE_MISSING ||
        (pack_file_read(genai->arena, header, PACK_MAX_WEIGHT_HEADER_BYTES, &bytes, &ignored) &&
         memmem(bytes.data, bytes.length, name, strlen(name)));
    if (!is_named)
        pack_report(genai->sink, &pack_rule_genai_support_missing, claim,
                    "`%s` is not there, and `%s` usually describes weights of that name",
                    weights->path, header->path);
    else if (pack_require_file(genai->check, weights, claim,
                               pack_format(genai->arena, "the weights of `%s`", header->name)))
        pack_not_checked(genai->sink,
                         pack_format(genai->arena, "the contents of %s", weights->path),
                         "the format of its header is not published");
}

static void check_support(struct pack_genai_check *genai, const struct pack_genai_graph *entry,
                          const struct pack_genai_support *support)
{
    struct pack_file *file = resolve(genai, support->name);
    if (!file || !entry->loaded)
        return;
    if (pack_streq(support->key, "config_filename") && file->kind == PACK_FILE_MISSING) {
        pack_check_first_report(genai->check, file->path);
        pack_report(genai->sink, &pack_rule_genai_support_missing, support->name.span,
                    "`%s`, %s `%s.config_filename`, is not there, so the model takes text only",
                    file->path, support->implied ? "the default of" : "named by", entry->section);
        return;
    }
    const char *what = pack_format(genai->arena, "the `%s` of `%s`", support->key, entry->section);
    if (!pack_require_file(genai->check, file, support->name.span, what))
        return;
    if (pack_ends_with(file->name, ".onnx_adapter"))
        pack_require_ort_adapter(genai->check, file, support->name.span, what,
                                 pack_genai_loaded(genai, entry));
    if (pack_streq(support->key, "external_data_file"))
        check_vendor_weights(genai, file, support->name.span);
    if (pack_streq(support->key, "config_filename") && pack_ends_with(file->name, ".json") &&
        !pack_document_read(file)->root)
        pack_report_problem(genai->sink, &pack_rule_genai_syntax,
                            &pack_document_read(file)->problem, support->name.span);
}

static bool read_decimal(struct pack_genai_check *genai, const struct pack_node *initializer,
                         const char *key, uint64_t *out)
{
    struct pack_name field = pack_node_name_at(initializer, key);
    *out = 0;
    if (!field.text || pack_parse_uint(field.text, out))
        return true;
    pack_report(genai->sink, &pack_rule_genai_shared_initializer, field.span,
                "`%s` is `%s`, and must be a decimal number of bytes", key, field.text);
    return false;
}

/* The bytes that its type and shape take, or 0 if they do not say. */
static uint64_t stated_bytes(const struct pack_node *initializer)
{
    const struct pack_node *shape = pack_node_get(initializer, "shape");
    uint64_t bits = pack_dtype_bits(
        pack_dtype_from_onnx(pack_genai_int(pack_node_get(initializer, "data_type"), 0)));
    PACK_EACH_ITEM (item, shape) {
        if (!pack_mul_fits(bits, pack_genai_int(item, 0), &bits))
            return 0;
    }
    return shape ? bits / 8 + (bits % 8 != 0) : 0;
}

static void check_shared_initializer(struct pack_genai_check *genai, const struct pack_node *node)
{
    uint64_t offset, length, end;
    if (!read_decimal(genai, node, "offset", &offset) ||
        !read_decimal(genai, node, "length", &length) || !length)
        return;
    struct pack_span span = pack_node_get(node, "length")->span;
    if (stated_bytes(node) && stated_bytes(node) != length) {
        pack_report(genai->sink, &pack_rule_genai_shared_initializer, span,
                    "`length` is %" PRIu64 ", but its `data_type` and `shape` take %" PRIu64
                    " bytes",
                    length, stated_bytes(node));
        return;
    }
    const char *name = pack_node_text_at(node, "data_file");
    if (!name || genai->check->options->metadata_only)
        return;
    struct pack_file *file = pack_file_find(genai->config->directory, name);
    if (pack_file_is_usable(file) && !(pack_add_fits(offset, length, &end) && end <= file->size))
        pack_report(genai->sink, &pack_rule_genai_shared_initializer, span,
                    "%" PRIu64 " bytes at offset %" PRIu64 " lie beyond the %" PRIu64 " of `%s`",
                    length, offset, file->size, file->path);
}

static const struct pack_graph *open_graph(struct pack_genai_check *genai,
                                           const struct pack_genai_graph *entry)
{
    const struct pack_node *stated = pack_node_get(entry->node, "filename");
    struct pack_file *file = stated && stated->rejected ? NULL : resolve(genai, entry->filename);
    if (file && !entry->loaded && file->kind == PACK_FILE_MISSING)
        pack_check_first_report(genai->check, file->path);
    if (!file || !entry->loaded)
        return NULL;
    const char *what = entry->stage
                           ? pack_format(genai->arena, "the graph of stage `%s`", entry->stage)
                           : pack_format(genai->arena, "the `%s` graph", entry->section);
    return pack_require_graph(genai->check, file, entry->filename.span, what);
}

/* A `sha256:` reference is the model package's to resolve. */
static void check_tokenizer_folder(struct pack_genai_check *genai)
{
    struct pack_name name = pack_node_name_at(genai->config->model, "tokenizer_dir");
    if (pack_is_blank(name.text) || pack_starts_with(name.text, "sha256:") ||
        genai->check->options->metadata_only)
        return;
    struct pack_file *folder = pack_file_find(genai->config->directory, name.text);
    if (folder->kind != PACK_FILE_DIRECTORY)
        pack_require_file(genai->check, pack_file_find(folder, "tokenizer.json"), name.span,
                          "the tokenizer in `tokenizer_dir`");
}

void pack_genai_check_files(struct pack_genai_check *genai)
{
    check_tokenizer_folder(genai);
    PACK_EACH (entry, genai->config->graphs) {
        genai->graphs[entry - genai->config->graphs.items] = open_graph(genai, entry);
        PACK_EACH (support, entry->support)
            check_support(genai, entry, support);
        PACK_EACH_ITEM (item, pack_node_get(entry->node, "shared_initializers"))
            check_shared_initializer(genai, item);
    }
}
