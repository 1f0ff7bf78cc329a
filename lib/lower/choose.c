/* Which of a unit's programs a run means. None is ever picked by guessing. */
#include "base/option.h"
#include "lower/lowerings.h"
#include "lower/model_io.h"

enum {
    SHOWN_CHOICES = 12,
    SHOWN_NEEDS = 4
};

static bool has_graph(const struct pack_program *program, const struct pack_file *file)
{
    PACK_EACH (stage, program->components) {
        if (stage->implementation == PACK_IMPL_ONNX &&
            pack_file_find(program->directory, stage->artifact.text) == file)
            return true;
    }
    return false;
}

/* The graph that a user would name to choose the program: its decoder, or else its last. */
static const char *title_of(const struct pack_program *program)
{
    const char *title = "";
    PACK_EACH (stage, program->components) {
        if (pack_stage_port_with_role(stage, "logits"))
            return stage->name.text;
        if (stage->implementation == PACK_IMPL_ONNX)
            title = stage->name.text;
    }
    return title;
}

/* Lower is what a user is more likely to mean. */
static int rank_of(const struct pack_program *program)
{
    return 2 * (int)program->kind + program->is_equivalent;
}

static struct pack_programs candidates_of(struct pack_arena *arena,
                                          const struct pack_loaded_unit *loaded,
                                          const struct pack_part *chosen)
{
    struct pack_programs best = {0};
    PACK_EACH (item, loaded->programs) {
        struct pack_program *program = *item;
        if (chosen && !program->workflow && !has_graph(program, chosen->graph))
            continue;
        if (best.count && rank_of(program) < rank_of(best.items[0]))
            best.count = 0;
        if (!best.count || rank_of(program) == rank_of(best.items[0]))
            PACK_APPEND(arena, best, program);
        if (program->workflow || program->manifest)
            break;
    }
    return best;
}

/* What a pack that is not run asks of a backend is the more useful half of the refusal. */
static enum pack_status refuse(struct pack_arena *arena, const struct pack_loaded_unit *loaded,
                               struct pack_obstacle obstacle, struct pack_error *error)
{
    struct pack_strings needs = {0};
    struct pack_map seen = {0};
    PACK_EACH (part, loaded->inventory->parts) {
        PACK_EACH (need, (*part)->needs) {
            if ((*part)->unit == loaded->unit && pack_map_add(arena, &seen, *need))
                PACK_APPEND(arena, needs, *need);
        }
    }
    if (obstacle.status != PACK_UNSUPPORTED || !needs.count)
        return pack_fail(error, obstacle.status, "%s", obstacle.message);
    return pack_fail(error, obstacle.status, "%s; it needs %s", obstacle.message,
                     pack_quote_list(arena, &needs, SHOWN_NEEDS));
}

static const char *titles_of(struct pack_arena *arena, const struct pack_programs *programs)
{
    struct pack_strings names = {0};
    PACK_EACH (program, *programs)
        PACK_APPEND(arena, names, title_of(*program));
    return pack_quote_list(arena, &names, SHOWN_CHOICES);
}

/* `graphs` are programs that take nothing but tensors. */
static struct pack_obstacle no_task(struct pack_arena *arena, const struct pack_part *chosen,
                                    const struct pack_programs *graphs)
{
    const char *message = chosen ? pack_format(arena, "`%s` is no ONNX graph", chosen->name)
                                 : "the pack has no workflow, and no ONNX text decoder or encoder";
    if (graphs->count)
        message =
            pack_format(arena,
                        "%s; %s run only on tensors: use " PACK_OPTION(smoke) ", or " PACK_OPTION(
                            component) " with " PACK_OPTION(request),
                        message, titles_of(arena, graphs));
    return (struct pack_obstacle){PACK_UNSUPPORTED, message};
}

/* `model.io` names no file, so among several graphs it describes the one that the user chose. */
static enum pack_status choose_for_model_io(struct pack_arena *arena,
                                            const struct pack_loaded_unit *loaded,
                                            const struct pack_part *chosen,
                                            struct pack_programs *candidates,
                                            struct pack_error *error)
{
    const struct pack_program *declared = loaded->declared;
    if (!declared || declared->workflow || !pack_model_io(declared->metadata))
        return PACK_OK;
    if (chosen && chosen->graph && chosen->graph != pack_bare_decoder(loaded->unit)) {
        *candidates = (struct pack_programs){0};
        PACK_APPEND(arena, *candidates, pack_lower_model_io(loaded, chosen->graph));
        return PACK_OK;
    }
    struct pack_strings rivals = pack_model_io_rivals(loaded->inventory, loaded->unit);
    if (rivals.count)
        return pack_fail(
            error, PACK_FAILED,
            "`model.io` could describe any of %s; choose one with " PACK_OPTION(component),
            pack_quote_list(arena, &rivals, SHOWN_CHOICES));
    return PACK_OK;
}

enum pack_status pack_choose_program(const struct pack_loaded_unit *loaded,
                                     const struct pack_part *chosen,
                                     const struct pack_program **out_program,
                                     struct pack_error *error)
{
    struct pack_arena *arena = pack_store_arena(loaded->inventory->store);
    struct pack_programs candidates = candidates_of(arena, loaded, chosen);
    PACK_TRY(choose_for_model_io(arena, loaded, chosen, &candidates, error));
    if (!candidates.count ||
        (candidates.count > 1 && candidates.items[0]->kind == PACK_PROGRAM_GRAPH))
        return refuse(arena, loaded, no_task(arena, chosen, &candidates), error);
    if (candidates.count > 1)
        return pack_fail(error, PACK_FAILED,
                         "%s are alternatives; choose one with " PACK_OPTION(component),
                         titles_of(arena, &candidates));
    *out_program = candidates.items[0];
    struct pack_obstacle obstacle = candidates.items[0]->obstacle;
    return obstacle.status == PACK_OK ? PACK_OK : refuse(arena, loaded, obstacle, error);
}
