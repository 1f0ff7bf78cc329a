#include "check/dry_run/blame.h"

#include <inttypes.h>
#include <string.h>

#include "check/provider.h"
#include "diag/rules/request.def"

struct blame {
    struct pack_check *check;
    const struct pack_geometry *geometry;
    const struct pack_dry_misfit *misfit;
    const char *symptom; /* the request, and what goes wrong in it */
};

static const struct pack_size *key_behind(struct pack_num number)
{
    struct pack_origin_list origins = pack_num_origins(number);
    for (size_t i = 0; i < origins.count; i++) {
        if (origins.items[i]->kind == PACK_ORIGIN_GIVEN)
            return origins.items[i]->tag;
    }
    return NULL;
}

static bool is_key(const struct pack_size *size, const struct pack_size *other)
{
    return pack_streq(size->key, other->key);
}

/* The key that one of the two sizes came from. A port that fixes a size is at fault itself. */
static const struct pack_size *key_at_fault(const struct pack_dry_misfit *misfit)
{
    if (misfit->kind == PACK_DRY_MISFIT_INPUT || misfit->kind == PACK_DRY_MISFIT_DECLARED)
        return NULL;
    const struct pack_size *size = key_behind(misfit->found);
    return size ? size : key_behind(misfit->expected);
}

/* An earlier error at the key explains the failure, as does any in its file if the key is absent,
 * for it may be misspelt. An earlier warning at the key becomes part of the finding. */
static struct pack_diag *earlier_finding(const struct pack_sink *sink, const struct pack_size *size)
{
    PACK_EACH (item, sink->diags) {
        struct pack_diag *diag = *item;
        bool is_here = diag->span.offset == size->span.offset && !size->is_absent;
        if (pack_streq(diag->subject.file, size->span.file) && diag->severity != PACK_NOTE &&
            (is_here || (size->is_absent && diag->severity == PACK_ERROR)))
            return diag;
    }
    return NULL;
}

static const char *word_setting(const struct blame *blame, const struct pack_size *size)
{
    const struct pack_geometry *geometry = blame->geometry;
    if (size->is_absent)
        return "missing";
    if (is_key(size, &geometry->sharing))
        return size->value ? "true" : "false";
    int64_t value = is_key(size, &geometry->window) ? geometry->window.value : size->value;
    return pack_format(blame->check->arena, "%" PRId64, value);
}

static struct pack_diag *report_key(const struct blame *blame, const struct pack_rule *rule,
                                    const struct pack_size *size)
{
    struct pack_sink *sink = blame->check->sink;
    const char *cause = pack_format(sink->arena, "request:%s", pack_size_cause(sink->arena, size));
    struct pack_diag *earlier =
        pack_cause_finding(sink, cause) ? NULL : earlier_finding(sink, size);
    if (earlier && earlier->severity == PACK_ERROR)
        return NULL;
    struct pack_diag *diag =
        pack_report_repeat(sink, cause, rule, size->span, "`%s` is %s, but %s",
                           pack_size_name(size), word_setting(blame, size), blame->symptom);
    pack_diag_fold(sink, diag, earlier);
    return pack_diag_about(sink, diag, blame->misfit->stage->graph->file->path, NULL);
}

/* The size that the graph calls for, if the key gave the other one as it stands. */
static struct pack_num right_size(const struct pack_dry_misfit *misfit,
                                  const struct pack_size *size)
{
    if (key_behind(misfit->found) == size && pack_num_is(misfit->found, size->value))
        return misfit->expected;
    return pack_num_is(misfit->expected, size->value) ? misfit->found : PACK_NUM_UNKNOWN;
}

static void blame_size(const struct blame *blame, const struct pack_size *size)
{
    struct pack_diag *diag = report_key(blame, &pack_rule_request_size, size);
    struct pack_num right = right_size(blame->misfit, size);
    if (!diag || !right.origin)
        return;
    pack_diag_help(blame->check->sink, diag,
                   "set it to %" PRId64 ", or take the config from the graph's own export",
                   right.value);
    /* Logits of another width may as well mean that the graph is the wrong one. */
    if (blame->misfit->failure && !size->is_absent)
        pack_diag_edit(blame->check->sink, diag, size->span, "%" PRId64, right.value);
}

/* Names the stored tensor or attribute that a size came from. */
static void relate_origins(struct pack_sink *sink, struct pack_diag *diag, struct pack_num number)
{
    struct pack_origin_list origins = pack_num_origins(number);
    for (size_t i = 0; i < origins.count; i++) {
        const struct pack_origin *origin = origins.items[i];
        if (origin->kind == PACK_ORIGIN_STORED || origin->kind == PACK_ORIGIN_ATTRIBUTE) {
            pack_diag_relate(sink, diag, PACK_FILE_SPAN(origin->graph->file->path),
                             "%" PRId64 " comes from %s", number.value,
                             pack_origin_format(sink->arena, origin));
            return;
        }
    }
}

/* A graph that is broken in itself is likely to show the same defect in a request. Its data files
 * have no part in its shapes. */
static bool is_broken(const struct pack_sink *sink, const struct pack_file *graph)
{
    PACK_EACH (item, sink->diags) {
        const char *rule = (*item)->rule->id;
        if ((*item)->severity == PACK_ERROR && pack_streq((*item)->subject.file, graph->path) &&
            pack_starts_with(rule, "graph-") && !pack_starts_with(rule, "graph-external-"))
            return true;
    }
    return false;
}

static void blame_graph(const struct blame *blame, const struct pack_rule *rule)
{
    const struct pack_dry_misfit *misfit = blame->misfit;
    struct pack_sink *sink = blame->check->sink;
    const struct pack_file *file = misfit->stage->graph->file;
    struct pack_span span = misfit->stage->artifact.span;
    if (is_broken(sink, file))
        return;
    /* The ports of all layers fail alike, as do all the graphs that one other graph feeds. */
    const struct pack_graph *source = pack_misfit_source(misfit);
    const void *place = misfit->failure ? (const void *)misfit->failure->node
                        : source        ? source->file
                                        : file;
    struct pack_diag *diag =
        pack_report_repeat(sink, pack_cause_in(sink, rule->id, place), rule,
                           span.file ? span : PACK_FILE_SPAN(file->path), "%s", blame->symptom);
    pack_diag_about(sink, diag, file->path,
                    misfit->failure ? misfit->failure->value : misfit->port->name);
    diag->more += misfit->failure ? misfit->failure->more : 0;
    relate_origins(sink, diag, misfit->found);
    relate_origins(sink, diag, misfit->expected);
}

void pack_blame_misfit(struct pack_check *check, const struct pack_program *program,
                       const struct pack_dry_verdict *verdict, const struct pack_dry_misfit *misfit)
{
    struct blame blame = {
        .check = check,
        .geometry = program->geometry,
        .misfit = misfit,
        .symptom = pack_format(check->arena, "%s, %s",
                               pack_word_request(check->arena, program, &verdict->result.request,
                                                 verdict->result.trip),
                               pack_word_misfit(check->arena, misfit)),
    };
    const struct pack_size *size = key_at_fault(misfit);
    if (misfit->kind == PACK_DRY_MISFIT_CELL)
        pack_report_repeat(check->sink, pack_cause_in(check->sink, "cell shape", program),
                           &pack_rule_request_cell, misfit->carry->next.name.span, "%s",
                           blame.symptom);
    else if (size && is_key(size, &blame.geometry->window))
        report_key(&blame, &pack_rule_request_cache, size);
    else if (verdict->setting)
        report_key(&blame, &pack_rule_request_cache, verdict->setting);
    else if (size)
        blame_size(&blame, size);
    else if (verdict->is_late && !program->workflow && blame.geometry->context.key)
        report_key(&blame, &pack_rule_request_context, &blame.geometry->context);
    else if (verdict->is_late)
        blame_graph(&blame, &pack_rule_request_context);
    else
        blame_graph(&blame, misfit->failure ? &pack_rule_request_node : &pack_rule_request_port);
}

void pack_blame_shortage(struct pack_check *check, const struct pack_program *program,
                         const struct pack_dry_shortage *shortage)
{
    const struct pack_short_buffer *buffer = &shortage->buffer;
    const struct pack_file *file = shortage->stage->graph->file;
    enum pack_provider provider = pack_check_provider(check, file);
    if ((provider && provider != PACK_PROVIDER_CPU) || is_broken(check->sink, file))
        return;
    struct pack_span span = shortage->stage->artifact.span;
    struct pack_diag *diag = pack_report(
        check->sink, &pack_rule_request_buffer, span.file ? span : PACK_FILE_SPAN(file->path),
        "%s, `%s` of `%s` has %" PRId64 " elements, but gets the buffer of `%s`, which has %" PRId64
        ": `value_info` declares both as %s",
        pack_word_request(check->arena, program, &shortage->request, shortage->trip), buffer->value,
        file->path, buffer->needed, buffer->owner, buffer->available,
        strchr(pack_type_format(check->arena, buffer->shape), '['));
    pack_diag_about(check->sink, diag, file->path, buffer->value);
    if (!buffer->is_certain || (buffer->is_widened && !provider))
        diag->severity = PACK_WARNING;
}
