#include "check/validate.h"

#include "base/option.h"
#include "check/check.h"
#include "check/hf/hf.h"
#include "check/processor/processor.h"
#include "check/runner.h"
#include "diag/rules/archive.def"
#include "discover/focus.h"

void pack_check_stop_if_cancelled(const struct pack_check *check)
{
    if (check->options->cancelled && atomic_load(check->options->cancelled))
        pack_arena_abandon(check->arena, "cancelled");
}

static void perform(struct pack_check *check, void (*family)(struct pack_check *check))
{
    pack_check_stop_if_cancelled(check);
    family(check);
}

static void check_metadata(struct pack_check *check)
{
    struct pack_file *file = check->unit->metadata;
    if (file)
        pack_require_file(check, file, (struct pack_span){0}, "the metadata");
    if (!check->program)
        return;
    perform(check, pack_check_workflow); /* first: the others pass over what it blames */
    perform(check, pack_check_model_io);
    perform(check, pack_check_declarations);
    perform(check, pack_check_adapters);
}

static void check_unit(struct pack_check *check, const struct pack_loaded_unit *loaded)
{
    check->loaded_unit = loaded;
    check->unit = loaded->unit;
    check->program = loaded->declared;
    check->vocabulary = (struct pack_vocabulary){.width = PACK_UNKNOWN};
    check_metadata(check);
    perform(check, pack_check_genai);
    perform(check, pack_check_decoders);
    if (!check->options->metadata_only)
        perform(check, pack_check_processors);
    if (check->unit->metadata || check->unit->genai_config || check->options->metadata_only)
        perform(check, pack_check_tokenizer); /* last: the manifests have gathered the vocabulary */
    else
        perform(check, pack_check_exports);
    perform(check, pack_check_dry_run); /* it passes over what the others have explained */
}

static struct pack_validation *begin(struct pack_arena *arena, const char *path)
{
    struct pack_validation *validation = PACK_NEW(arena, struct pack_validation);
    validation->path = path;
    validation->sink.arena = arena;
    return validation;
}

struct pack_validation *pack_validate_store(struct pack_store *store, const char *path,
                                            const struct pack_validate_options *options)
{
    struct pack_arena *arena = pack_store_arena(store);
    struct pack_validation *validation = begin(arena, path);
    validation->loaded = pack_load_programs(store, &validation->sink, options->metadata_only);
    validation->inventory = validation->loaded->inventory;

    struct pack_check check = {
        .arena = arena,
        .sink = &validation->sink,
        .options = options,
        .inventory = validation->inventory,
        .loaded = validation->loaded,
    };
    PACK_EACH (unit, validation->loaded->units)
        check_unit(&check, *unit);
    PACK_EACH (unit, validation->loaded->strays) {
        if ((*unit)->graphs.count)
            check_unit(&check, *unit);
    }
    check.loaded_unit = NULL;
    check.program = NULL;
    perform(&check, pack_check_state_layouts);
    check.unit = NULL;
    perform(&check,
            pack_check_layout); /* last, so that a finding points at the manifest where it can */
    perform(&check, pack_check_runner);
    if (options->metadata_only)
        pack_not_checked(check.sink, "graphs, weights, adapters and tokenizer",
                         PACK_OPTION(metadata_only));
    return validation;
}

enum pack_status pack_validate(struct pack_arena *arena, const char *path,
                               const struct pack_validate_options *options,
                               struct pack_validation **out_validation, struct pack_error *error)
{
    struct pack_store *store;
    enum pack_status status = pack_open(arena, path, &store, error);
    if (status == PACK_OK && options->component)
        status = pack_focus_on(store, options->component, error);
    if (status == PACK_OK && options->deep)
        status = pack_store_verify(store, error);
    if (status == PACK_OK) {
        *out_validation = pack_validate_store(store, path, options);
    } else if (status == PACK_INVALID) {
        *out_validation = begin(arena, path);
        pack_report(&(*out_validation)->sink, &pack_rule_archive_unreadable, (struct pack_span){0},
                    "%s", error->message);
        status = PACK_OK;
    }
    return status;
}
