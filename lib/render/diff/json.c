/* A comparison for scripts. schemas/output/diff.schema.json describes it. */
#include <math.h>

#include "render/diff/formats.h"

static void write_value(struct pack_json *json, const char *key, struct pack_trait_value value)
{
    int64_t integer;
    double real;
    if (!value.is_literal)
        pack_write_text(json, key, value.text);
    else if (pack_parse_int(value.text, &integer))
        pack_write_int(json, key, integer);
    else if (pack_parse_real(value.text, &real))
        pack_write_real(json, key, real);
    else
        pack_write_bool(json, key, pack_streq(value.text, "true"));
}

static void write_figure(struct pack_json *json, const char *key, double value)
{
    pack_write_real(json, key, round(value * 1e6) / 1e6);
}

static void write_agreement(struct pack_json *json, const struct pack_agreement *agreement)
{
    pack_write_object(json, "agreement");
    pack_write_count(json, "positions", agreement->positions);
    write_figure(json, "top1", agreement->top1);
    write_figure(json, "mean_kl", agreement->mean_kl);
    pack_write_array(json, "perplexity");
    for (size_t side = 0; side < 2; side++)
        write_figure(json, NULL, agreement->perplexity[side]);
    pack_write_end(json);
    write_figure(json, "cosine", agreement->cosine);
    write_figure(json, "min_cosine", agreement->least_cosine);
    if (agreement->parted) {
        pack_write_object(json, "first_difference");
        pack_write_count(json, "index", agreement->alike);
        pack_write_text(json, "after", agreement->common);
        pack_write_text(json, "old", agreement->continuations[0]);
        pack_write_text(json, "new", agreement->continuations[1]);
        pack_write_end(json);
    } else {
        pack_write_null(json, "first_difference");
    }
    pack_write_end(json);
}

void pack_render_diff_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_diff *diff = content;
    struct pack_json *json = pack_render_document(rendering, "pack.diff/1");
    pack_write_array(json, "changes");
    PACK_EACH (change, diff->changes) {
        pack_write_object(json, NULL);
        pack_write_text(json, "kind", pack_trait_kind_name(change->kind));
        pack_write_text(json, "subject", change->subject);
        write_value(json, "old", change->old);
        write_value(json, "new", change->new);
        pack_write_bool(json, "breaking", change->breaking);
        pack_write_count(json, "count", change->count);
        pack_write_end(json);
    }
    pack_write_end(json);
    if (diff->agreement)
        write_agreement(json, diff->agreement);
    const int64_t errors[] = {(int64_t)diff->errors[0], (int64_t)diff->errors[1]};
    pack_write_ints(json, "validation_errors", errors, PACK_COUNT_OF(errors));
    pack_write_array(json, "not_compared");
    PACK_EACH (entry, diff->skipped) {
        pack_write_object(json, NULL);
        pack_write_text(json, "what", entry->what);
        pack_write_text(json, "reason", pack_render_message(rendering, entry->reason));
        pack_write_end(json);
    }
    pack_write_end(json);
    if (diff->failure)
        pack_write_text(json, "error", pack_render_message(rendering, diff->failure));
    pack_write_end(json);
}
