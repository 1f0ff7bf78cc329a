/* The files of an adapter's encodings, each by its format and then against one another. */
#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/option.h"
#include "check/adapters/checker.h"
#include "diag/rules/weights.def"

struct source {
    struct pack_lora_checker *checker;
    const struct pack_lora *lora;
    const struct pack_lora_encoding *encoding;
    struct pack_arena *scratch;
    struct pack_file *file;
    struct pack_span claim; /* where the document names the file */
    const char *what;
    const struct pack_factors *factors; /* once they have been read */
};

/* NULL if the document gives no path that can be followed. */
static struct pack_file *file_at(const struct source *source, const char *key)
{
    const struct pack_node *node = pack_node_get(source->encoding->node, key);
    if (!pack_node_text(node) || pack_lora_is_blamed(source->checker, node))
        return NULL;
    return pack_file_find(source->checker->program->directory, node->text);
}

static void refuse(const struct source *source, const char *cause)
{
    PACK_LORA_REPORT(source->checker, weights_malformed, source->claim, "`%s`: %s",
                     source->file->path, cause);
}

static void check_json(struct source *source)
{
    struct pack_check *check = source->checker->check;
    if (source->file->size > PACK_JSON_ADAPTER_ALWAYS_READ && !check->options->deep) {
        if (!pack_factors_look_whole(pack_stream_open(source->scratch, source->file)))
            refuse(source, "it is cut short, or is not a JSON object");
        pack_not_checked(
            check->sink, source->file->path,
            "a JSON adapter larger than 4 MiB has its numbers read only with " PACK_OPTION(deep));
        return;
    }
    const struct pack_factors *factors =
        pack_factors_from_json(source->scratch, source->file, PACK_FACTOR_SUMS);
    if (factors->problem.kind == PACK_PROBLEM_NONE) {
        source->factors = factors;
        pack_check_lora_factors(source->checker, source->lora, source->encoding, factors);
        return;
    }
    struct pack_problem problem = factors->problem;
    problem.message = pack_format(source->scratch, "`%s` is no readable JSON adapter: %s",
                                  source->file->path, problem.message);
    pack_report_problem(check->sink, &pack_rule_weights_malformed,
                        problem.span.line ? &problem : &factors->problem, source->claim);
}

static const struct pack_peft *require_config(const struct source *source)
{
    struct pack_lora_checker *checker = source->checker;
    struct pack_file *file = file_at(source, "config_location");
    if (!file || !pack_streq(source->encoding->format, "hf_peft"))
        return NULL;
    const struct pack_peft *config = pack_require_peft(
        checker->check, file, source->encoding->config_location.span,
        pack_format(source->scratch, "the config of adapter `%s`", source->lora->name.text));
    if (!config || !config->variant.text)
        return config;
    struct pack_diag *diag = PACK_LORA_REPORT(
        checker, lora_peft_feature, config->variant.span,
        "`%s` makes adapter `%s` more than a plain LoRA, which is all that the format applies",
        config->variant.text, source->lora->name.text);
    pack_diag_relate(checker->sink, diag, source->encoding->config_location.span, "declared here");
    pack_lora_blame(checker, source->encoding->node); /* it explains any further tensors */
    return config;
}

static void check_safetensors(struct source *source)
{
    struct pack_lora_checker *checker = source->checker;
    const struct pack_peft *config = require_config(source);
    if (source->file &&
        pack_require_safetensors(checker->check, source->file, source->claim, source->what)) {
        const struct pack_factors *factors =
            pack_factors_from_safetensors(source->scratch, source->file, PACK_FACTOR_SHAPES);
        if (factors->problem.kind != PACK_PROBLEM_NONE) {
            pack_report_problem(checker->sink, &pack_rule_weights_malformed, &factors->problem,
                                source->claim);
        } else if (pack_streq(source->encoding->format, "safetensors") && !factors->pairs.count &&
                   factors->others.count) {
            pack_not_checked(checker->sink, source->file->path,
                             "its tensors are not named as PEFT names factors");
        } else {
            source->factors = factors;
            pack_check_lora_factors(checker, source->lora, source->encoding, factors);
        }
    }
    if (config)
        pack_check_lora_config(checker, source->lora, config, source->factors);
}

static void check_parameter(const struct source *source, const struct pack_ort_adapter *adapter,
                            const struct pack_lora_binding *binding, const char *side,
                            int64_t features)
{
    struct pack_lora_checker *checker = source->checker;
    const struct pack_node *inputs = pack_node_get(binding->target->node, "graph_inputs");
    struct pack_name name = pack_node_name_at(inputs, side);
    if (!name.text || pack_lora_is_blamed(checker, inputs))
        return;
    const struct pack_stored_tensor *parameter = pack_map_get(&adapter->index, name.text);
    uint64_t needed;
    if (!parameter)
        PACK_LORA_REPORT(checker, lora_factor_missing, name.span, "`%s` has no parameter `%s`",
                         source->file->path, name.text);
    else if (pack_mul_fits(binding->rank, features, &needed) && parameter->elements != needed &&
             pack_lora_blame(checker, pack_lora_source(source->lora, binding, "rank")))
        PACK_LORA_REPORT(checker, lora_factor_shape, binding->weight_key.span,
                         "`%s`: parameter `%s` is %s, but target `%s` needs rank %" PRId64
                         " by %" PRId64 " features",
                         source->file->path, name.text,
                         pack_type_format(source->scratch, &parameter->type),
                         binding->target_id.text, binding->rank, features);
}

/* The one graph that all the adapter's targets are in, or NULL. */
static const struct pack_graph *common_graph(const struct source *source)
{
    const struct pack_lora_target *first = NULL;
    PACK_EACH (binding, source->lora->bindings) {
        if (!first)
            first = binding->target;
        if (!binding->target || !pack_streq(first->component.text, binding->target->component.text))
            return NULL;
    }
    return first ? pack_lora_graph(source->checker, first) : NULL;
}

static void check_ort_adapter(const struct source *source)
{
    struct pack_lora_checker *checker = source->checker;
    size_t errors = pack_sink_count(checker->sink, PACK_ERROR);
    const struct pack_ort_adapter *adapter = pack_require_ort_adapter(
        checker->check, source->file, source->claim, source->what, common_graph(source));
    if (!adapter || pack_sink_count(checker->sink, PACK_ERROR) > errors)
        return;
    PACK_EACH (binding, source->lora->bindings) {
        if (!pack_lora_is_usable(checker, binding) ||
            pack_lora_is_blamed(checker, binding->target->node))
            continue;
        check_parameter(source, adapter, binding, "a", binding->target->input_features);
        check_parameter(source, adapter, binding, "b", binding->target->slice_width);
    }
}

static void check_gguf(const struct source *source)
{
    struct {
        char magic[4];
        uint32_t version;
        uint64_t tensors, entries;
    } header;
    struct pack_stream *stream = pack_stream_open(source->scratch, source->file);
    if (!pack_stream_read(stream, &header, sizeof header) ||
        memcmp(header.magic, "GGUF", sizeof header.magic) != 0)
        refuse(source, "it does not start with a GGUF header");
    else if (le64toh(header.tensors) == 0)
        refuse(source, "its GGUF header counts no tensors");
    pack_not_checked(source->checker->sink, source->file->path,
                     "only the header of a GGUF adapter is read");
}

static double norm_ratio(const struct pack_factor *left, const struct pack_factor *right)
{
    return left->magnitude > 0 && right->magnitude > 0 ? sqrt(left->magnitude / right->magnitude)
                                                       : 1;
}

/* `scale` is what the right pair's product is to be multiplied by. A writer that bakes it in may
 * put it in either factor. */
static bool pairs_agree(const struct pack_factor_pair *left, const struct pack_factor_pair *right,
                        double scale)
{
    const struct pack_factor *ours = left->sides, *theirs = right->sides;
    for (int side = 0; side < PACK_FACTOR_SIDES; side++)
        if (!isfinite(ours[side].magnitude + theirs[side].magnitude))
            return true; /* reported as such */
    double share = scale == 1 ? 1 : norm_ratio(&ours[PACK_FACTOR_A], &theirs[PACK_FACTOR_A]);
    return pack_factor_agrees(&ours[PACK_FACTOR_A], &theirs[PACK_FACTOR_A], share) &&
           pack_factor_agrees(&ours[PACK_FACTOR_B], &theirs[PACK_FACTOR_B], scale / share);
}

static const struct pack_factors *with_sums(const struct source *source)
{
    if (pack_streq(source->encoding->format, "json"))
        return source->factors;
    return pack_factors_from_safetensors(source->scratch, source->file, PACK_FACTOR_SUMS);
}

static void compare_encodings(const struct source *left, const struct source *right)
{
    struct pack_lora_checker *checker = left->checker;
    if (!pack_check_reads_payloads(checker->check))
        return;
    const struct pack_factors *ours = with_sums(left), *theirs = with_sums(right);
    if (ours->problem.kind != PACK_PROBLEM_NONE || theirs->problem.kind != PACK_PROBLEM_NONE)
        return;
    PACK_EACH (binding, left->lora->bindings) {
        if (!pack_lora_is_usable(checker, binding) || binding->rank < 1 || !(binding->alpha > 0))
            continue;
        double scale = pow(binding->alpha / (double)binding->rank,
                           left->encoding->baked - right->encoding->baked);
        const char *key = binding->weight_key.text;
        if (pairs_agree(pack_factors_find(ours, key), pack_factors_find(theirs, key), scale))
            continue;
        struct pack_diag *diag = PACK_LORA_REPORT(checker, lora_encodings_differ, right->claim,
                                                  "`%s` and `%s` hold different factors for `%s`",
                                                  left->file->path, right->file->path, key);
        pack_diag_relate(checker->sink, diag, left->claim, "the other encoding");
        return;
    }
}

static void check_encoding(struct source *source)
{
    const char *format = source->encoding->format;
    if (pack_lora_is_blamed(source->checker, source->encoding->node))
        return;
    if (pack_is_one_of(format, "hf_peft safetensors")) {
        check_safetensors(source);
        return;
    }
    if (!source->file ||
        !pack_require_file(source->checker->check, source->file, source->claim, source->what))
        return;
    if (pack_streq(format, "json"))
        check_json(source);
    else if (pack_streq(format, "ort_genai"))
        check_ort_adapter(source);
    else
        check_gguf(source);
}

void pack_check_lora_files(struct pack_lora_checker *checker, const struct pack_lora *lora)
{
    struct pack_arena *scratch = pack_arena_child(checker->arena);
    struct source first = {0};
    PACK_EACH (encoding, lora->encodings) {
        struct source source = {checker, lora, encoding, scratch, .claim = encoding->location.span};
        source.file = file_at(&source, "location");
        source.what = pack_format(scratch, "the weights of adapter `%s`", lora->name.text);
        check_encoding(&source);
        if (source.factors && first.factors)
            compare_encodings(&first, &source);
        else if (source.factors)
            first = source;
    }
    checker->batch.causes.count = 0;
    pack_arena_destroy(scratch);
}
