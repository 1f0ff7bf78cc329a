/* The limits on `search`, `speculative`, `engine` and the drafters. The runtime applies most when a
 * generator is made, so a pack that breaks one loads, and then fails on its first request. */
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>

#include "base/number.h"
#include "check/genai/genai.h"
#include "format/genai/providers.h"
#include "format/onnx/flow.h"
#include "runtime/genai.h"

#define NOTABLE_BUFFER_BYTES (16 * PACK_GIB)

enum {
    MOST_BEAMS = 32,
    MOST_DRAFT = 16
};

static const struct pack_node *setting(const struct pack_genai_check *genai, const char *path)
{
    const struct pack_node *node = pack_node_path(genai->config->root, path);
    return node && !node->rejected ? node : NULL;
}

struct range {
    const char *path;
    double least, most;
};

/* The finding, or NULL if the value is in range. `bound` names where `most` comes from, or is "".
 */
static struct pack_diag *check_range(struct pack_genai_check *genai, struct range range,
                                     const char *bound)
{
    const struct pack_node *node = setting(genai, range.path);
    double value = pack_node_real(node, range.least);
    if (value >= range.least && value <= range.most)
        return NULL;
    const char *allowed = pack_format(genai->arena, "from %.0f to %.0f", range.least, range.most);
    if (isinf(range.most))
        allowed = range.least == FLT_MIN ? "above 0"
                                         : pack_format(genai->arena, "at least %.0f", range.least);
    else if (range.least == FLT_MIN)
        allowed = pack_format(genai->arena, "above 0 and at most %.0f", range.most);
    pack_map_add(genai->arena, &genai->reported_keys, range.path);
    return pack_report(genai->sink, &pack_rule_genai_search_out_of_range, node->span,
                       "`%s` is %s, and must be %s%s", range.path, node->text, allowed, bound);
}

/* Reports a count above 1, which the setting `cause` rules out. */
static void require_single(struct pack_genai_check *genai, const char *path, const char *cause)
{
    const struct pack_node *node = setting(genai, path);
    if (pack_genai_int(node, 1) <= 1 || pack_genai_in_doubt(genai, "%s", path))
        return;
    pack_map_add(genai->arena, &genai->reported_keys, path);
    pack_report(genai->sink, &pack_rule_genai_search_out_of_range, node->span,
                "`%s` is %s, but `%s` allows only 1", path, node->text, cause);
}

static void check_sampling(struct pack_genai_check *genai)
{
    if (!pack_node_bool(setting(genai, "search.do_sample"), false) ||
        pack_genai_int(setting(genai, "search.top_k"), 0) == 1 ||
        pack_node_real(setting(genai, "search.temperature"), 1) == 0)
        return;
    int64_t vocabulary = pack_genai_int(setting(genai, "model.vocab_size"), 0);
    check_range(genai, (struct range){"search.top_p", 0, 1}, "");
    check_range(genai,
                (struct range){"search.top_k", 0, vocabulary > 0 ? (double)vocabulary : INFINITY},
                vocabulary > 0 ? ", the `vocab_size`" : "");
    require_single(genai, "search.num_beams", "do_sample");
    /* It runs, and prefers the least likely tokens. */
    struct pack_diag *diag =
        check_range(genai, (struct range){"search.temperature", 0, INFINITY}, "");
    if (diag)
        diag->severity = PACK_WARNING;
}

static void check_lookup(struct pack_genai_check *genai)
{
    const struct pack_node *chained = setting(genai, "speculative.ngram_chained_lookup");
    if (pack_genai_int(setting(genai, "speculative.ngram_size"), 0) != 0) {
        check_range(genai, (struct range){"speculative.ngram_size", 2, MOST_DRAFT}, ", or 0");
        require_single(genai, "search.num_beams", "speculative.ngram_size");
        require_single(genai, "search.batch_size", "speculative.ngram_size");
    } else if (pack_node_bool(chained, false) &&
               !pack_genai_in_doubt(genai, "speculative.ngram_size")) {
        pack_report(genai->sink, &pack_rule_genai_search_out_of_range, chained->span,
                    "`speculative.ngram_chained_lookup` is on, but there is no `ngram_size`");
    }
}

/* What the parser itself refuses, unless a finding has said so in better words. */
static void check_parsed_limits(struct pack_genai_check *genai)
{
    const struct pack_genai_limit *limit;
    for (size_t i = 0; (limit = pack_genai_limit_at(i)); i++) {
        const struct pack_node *value = setting(genai, limit->path);
        if (!value || pack_genai_in_doubt(genai, "%s", limit->path))
            continue;
        if (limit->choices[0])
            pack_genai_check_choice(genai, value, limit->path, limit->choices, false);
        else
            check_range(genai, (struct range){limit->path, limit->least, limit->most}, "");
    }
}

/* `length` is that of a request, or 0 if it is not known. */
static void check_ranges(struct pack_genai_check *genai, int64_t length)
{
    check_range(genai, (struct range){"search.batch_size", 1, MOST_BEAMS}, "");
    check_range(genai, (struct range){"search.max_length", 0, INFINITY}, "");
    check_range(genai, (struct range){"search.num_beams", 1, MOST_BEAMS}, "");
    if (!pack_genai_in_doubt(genai, "search.num_beams")) {
        double beams = pack_node_real(setting(genai, "search.num_beams"), 1);
        check_range(genai, (struct range){"search.num_return_sequences", 1, beams},
                    ", the `num_beams`");
    }
    /* The runtime divides the prompt among the beams when it sizes the buffer for embeddings. */
    if (genai->config->kind == PACK_GENAI_VISION || genai->config->kind == PACK_GENAI_VISION_SPEECH)
        require_single(genai, "search.num_beams", "model.embedding");
    check_sampling(genai);
    check_lookup(genai);
    if (length == 1 && pack_genai_is_causal(genai->config))
        check_range(genai, (struct range){"search.max_length", 2, INFINITY},
                    ", for a prompt and a token");
    /* A prompt of several chunks fails in a batch. */
    double chunk = pack_node_real(setting(genai, "search.chunk_size"), 0);
    if (chunk >= 1 && chunk < (double)length - 1 && !pack_genai_is_paged(genai->config)) {
        require_single(genai, "search.num_beams", "search.chunk_size");
        require_single(genai, "search.batch_size", "search.chunk_size");
    }
}

void pack_genai_check_length_cap(struct pack_genai_check *genai, int64_t cap, const char *whose)
{
    const struct pack_node *length = setting(genai, "search.max_length");
    const char *key = "search.max_length";
    if (pack_genai_int(length, 0) == 0) {
        key = "model.context_length";
        length = setting(genai, key);
    }
    if (cap <= 0 || pack_genai_int(length, 0) <= cap || pack_genai_in_doubt(genai, "%s", key))
        return;
    pack_report(genai->sink, &pack_rule_genai_length_above_capacity, length->span,
                "`%s` is %s, but %s is %" PRId64 ", and generation fails there", key, length->text,
                whose, cap);
    pack_map_add(genai->arena, &genai->reported_keys, key);
}

/* The length that a request gets by default, or 0 if that is unknown or refused. */
static int64_t check_max_length(struct pack_genai_check *genai)
{
    const struct pack_node *length = setting(genai, "search.max_length");
    const struct pack_node *context = setting(genai, "model.context_length");
    int64_t most = pack_genai_int(context, 0), asked = pack_genai_int(length, 0);
    if (most <= 0 || asked <= most)
        return asked ? asked : most;
    if (genai->config->kind != PACK_GENAI_TRANSDUCER) {
        struct pack_diag *diag = pack_report(
            genai->sink, &pack_rule_genai_length_above_context, length->span,
            "`search.max_length` is %" PRId64 ", above `model.context_length` of %" PRId64, asked,
            most);
        pack_diag_relate(genai->sink, diag, context->span, "the context length");
        pack_map_add(genai->arena, &genai->reported_keys, "search.max_length");
    }
    return 0;
}

static void check_buffer_size(struct pack_genai_check *genai, struct pack_span span, int64_t length)
{
    const struct pack_geometry *geometry = genai->program->geometry;
    double bytes = 0;
    PACK_EACH (state, geometry->states) {
        if (!state->shared || state->sizes[state->sequence_axis].value != PACK_UNKNOWN)
            continue;
        double elements = (double)pack_state_capacity(geometry, state, length);
        for (int axis = 0; axis < state->rank; axis++)
            elements *=
                axis == state->sequence_axis ? 1 : fmax((double)state->sizes[axis].value, 0);
        bytes += elements * pack_dtype_bits(state->dtype) / CHAR_BIT;
    }
    if (bytes >= NOTABLE_BUFFER_BYTES && bytes < (double)INT64_MAX)
        pack_report(genai->sink, &pack_rule_genai_buffer_size, span,
                    "the shared cache takes %s at once for the default length of %" PRId64,
                    pack_format_size(genai->arena, (uint64_t)bytes), length);
}

static void check_shared_buffer(struct pack_genai_check *genai, int64_t length)
{
    const struct pack_geometry *geometry = genai->program ? genai->program->geometry : NULL;
    const struct pack_state *first = geometry ? geometry->states.items : NULL;
    if (!first || geometry->sharing.value != 1 || !pack_genai_section_graph(genai, "decoder"))
        return;
    const struct pack_graph_node *node = pack_graph_producer(first->graph, first->output.text);
    if (node && pack_streq(node->op, "Concat") && node->inputs.count > 1 &&
        pack_streq(node->inputs.items[0], first->input.text))
        pack_report(genai->sink, &pack_rule_genai_shared_buffer, geometry->sharing.span,
                    "`past_present_share_buffer` is on, but `%s` makes `%s` by concatenation, "
                    "which cannot write in place",
                    first->graph->file->path, first->output.text);
    else
        check_buffer_size(genai, geometry->sharing.span, length);
}

static void check_graph_capture(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    const struct pack_node *cuda =
        pack_node_get(pack_genai_provider(config->decoder, "cuda"), "enable_cuda_graph");
    const struct pack_node *dml = pack_genai_provider(config->decoder, "DML");
    const struct pack_node *capture = pack_streq(pack_node_text(cuda), "1") ? cuda : dml;
    if (capture && config->kind == PACK_GENAI_TEXT && !pack_genai_is_paged(config) &&
        !pack_streq(pack_node_text_at(dml, "enable_graph_capture"), "0") &&
        !pack_genai_in_doubt(genai, "search.past_present_share_buffer") &&
        !pack_node_bool(setting(genai, "search.past_present_share_buffer"), false))
        pack_report(genai->sink, &pack_rule_genai_shared_buffer, capture->span,
                    "%s captures the graph, which needs `search.past_present_share_buffer`",
                    capture == dml ? "DML" : "`enable_cuda_graph`");
}

void pack_genai_check_search(struct pack_genai_check *genai)
{
    int64_t length = check_max_length(genai);
    check_ranges(genai, length);
    check_parsed_limits(genai);
    check_shared_buffer(genai, length);
    check_graph_capture(genai);
}
