#include <inttypes.h>

#include "check/dry_run/blame.h"

const char *pack_word_request(struct pack_arena *arena, const struct pack_program *program,
                              const struct pack_dry_request *request, int trip)
{
    int64_t first = pack_dry_follows_encoder(program) ? request->start : request->prompt;
    if (program->kind == PACK_PROGRAM_GENERATOR && (trip || request->start > 1))
        return pack_format(arena, "on token %" PRId64, first + trip);
    if (!pack_dry_prompt(program))
        return trip ? "on the second trip of its loop" : "on any request";
    return pack_format(arena, "%s a prompt of %" PRId64 " token%s",
                       trip ? "on the second trip after" : "with", request->prompt,
                       pack_plural((uint64_t)request->prompt));
}

const struct pack_graph *pack_misfit_source(const struct pack_dry_misfit *misfit)
{
    const struct pack_value *value = misfit->binding ? misfit->binding->ref.value : NULL;
    const struct pack_stage *stage =
        value && value->binding && value->step ? value->step->invoke.component : NULL;
    return stage ? stage->graph : NULL;
}

static const char *source_of(struct pack_arena *arena, const struct pack_dry_misfit *misfit)
{
    const struct pack_graph *source = pack_misfit_source(misfit);
    return source ? pack_format(arena, " from `%s` of `%s`",
                                misfit->binding->ref.value->binding->port.text, source->file->path)
                  : "";
}

const char *pack_word_misfit(struct pack_arena *arena, const struct pack_dry_misfit *misfit)
{
    const char *shape = pack_nums_format(arena, pack_dry_shape(&misfit->tensor));
    const char *wanted = pack_nums_format(arena, pack_dry_shape(&misfit->wanted));
    if (misfit->kind == PACK_DRY_MISFIT_CELL)
        return pack_format(arena, "cell `%s` goes from %s to %s (`%s`)",
                           misfit->carry->self.name.text, wanted, shape,
                           misfit->carry->next.name.text);
    const char *path = misfit->stage->graph->file->path;
    if (misfit->kind == PACK_DRY_MISFIT_NODE)
        return pack_format(arena, "%s of `%s` %s",
                           pack_node_format(arena, misfit->failure->body, misfit->failure->node),
                           path, misfit->failure->text);
    const char *name = misfit->port->name, *source = source_of(arena, misfit);
    const char *declared = pack_type_format(arena, &misfit->port->type);
    if (misfit->kind == PACK_DRY_MISFIT_INPUT)
        return pack_format(arena, "input `%s` of `%s` is declared as %s, and is fed %s%s", name,
                           path, declared, shape, source);
    if (misfit->kind == PACK_DRY_MISFIT_DECLARED)
        return pack_format(arena, "output `%s` of `%s` is declared as %s, and its buffer is %s",
                           name, path, declared, shape);
    if (misfit->binding)
        return pack_format(arena, "input `%s` of `%s` gets %s%s, and its buffer is %s", name, path,
                           shape, source, wanted);
    return pack_format(arena, "`%s` of `%s` comes out as %s, and its buffer is %s", name, path,
                       shape, wanted);
}
