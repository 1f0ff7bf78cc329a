/* A comparison for scripts. schemas/output/diff.schema.json describes it. */
#include "render/json.h"

#include <math.h>

#include "render/diff/formats.h"

static json_t *value_json(struct pack_arena *arena, struct pack_trait_value value)
{
    int64_t integer;
    double real;
    if (!value.is_literal)
        return pack_json_string(arena, value.text);
    if (pack_parse_int(value.text, &integer))
        return json_integer(integer);
    return pack_parse_real(value.text, &real) ? json_real(real)
                                              : json_boolean(pack_streq(value.text, "true"));
}

static json_t *figure_json(double value)
{
    double rounded = round(value * 1e6) / 1e6;
    return isfinite(rounded) ? json_real(rounded) : json_null();
}

static void set_agreement(struct pack_arena *arena, json_t *object,
                          const struct pack_agreement *agreement)
{
    pack_json_set_count(arena, object, "positions", agreement->positions);
    pack_json_set(arena, object, "top1", figure_json(agreement->top1));
    pack_json_set(arena, object, "mean_kl", figure_json(agreement->mean_kl));
    json_t *perplexity = pack_json_set(arena, object, "perplexity", json_array());
    for (size_t side = 0; side < 2; side++)
        pack_json_append(arena, perplexity, figure_json(agreement->perplexity[side]));
    pack_json_set(arena, object, "cosine", figure_json(agreement->cosine));
    pack_json_set(arena, object, "min_cosine", figure_json(agreement->least_cosine));
    json_t *place = pack_json_set(arena, object, "first_difference",
                                  agreement->parted ? json_object() : json_null());
    if (!agreement->parted)
        return;
    pack_json_set_count(arena, place, "index", agreement->alike);
    pack_json_set_text(arena, place, "after", agreement->common);
    pack_json_set_text(arena, place, "old", agreement->continuations[0]);
    pack_json_set_text(arena, place, "new", agreement->continuations[1]);
}

static void set_change(struct pack_arena *arena, json_t *object, const struct pack_change *change)
{
    pack_json_set_text(arena, object, "kind", pack_trait_kind_name(change->kind));
    pack_json_set_text(arena, object, "subject", change->subject);
    pack_json_set(arena, object, "old", value_json(arena, change->old));
    pack_json_set(arena, object, "new", value_json(arena, change->new));
    pack_json_set(arena, object, "breaking", json_boolean(change->breaking));
    pack_json_set_count(arena, object, "count", change->count);
}

void pack_render_diff_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_diff *diff = content;
    struct pack_arena *arena = rendering->arena;
    json_t *root = pack_json_own(arena, json_object());
    pack_json_set_text(arena, root, "schema", "pack.diff/1");
    json_t *changes = pack_json_set(arena, root, "changes", json_array());
    PACK_EACH (change, diff->changes)
        set_change(arena, pack_json_append(arena, changes, json_object()), change);
    if (diff->agreement)
        set_agreement(arena, pack_json_set(arena, root, "agreement", json_object()),
                      diff->agreement);
    json_t *errors = pack_json_set(arena, root, "validation_errors", json_array());
    for (size_t side = 0; side < 2; side++)
        pack_json_append(arena, errors, json_integer((json_int_t)diff->errors[side]));
    json_t *skipped = pack_json_set(arena, root, "not_compared", json_array());
    PACK_EACH (entry, diff->skipped) {
        json_t *item = pack_json_append(arena, skipped, json_object());
        pack_json_set_text(arena, item, "what", entry->what);
        pack_json_set_text(arena, item, "reason", pack_render_message(rendering, entry->reason));
    }
    if (diff->failure)
        pack_json_set_text(arena, root, "error", pack_render_message(rendering, diff->failure));
    pack_json_print(arena, rendering->out->file, root);
}
