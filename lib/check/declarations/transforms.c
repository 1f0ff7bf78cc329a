/* The transforms of a preprocessing program: their parameters, and the names that join them. */
#include "check/declarations/declarations.h"

#include "diag/rules/preprocess.def"

static const struct demand {
    bool is_audio;
    const char *op, *mode, *parameters; /* a NULL mode stands for all */
} demands[] = {
    {false, "resize", "pixel_area", "min_pixels max_pixels size_multiple"},
    {false, "resize", "aspect_ratio_patch_budget", "max_patches patch_size"},
    {false, "rescale", NULL, "scale"},
    {false, "normalize", NULL, "mean std"},
    {false, "tile", NULL, "tile_size"},
    {false, "patchify", NULL, "patch_size"},
    {true, "resample", NULL, "sample_rate"},
    {true, "rescale", NULL, "scale"},
    {true, "trim", NULL, "target_length"},
    {true, "log_mel", NULL, "num_mel_bins"},
    {true, "log_mel_spectrogram", NULL, "num_mel_bins"},
};

struct names {
    struct pack_map defined;
    struct pack_strings in_order;
    bool in_doubt; /* a misspelt key may hide a definition */
};

static void check_present(struct pack_check *check, const struct pack_node *transform,
                          bool is_audio)
{
    struct pack_name op = pack_node_name_at(transform, "op");
    const char *mode = pack_node_text_at(transform, "mode");
    for (const struct demand *demand = demands; demand < demands + PACK_COUNT_OF(demands);
         demand++) {
        if (demand->is_audio != is_audio || !pack_streq(demand->op, op.text) ||
            (demand->mode && !pack_streq(demand->mode, mode)))
            continue;
        struct pack_strings wanted = pack_words(check->arena, demand->parameters), missing = {0};
        PACK_EACH (parameter, wanted) {
            if (!pack_node_get(transform, *parameter))
                PACK_APPEND(check->arena, missing, *parameter);
        }
        if (missing.count)
            pack_report(check->sink, &pack_rule_preprocess_parameter_invalid, op.span,
                        "this `%s` lacks %s", op.text,
                        pack_quote_list(check->arena, &missing, missing.count));
    }
}

static void check_values(struct pack_check *check, const struct pack_node *transform)
{
    const struct pack_node *mean = pack_node_get(transform, "mean"),
                           *std = pack_node_get(transform, "std");
    const struct pack_node *least = pack_node_get(transform, "min_pixels");
    const struct pack_node *most = pack_node_get(transform, "max_pixels");
    if (mean && std && !mean->rejected && mean->count != std->count)
        pack_report(check->sink, &pack_rule_preprocess_parameter_invalid,
                    pack_node_key_span(transform, "std"),
                    "`mean` has %zu channels, but `std` has %zu", mean->count, std->count);
    PACK_EACH_ITEM (item, std) {
        if (pack_node_real(item, 1) == 0)
            pack_report(check->sink, &pack_rule_preprocess_parameter_invalid, item->span,
                        "a `std` of 0 divides by zero");
    }
    if (pack_node_int(least, 0) > pack_node_int(most, INT64_MAX))
        pack_report(check->sink, &pack_rule_preprocess_parameter_invalid, least->span,
                    "`min_pixels` is %s, above the `max_pixels` of %s", least->text, most->text);
}

/* `resize` is the last transform that set the image's size, or NULL. */
static void check_patches(struct pack_check *check, const struct pack_node *transform,
                          const struct pack_node *resize)
{
    const struct pack_node *multiple = pack_node_get(resize, "size_multiple");
    const struct pack_node *patch = pack_node_get(transform, "patch_size");
    int64_t side = pack_node_int(patch, 0);
    if (side <= 0 || !pack_streq(pack_node_text_at(resize, "mode"), "pixel_area") ||
        pack_node_int(multiple, 0) % side == 0)
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_preprocess_parameter_invalid, patch->span,
                    "patches of %s do not fit an image whose sides are multiples of %s",
                    patch->text, multiple->text);
    pack_diag_relate(check->sink, diag, multiple->span, "the resize");
}

static void check_read(struct pack_check *check, struct names *names, struct pack_name name)
{
    if (!name.text || names->in_doubt || !pack_map_add(check->arena, &names->defined, name.text))
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_preprocess_undefined_name, name.span,
                    "no earlier transform has `%s` among its `outputs`", name.text);
    pack_diag_suggest_among(check->sink, diag, name.text, names->in_order);
}

void pack_check_declared_transforms(struct pack_check *check, const struct pack_node *program,
                                    bool is_audio)
{
    const struct pack_node *transforms = pack_node_get(program, "transforms");
    const struct pack_node *resize = NULL;
    struct names names = {.in_doubt = !pack_node_list_size(transforms)};
    for (size_t i = 0; i < pack_node_list_size(transforms); i++) {
        const struct pack_node *transform = transforms->items[i];
        const struct pack_node *outputs = pack_node_get(transform, "outputs");
        if (pack_declaration_has_ignored_key(transform))
            names.in_doubt = names.in_doubt || !outputs;
        else
            check_present(check, transform, is_audio);
        check_values(check, transform);
        const char *op = pack_node_text_at(transform, "op");
        if (pack_streq(op, "patchify"))
            check_patches(check, transform, resize);
        else if (pack_is_one_of(op, "resize tile"))
            resize = transform;
        /* The first transform may name the encoded file, which no transform makes. */
        PACK_EACH_ITEM (input, i ? pack_node_get(transform, "inputs") : NULL)
            check_read(check, &names, pack_node_name(input));
        PACK_EACH_ITEM (output, outputs) {
            if (pack_map_add(check->arena, &names.defined, output->text))
                PACK_APPEND(check->arena, names.in_order, output->text);
        }
    }
    PACK_EACH_ITEM (result, pack_node_get(program, "outputs"))
        check_read(check, &names, pack_node_name_at(result, "source"));
}
