/* Reads `STATE_LAYOUT.json`, and orders its checks. */
#include <stdlib.h>
#include <string.h>

#include "check/state_layout/state.h"
#include "doc/schema.h"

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

const struct pack_node *pack_state_document(const struct state_layout *layout, const char *key,
                                            const char *usual, const char *what)
{
    struct pack_check *check = layout->check;
    struct pack_state_file named = pack_state_file(layout->home, key, usual);
    const struct pack_node *root = pack_require_document(check, named.file, named.claim, what,
                                                         &pack_rule_statelayout_malformed);
    if (!root || root->kind == PACK_NODE_MAP)
        return root;
    pack_report(check->sink, &pack_rule_statelayout_malformed, root->span,
                "%s must be an object, found %s", what, pack_node_describe(check->arena, root));
    pack_check_first_report(check, named.file->path);
    return NULL;
}

struct state_claim pack_state_claim(const struct pack_node *map, const char *key)
{
    const struct pack_node *node = pack_node_get(map, key);
    return (struct state_claim){key, pack_node_name(node).span, pack_node_int(node, PACK_UNKNOWN)};
}

const char *pack_state_layer(const char *name, const char *prefix, int64_t *out_layer)
{
    if (!pack_starts_with(name, prefix))
        return NULL;
    const char *digits = name + strlen(prefix);
    size_t length = strspn(digits, PACK_DIGITS);
    if (length == 0 || length > 9 || digits[length] != '.')
        return NULL;
    *out_layer = strtoll(digits, NULL, 10);
    return digits + length + 1;
}

static void read_claims(struct state_layout *layout)
{
    struct pack_check *check = layout->check;
    const struct pack_node *root =
        pack_state_document(layout, NULL, PACK_STATE_LAYOUT_FILE, "the state layout");
    if (root && !pack_node_key(root, "counts")) {
        pack_not_checked(check->sink, root->span.file,
                         "it has no `counts`, so its layout is unknown");
        root = NULL;
    }
    if (root) {
        const struct pack_schema_options options = {.rule = &pack_rule_statelayout_malformed,
                                                    .plain_integers = true};
        root = pack_schema_check(check->sink,
                                 pack_schema_builtin(check->arena, "state-layout.schema.json"),
                                 root, &options);
        pack_count_checked(check->sink, "state_layouts", 1);
    }
    layout->root = root;
    for (int i = 0; i < STATE_COUNTS; i++)
        layout->counts[i] = pack_state_claim(pack_node_get(root, "counts"), count_keys[i]);
    const struct pack_node *shared = pack_node_get(root, "score_shared_prefix_layers");
    const struct pack_node *copies = pack_node_get(root, "score_suffix_copy_map");
    const char *policy = pack_node_text_at(root, "trainability_policy");
    layout->shared_layers = shared && shared->rejected ? PACK_UNKNOWN : pack_node_int(shared, 0);
    layout->copies = copies && !copies->has_rejected && !copies->rejected ? copies : NULL;
    layout->known_policy = layout->shared_layers == 0 &&
                           pack_starts_with(policy, "score_private_all") &&
                           pack_ends_with(policy, "_and_head");
    if (root && !layout->known_policy)
        pack_not_checked(check->sink, "which state is frozen",
                         "the training policy of `%s` is not a known one", root->span.file);
}

static bool is_readable(struct pack_check *check, const struct pack_state_home *home)
{
    const struct pack_node *version = pack_node_get(home->descriptor, "format_version");
    if (pack_node_int(version, 1) > 1) {
        pack_not_checked(check->sink, home->descriptor_file->path,
                         "its `format_version` is %s, and only 1 is known", version->text);
        check->sink->undetermined = true;
        return false;
    }
    if (home->directory->kind == PACK_FILE_DIRECTORY)
        return true;
    /* One finding stands for all that the folder would hold. */
    pack_require_file(check, home->directory, pack_state_file(home, "model_config", "").claim,
                      "the folder of the state layout and its weights");
    for (int which = 0; which < STATE_FILES; which++)
        pack_check_first_report(check, pack_state_weights(home, which).file->path);
    return false;
}

static void check_layout(struct pack_check *check, const struct pack_state_home *home)
{
    struct state_layout layout = {.check = check, .home = home};
    size_t errors = pack_sink_count(check->sink, PACK_ERROR);
    read_claims(&layout);
    pack_state_check_copies(&layout);
    /* The weights come before the sums, since only they show which count is wrong. */
    bool has_weights = !check->options->metadata_only && pack_state_check_weights(&layout);
    if (has_weights)
        pack_state_check_counts(&layout);
    pack_state_check_sums(&layout);
    if (has_weights)
        pack_state_check_labels(&layout);
    if (layout.known_policy && layout.copies && pack_sink_count(check->sink, PACK_ERROR) == errors)
        pack_state_check_architecture(&layout);
    if (!check->options->metadata_only)
        pack_state_check_manifest(&layout);
}

void pack_check_state_layouts(struct pack_check *check)
{
    if (pack_store_is_beyond_limit(check->inventory->store))
        return;
    PACK_EACH (folder, check->inventory->folders) {
        const struct pack_state_home *home = pack_state_home_of((*folder)->directory);
        check->unit = (*folder)->unit;
        if (home && is_readable(check, home))
            check_layout(check, home);
    }
}
