#include "check/runner.h"

#include "diag/rules/runner.def"
#include "runtime/target.h"

static void report(struct pack_check *check, const struct pack_loaded_unit *loaded,
                   const char *obstacle)
{
    const struct pack_unit *unit = loaded->unit;
    const struct pack_file *manifest = unit->metadata ? unit->metadata : unit->genai_config;
    pack_report(check->sink, &pack_rule_target_cannot_run,
                manifest ? PACK_FILE_SPAN(manifest->path) : (struct pack_span){0}, "%s", obstacle);
}

/* The top of a collection of packs has none. */
static bool has_parts(const struct pack_check *check, const struct pack_unit *unit)
{
    PACK_EACH (part, check->inventory->parts)
        if ((*part)->unit == unit && (*part)->form)
            return true;
    return false;
}

static void check_unit(struct pack_check *check, const struct pack_loaded_unit *loaded)
{
    PACK_EACH (part, loaded->graphs) {
        if ((*part)->needs.count) {
            report(check, loaded,
                   pack_format(check->arena, "`%s` needs `%s`, which stock ONNX Runtime lacks",
                               (*part)->graph->path, (*part)->needs.items[0]));
            return;
        }
    }
    const struct pack_program *chosen = NULL;
    struct pack_error error;
    enum pack_status status = pack_choose_program(loaded, NULL, &chosen, &error);
    /* Graphs that make up no model still run, on the tensors of a request. */
    if (status == PACK_UNSUPPORTED &&
        (chosen || (!loaded->graphs.count && has_parts(check, loaded->unit))))
        report(check, loaded, error.message);
    if (status != PACK_FAILED)
        return;
    /* The caller must choose, and may choose any. */
    PACK_EACH (program, loaded->programs)
        if ((*program)->obstacle.status == PACK_UNSUPPORTED)
            report(check, loaded, (*program)->obstacle.message);
}

void pack_check_runner(struct pack_check *check)
{
    const struct pack_target *target = check->options->target;
    if (!target || !target->is_own_runner || check->options->metadata_only ||
        pack_sink_count(check->sink, PACK_ERROR))
        return;
    PACK_EACH (loaded, check->loaded->units)
        check_unit(check, *loaded);
    PACK_EACH (loaded, check->loaded->strays)
        check_unit(check, *loaded);
}
