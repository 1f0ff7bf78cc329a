/* What a request's options, and failing those the fallbacks, give to inputs with a runtime role. */
#ifndef PACK_RUN_REQUEST_ROLES_H
#define PACK_RUN_REQUEST_ROLES_H

#include "run/lora/selection.h"
#include "run/run.h"

enum pack_role {
    PACK_ROLE_PROMPT,
    PACK_ROLE_IMAGE,
    PACK_ROLE_AUDIO,
    PACK_ROLE_BUDGET,
    PACK_ROLE_SEED,
    PACK_ROLE_TEMPERATURE,
    PACK_ROLE_TOP_K,
    PACK_ROLE_TOP_P,
    PACK_ROLE_MIN_P,
    PACK_ROLE_END_IDS,
    PACK_ROLE_END_COUNTS,
    PACK_ROLE_ADAPTER_IDS,
    PACK_ROLE_ADAPTER_COUNTS,
    PACK_ROLE_ADAPTER_SCALES,
    PACK_ROLE_ADAPTER_ACTIVE,
    PACK_ROLE_ROW_SELECTION,
    PACK_ROLE_OTHER, /* none, or one that only a tensor can fill */
    PACK_ROLE_COUNT
};

struct pack_role_value {
    const char *option;           /* the option, if the user gave it; for messages */
    struct pack_tensor *given;    /* goes before a declared default; or NULL */
    struct pack_tensor *fallback; /* goes after it; or NULL */
};

struct pack_roles {
    enum pack_role *of_input; /* parallel to the program's inputs */
    struct pack_role_value values[PACK_ROLE_COUNT];
    struct pack_selection chosen; /* the adapters that the options name */
};

/* The prompt is left to the caller, since each row has its own. */
enum pack_status
pack_roles_from_request(struct pack_arena *arena, const struct pack_program *program,
                        const struct pack_request *request, const struct pack_ids *end_ids,
                        struct pack_adapter_set adapters, struct pack_roles *out_roles,
                        struct pack_error *error) PACK_MUST_USE;

/* The first input with that role, or NULL. */
const struct pack_input *pack_roles_input(const struct pack_roles *roles,
                                          const struct pack_program *program, enum pack_role role);

#endif
