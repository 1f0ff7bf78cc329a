/* The way that a document is written changes no finding, whether it is sound or has a defect. */
#include "samples.h"

enum {
    ROUNDS = 12
};

struct style {
    bool json, flow, anchors, crlf, byte_order_mark, sorted, shuffled;
    const char *name;
};

static const struct style styles[] = {
    {.name = "inference_metadata.yml"},
    {.name = METADATA, .crlf = true, .byte_order_mark = true},
    {.name = METADATA, .flow = true, .sorted = true},
    {.name = METADATA, .anchors = true, .shuffled = true},
    {.name = METADATA, .json = true, .flow = true, .crlf = true},
    {.name = "inference_metadata.json", .json = true, .flow = true, .shuffled = true},
};

struct writer {
    const struct style *style;
    struct pack_buffer text;
    PACK_VEC(const struct pack_node *) anchored;
    const struct pack_node *omitted; /* a key */
    uint64_t random;
};

static void write_scalar(struct writer *writer, const struct pack_node *node)
{
    bool quoted = node->kind == PACK_NODE_STRING;
    pack_buffer_printf(&writer->text, quoted ? "\"%s\"" : "%s", node->text);
}

static void break_line(struct writer *writer, int depth)
{
    pack_buffer_puts(&writer->text, writer->style->crlf ? "\r\n" : "\n");
    for (int i = 0; i < depth; i++)
        pack_buffer_puts(&writer->text, writer->style->json ? "\t" : "  ");
}

/* Whether an alias stood in for the node. */
static bool write_anchor(struct writer *writer, const struct pack_node *node)
{
    if (!writer->style->anchors || !pack_node_get(node, "dtype") || writer->omitted)
        return false;
    for (size_t i = 0; i < writer->anchored.count; i++) {
        if (pack_node_equal(test_arena, writer->anchored.items[i], node)) {
            pack_buffer_printf(&writer->text, "*a%zu", i);
            return true;
        }
    }
    pack_buffer_printf(&writer->text, "&a%zu ", writer->anchored.count);
    PACK_APPEND(test_arena, writer->anchored, node);
    return false;
}

static size_t *order_of(struct writer *writer, const struct pack_node *node)
{
    size_t *order = PACK_NEW_ARRAY(test_arena, size_t, node->count);
    for (size_t i = 0; i < node->count; i++) {
        size_t at = i;
        for (; node->keys && at > 0; at--) {
            if (writer->style->sorted
                    ? strcmp(node->keys[order[at - 1]]->text, node->keys[i]->text) < 0
                    : !writer->style->shuffled || test_random(&writer->random) % 3 == 0)
                break;
            order[at] = order[at - 1];
        }
        order[at] = i;
    }
    return order;
}

static void write_node(struct writer *writer, const struct pack_node *node, int depth)
{
    if (node->text) {
        write_scalar(writer, node);
        return;
    }
    if (write_anchor(writer, node))
        return;
    bool is_map = node->kind == PACK_NODE_MAP;
    bool flow = writer->style->flow || !node->count ||
                (is_map && node->count == 1 && node->keys[0] == writer->omitted);
    const size_t *order = order_of(writer, node);
    pack_buffer_puts(&writer->text, !flow ? "" : is_map ? "{" : "[");
    for (size_t i = 0, written = 0; i < node->count; i++) {
        if (is_map && node->keys[order[i]] == writer->omitted)
            continue;
        pack_buffer_puts(&writer->text, flow && written++ ? ", " : "");
        if (!flow || writer->style->json)
            break_line(writer, depth);
        if (is_map)
            write_scalar(writer, node->keys[order[i]]);
        pack_buffer_puts(&writer->text, is_map ? ": " : flow ? "" : "- ");
        write_node(writer, node->items[order[i]], depth + 1);
    }
    pack_buffer_puts(&writer->text, !flow ? "" : is_map ? "}" : "]");
}

/* The rules of the errors and warnings, in order. */
static const char *verdict_of(const struct pack_node *root, const struct style *style,
                              const struct pack_node *omitted, uint64_t seed)
{
    struct writer writer = {style, {.arena = test_arena}, .omitted = omitted, .random = seed};
    pack_buffer_puts(&writer.text, style->byte_order_mark ? "\xef\xbb\xbf" : "");
    write_node(&writer, root, 0);
    struct pack_store *store = pack_store_in_memory(test_arena);
    pack_store_add(store, style->name, (struct pack_slice){writer.text.data, writer.text.length});
    struct pack_strings rules = {0};
    const struct pack_sink *sink = &pack_validate_store(store, ".", &metadata_only)->sink;
    PACK_EACH (diag, sink->diags) {
        if ((*diag)->severity != PACK_NOTE)
            PACK_APPEND(test_arena, rules, (*diag)->rule->id);
    }
    PACK_SORT(rules, pack_strings_compare);
    return pack_quote_list(test_arena, &rules, rules.count);
}

static const struct pack_node *pick_key(const struct pack_node *node, uint64_t *random)
{
    const struct pack_node *key = NULL;
    for (; node->count && (!key || test_random(random) % 8);) {
        size_t index = test_random(random) % node->count;
        key = node->keys ? node->keys[index] : key;
        node = node->items[index];
    }
    return key;
}

TEST_EACH(style_changes_no_verdict, 3)
{
    static const char *const samples[] = {"ranked.yaml", "speculative.yaml", "current.yaml"};
    const struct pack_node *root =
        pack_yaml_parse(test_arena, "sample", test_read(SAMPLES, samples[_i])).root;
    uint64_t random = (uint64_t)_i + 1;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        const struct pack_node *omitted =
            round ? pick_key(round % 3 ? pack_node_path(root, "pipeline.workflow") : root, &random)
                  : NULL;
        const char *expected = round ? verdict_of(root, styles, omitted, 0) : "";
        for (size_t i = 0; i < PACK_COUNT_OF(styles); i++)
            ck_assert_str_eq(verdict_of(root, &styles[i], omitted, round), expected);
    }
}
