/* A metastate set against the names, sizes and spans in its `.state`. */
#include "format/weights/metastate.h"

#include <inttypes.h>

#include "check/layout/layout.h"
#include "diag/rules/compiled.def"

static void check_buffer(struct pack_check *check, struct pack_file *state,
                         const struct pack_metastate_buffer *buffer)
{
    struct pack_file *file = pack_file_find(state->parent, buffer->file_name);
    const char *what = pack_format(check->arena, "which `%s` names", state->name);
    if (pack_require_file(check, file, PACK_FILE_SPAN(state->path), what) &&
        file->size != buffer->size)
        pack_report(check->sink, &pack_rule_compiled_size_mismatch, PACK_FILE_SPAN(file->path),
                    "`%s` has %" PRIu64 " bytes, but `%s` records %" PRIu64, file->path, file->size,
                    state->name, buffer->size);
    /* Where the sizes differ, either may be the one that is wrong. */
    if (buffer->span_end > buffer->size && buffer->span_end > file->size)
        pack_report(check->sink, &pack_rule_compiled_span_outside, PACK_FILE_SPAN(state->path),
                    "the data of operator `%s` ends at byte %" PRIu64 ", but `%s` has %" PRIu64,
                    buffer->span_operator, buffer->span_end, buffer->file_name, buffer->size);
    pack_count_checked(check->sink, "metastate_spans", buffer->span_count);
}

/* One finding stands for every file of a set that was renamed as a whole. */
static void report_renaming(struct pack_check *check, struct pack_file *file,
                            const struct pack_metastate *state)
{
    const char *recorded = state->buffers[PACK_METASTATE_CONSTANTS].file_name;
    const char *actual = pack_format(check->arena, "%s.fconst", pack_file_stem(file));
    if (pack_file_if_present(file->parent, recorded) || !pack_file_if_present(file->parent, actual))
        return;
    pack_report(check->sink, &pack_rule_compiled_set_renamed, PACK_FILE_SPAN(file->path),
                "`%s` names `%s`, but the file beside it is `%s`", file->path, recorded, actual);
    for (size_t kind = 0; kind < PACK_METASTATE_KINDS; kind++) {
        const char *name = state->buffers[kind].file_name;
        if (name && !pack_file_if_present(file->parent, name))
            pack_check_first_report(check, pack_file_find(file->parent, name)->path);
    }
}

static void check_set(struct pack_check *check, struct pack_file *file)
{
    if (!pack_require_file(check, file, PACK_NO_CLAIM, "the state of a metastate set"))
        return;
    const struct pack_metastate *state = pack_metastate_read(file);
    if (state->problem.kind != PACK_PROBLEM_NONE) {
        pack_report_problem(check->sink, &pack_rule_compiled_state_unreadable, &state->problem,
                            PACK_NO_CLAIM);
        pack_not_checked(check->sink, file->path,
                         "it cannot be parsed, so the completeness of its set is unknown");
        return;
    }
    report_renaming(check, file, state);
    for (size_t kind = 0; kind < PACK_METASTATE_KINDS; kind++) {
        if (state->buffers[kind].file_name)
            check_buffer(check, file, &state->buffers[kind]);
    }
    pack_count_checked(check->sink, "metastate_sets", 1);
}

void pack_check_metastate(struct pack_check *check, const struct pack_part *part)
{
    PACK_EACH (state, part->states)
        check_set(check, *state);
    const char *what = pack_format(check->arena, "a file of component `%s`", part->name);
    PACK_EACH (file, part->missing) {
        if (pack_starts_with((*file)->name, "dd_metastate_") || (*file)->kind != PACK_FILE_MISSING)
            pack_require_file(check, *file, PACK_NO_CLAIM, what);
    }
    pack_not_checked(check->sink, "the contents of metastate sets",
                     "they carry no usable digest, and only the Ryzen AI runtime can load them");
}
