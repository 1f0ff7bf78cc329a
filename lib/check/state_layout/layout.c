/* Finds and reads `STATE_LAYOUT.json`, and orders its checks. */
#include <string.h>

#include "check/state_layout/state.h"
#include "doc/schema.h"

#define FILE_NAME "STATE_LAYOUT.json"

static const char *const count_keys[STATE_COUNTS] = {
    [STATE_ENCODER] = "shared_encoder_tensors",
    [STATE_CHOICE] = "integrated_choice_suffix_tensors",
    [STATE_SCORE] = "score_suffix_tensors",
    [STATE_HEADS] = "type_and_head_tensors",
    [STATE_TENSORS] = "unique_tensors",
    [STATE_PARAMETERS] = "unique_parameters",
    [STATE_SCORE_PARAMETERS] = "score_suffix_parameters",
    [STATE_TRAINABLE_TENSORS] = "trainable_tensors",
    [STATE_TRAINABLE_PARAMETERS] = "trainable_parameters",
    [STATE_FROZEN_TENSORS] = "frozen_tensors",
    [STATE_FROZEN_PARAMETERS] = "frozen_parameters",
};

struct pack_file *pack_state_file(const struct state_layout *layout, const struct pack_node *named,
                                  const char *usual)
{
    const char *path = pack_node_text(named);
    return path ? pack_file_find(layout->check->unit->directory, path)
                : pack_file_find(layout->directory, usual);
}

const struct pack_node *pack_state_document(const struct state_layout *layout,
                                            struct pack_file *file, const char *what)
{
    struct pack_check *check = layout->check;
    if (!pack_require_file(check, file, (struct pack_span){0}, what))
        return NULL;
    const struct pack_document *document = pack_document_read(file);
    if (document->root && document->root->kind == PACK_NODE_MAP)
        return document->root;
    if (document->root)
        pack_report(check->sink, &pack_rule_statelayout_malformed, document->root->span,
                    "%s must be an object, found %s", what,
                    pack_node_describe(check->arena, document->root));
    pack_report_problem(check->sink, &pack_rule_statelayout_malformed, &document->problem,
                        (struct pack_span){0});
    pack_map_add(check->arena, &check->excused, file->path);
    return NULL;
}

const char *pack_state_layer(const char *name, const char *prefix, int64_t *out_layer)
{
    if (!pack_starts_with(name, prefix))
        return NULL;
    const char *digits = name + strlen(prefix);
    size_t length = strspn(digits, PACK_DIGITS);
    if (length == 0 || length > 9 || digits[length] != '.')
        return NULL;
    *out_layer = 0;
    for (size_t i = 0; i < length; i++)
        *out_layer = *out_layer * 10 + (digits[i] - '0');
    return digits + length + 1;
}

/* The root `config.json`, if it is this format's descriptor. */
static const struct pack_node *find_descriptor(const struct pack_unit *unit)
{
    if (!unit->config || !pack_file_is_usable(unit->config))
        return NULL;
    const struct pack_node *root = pack_document_read(unit->config)->root;
    return pack_node_get(root, "decision_format") && pack_node_get(root, "decision_weights") ? root
                                                                                             : NULL;
}

/* The loader wants the file beside the model's configuration, which is usually in `native/`. */
static struct pack_file *find_layout(const struct pack_unit *unit,
                                     const struct pack_node *descriptor)
{
    const char *named = pack_node_text(pack_node_get(descriptor, "model_config"));
    struct pack_file *beside = named ? pack_file_find(unit->directory, named)->parent : NULL;
    struct pack_file *places[] = {beside, unit->directory,
                                  pack_file_find(unit->directory, "native")};
    struct pack_file *expected = NULL;
    for (size_t i = 0; i < PACK_COUNT_OF(places); i++) {
        if (!places[i] || places[i]->kind != PACK_FILE_DIRECTORY)
            continue;
        struct pack_file *file = pack_file_find(places[i], FILE_NAME);
        if (file->kind != PACK_FILE_MISSING)
            return file;
        if (!expected && pack_file_find(places[i], "INVENTORY.json")->kind != PACK_FILE_MISSING &&
            pack_file_find(places[i], "decision_config.json")->kind != PACK_FILE_MISSING)
            expected = file;
    }
    return expected;
}

static void read_claims(struct state_layout *layout, struct pack_file *file)
{
    struct pack_check *check = layout->check;
    const struct pack_node *root = pack_state_document(layout, file, "the state layout");
    if (root && !pack_node_key(root, "counts")) {
        pack_not_checked(check->sink, file->path, "it has no `counts`, so its layout is unknown");
        root = NULL;
    }
    if (root) {
        const struct pack_schema_options options = {.rule = &pack_rule_statelayout_malformed,
                                                    .plain_integers = true};
        pack_schema_check(check->sink,
                          pack_schema_builtin(check->arena, "state-layout.schema.json"),
                          pack_document_read(file)->root, &options);
        pack_count_checked(check->sink, "state_layouts", 1);
    }
    layout->root = root;
    for (int i = 0; i < STATE_COUNTS; i++) {
        const struct pack_node *node = pack_node_get(pack_node_get(root, "counts"), count_keys[i]);
        layout->counts[i] = (struct state_claim){
            count_keys[i], pack_node_name(node).span,
            node && !node->rejected ? pack_node_int(node, PACK_UNKNOWN) : PACK_UNKNOWN};
    }
    const struct pack_node *shared = pack_node_get(root, "score_shared_prefix_layers");
    const struct pack_node *copies = pack_node_get(root, "score_suffix_copy_map");
    const char *policy = pack_node_text(pack_node_get(root, "trainability_policy"));
    layout->shared_layers = shared && shared->rejected ? PACK_UNKNOWN : pack_node_int(shared, 0);
    layout->copies = copies && !copies->tainted && !copies->rejected ? copies : NULL;
    layout->known_policy = layout->shared_layers == 0 &&
                           pack_starts_with(policy, "score_private_all") &&
                           pack_ends_with(policy, "_and_head");
    if (root && !layout->known_policy)
        pack_not_checked(check->sink, "which state is frozen",
                         "the training policy of `%s` is not a known one", file->path);
}

void pack_check_state_layout(struct pack_check *check)
{
    static const char checked;
    struct state_layout layout = {.check = check, .descriptor = find_descriptor(check->unit)};
    struct pack_file *file = find_layout(check->unit, layout.descriptor);
    if (!file || *pack_file_memo(file, &checked))
        return;
    *pack_file_memo(file, &checked) = file;
    layout.directory = file->parent;

    size_t errors = pack_sink_count(check->sink, PACK_ERROR);
    read_claims(&layout, file);
    pack_state_check_copies(&layout);
    /* Where the weights can say which count is wrong, they speak before the sums do. */
    bool weighed = !check->options->metadata_only && pack_state_check_weights(&layout);
    if (weighed)
        pack_state_check_counts(&layout);
    pack_state_check_sums(&layout);
    if (weighed)
        pack_state_check_labels(&layout);
    if (layout.known_policy && layout.copies && pack_sink_count(check->sink, PACK_ERROR) == errors)
        pack_state_check_architecture(&layout);
    if (!check->options->metadata_only)
        pack_state_check_manifest(&layout);
}
