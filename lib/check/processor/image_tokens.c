/* The tokens that stand for an image in a prompt, against the features that the vision graph makes
 * of that image. The runtime allocates a row of features for each token. */
#include <inttypes.h>
#include <math.h>

#include "check/processor/fit.h"
#include "format/genai/ports.h"
#include "infer/infer.h"
#include "runtime/genai.h"
#include "runtime/target.h"

#include "diag/rules/processor.def"

enum {
    PHOTO_HEIGHT = 480,
    PHOTO_WIDTH = 640,
};

static struct pack_num *known(struct pack_arena *arena, const int64_t *values, int64_t count)
{
    struct pack_num *nums = PACK_NEW_ARRAY(arena, struct pack_num, (size_t)count);
    for (int64_t i = 0; i < count; i++)
        nums[i] = PACK_NUM(values[i]);
    return nums;
}

/* PACK_UNKNOWN also for a graph that was compiled for images of another size. */
static int64_t feature_rows(const struct pack_check *check, const struct pack_genai_config *config,
                            const struct pack_image_processor *processor, struct pack_taker taker,
                            const struct pack_image_plan *plan)
{
    struct pack_arena *arena = check->arena;
    const struct pack_graph_body *main = taker.graph->main;
    const struct pack_graph_port *features =
        pack_graph_output(taker.graph, pack_genai_output(config, "vision", "image_features").text);
    struct pack_dry_tensor pixels = {.dtype = taker.port->type.dtype,
                                     .rank = plan->pixels.rank,
                                     .dims = known(arena, plan->pixels.dims, plan->pixels.rank)};
    struct pack_type given = pack_dry_type(arena, &pixels);
    if (!features || !pack_shapes_agree(&given, &taker.port->type, PACK_UNKNOWN))
        return PACK_UNKNOWN;

    struct pack_dry_tensor sizes = {.dtype = PACK_INT64,
                                    .rank = 2,
                                    .dims = known(arena, (int64_t[]){1, plan->size_count}, 2),
                                    .count = (int)plan->size_count,
                                    .elements = known(arena, plan->sizes, plan->size_count)};
    pack_dry_settle(arena, &sizes);
    const char *sizes_name = pack_genai_input(config, "vision", processor->sizes_key).text;
    const struct pack_dry_tensor **inputs =
        PACK_NEW_ARRAY(arena, const struct pack_dry_tensor *, main->inputs.count);
    PACK_EACH (port, main->inputs) {
        bool takes_sizes =
            port->type.dtype == PACK_INT64 &&
            (pack_streq(port->name, sizes_name) || pack_streq(port->name, processor->sizes_key));
        inputs[port - main->inputs.items] = port == taker.port ? &pixels
                                            : takes_sizes      ? &sizes
                                                               : NULL;
    }
    struct pack_evaluation evaluation = pack_infer_evaluate(
        arena, pack_infer_prepare(taker.graph, pack_target_ort(check->options->target)), inputs);
    struct pack_num rows = pack_dry_size(&evaluation.outputs[features - main->outputs.items], -2);
    return rows.origin ? rows.value : PACK_UNKNOWN;
}

/* `spatial_merge_size` is blamed if another value of it would give the graph's count. */
static void report_rows(struct pack_check *check, const struct pack_genai_config *config,
                        const struct pack_image_plan *plan, const char *path, int64_t rows)
{
    const struct pack_node *stated = pack_node_path(config->model, "vision.spatial_merge_size");
    int64_t patches = plan->grid[0] * plan->grid[1];
    int64_t merge = rows > 0 ? (int64_t)sqrt((double)patches / (double)rows) : 0;
    bool is_merged = merge > 0 && merge * merge * rows == patches;
    struct pack_diag *diag = pack_report(
        check->sink, &pack_rule_processor_mismatch,
        is_merged && stated ? stated->span : pack_genai_graph_of(config, "vision")->filename.span,
        "for an image of %d by %d pixels the runtime puts %" PRId64
        " token%s in the prompt, but `%s` gives features for %" PRId64,
        PHOTO_WIDTH, PHOTO_HEIGHT, plan->tokens, pack_plural((size_t)plan->tokens), path, rows);
    pack_diag_about(check->sink, diag, path, NULL);
    if (is_merged)
        pack_diag_help(check->sink, diag, "the graph has a `vision.spatial_merge_size` of %" PRId64,
                       merge);
}

/* `PatchImage` orders the patches so that those of one token follow each other. */
static void check_patch_order(struct pack_check *check,
                              const struct pack_image_processor *processor)
{
    const struct pack_transforms *transforms = &processor->transforms;
    const struct pack_transform *last = &transforms->items[transforms->count - 1];
    if (processor->family != PACK_VISION_QWEN || last->kind != PACK_TRANSFORM_PATCH ||
        pack_transform_int(last, "merge_size") == processor->merge_size)
        return;
    pack_report(check->sink, &pack_rule_processor_mismatch, pack_transform_span(last, "merge_size"),
                "`merge_size` is %" PRId64 ", but `vision.spatial_merge_size` is %" PRId64
                ", so a token is made of patches that are not neighbours",
                pack_transform_int(last, "merge_size"), processor->merge_size)
        ->severity = PACK_WARNING;
}

/* Whether the decoder is given an image's rows and columns as positions. */
static bool has_grid_positions(const struct pack_check *check)
{
    const struct pack_program *with_image = check->loaded_unit->genai->with_image;
    PACK_EACH (stage, with_image->components) {
        if (stage->builtin == PACK_HOST_GRID_POSITIONS)
            return true;
    }
    return false;
}

/* The first releases with Qwen-VL refuse the keys for these ids. */
static bool target_takes_ids(const struct pack_check *check)
{
    int32_t release = pack_target_genai(check->options->target);
    const struct pack_genai_key *model =
        pack_genai_match(pack_genai_root(), "model", PACK_GENAI_OBJECT, release).key;
    return pack_lifetime_has(
        pack_genai_match(model, "image_token_id", PACK_GENAI_INTEGER, release).lifetime, release);
}

/* For the checks of the tokenizer. */
static void claim_token(struct pack_check *check, const struct pack_genai_config *config,
                        const char *path, const char *text, const char *key)
{
    PACK_APPEND(check->arena, check->vocabulary.image_tokens,
                (struct pack_image_token){text, key, key ? pack_node_get(config->model, key) : NULL,
                                          config->type.span, path});
}

void pack_check_image_tokens(struct pack_check *check, const struct pack_genai_config *config,
                             const struct pack_image_processor *processor, struct pack_taker taker)
{
    struct pack_image_plan plan =
        pack_image_plan(check->arena, processor, PHOTO_HEIGHT, PHOTO_WIDTH);
    /* A pack promises no request that is longer than its context. */
    if (plan.problem.kind ||
        plan.tokens >= pack_genai_int(pack_node_get(config->model, "context_length"), 0))
        return;
    const char *path = taker.graph->file->path;
    int64_t rows = feature_rows(check, config, processor, taker, &plan);
    if (rows != PACK_UNKNOWN && rows != plan.tokens)
        report_rows(check, config, &plan, path, rows);
    else
        check_patch_order(check, processor);

    bool needs_ids = has_grid_positions(check) && target_takes_ids(check);
    if (processor->marking->token)
        claim_token(check, config, path, processor->marking->token,
                    needs_ids ? "image_token_id" : NULL);
    if (needs_ids)
        claim_token(check, config, path, processor->marking->opening, "vision_start_token_id");
}
