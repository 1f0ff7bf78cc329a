#include "inspect/steps.h"

#include <string.h>

static const char *host_abi(const struct pack_program *program, const struct pack_invoke *invoke)
{
    return !program->workflow && invoke->component ? invoke->component->abi.text : NULL;
}

const char *pack_invoke_title(const struct pack_program *program, const struct pack_invoke *invoke)
{
    const char *abi = host_abi(program, invoke), *name = invoke->component_name.text;
    return pack_starts_with(abi, "pack.") ? abi + strlen("pack.") : name ? name : "?";
}

const char *pack_value_title(const struct pack_program *program, struct pack_ref ref)
{
    const char *name = ref.name.text ? ref.name.text : "?", *colon = strrchr(name, ':');
    if (!program->workflow && colon)
        return colon + 1;
    return pack_starts_with(name, "request.") ? name + strlen("request.") : name;
}

static const char *step_abi(const struct pack_program *program, const struct pack_step *step)
{
    return step->kind == PACK_STEP_INVOKE ? host_abi(program, &step->invoke) : NULL;
}

size_t pack_steps_alike(const struct pack_program *program, const struct pack_steps *steps,
                        size_t first)
{
    const char *abi = step_abi(program, &steps->items[first]);
    size_t end = first + 1;
    while (end < steps->count && pack_streq(abi, step_abi(program, &steps->items[end])))
        end++;
    return end - first;
}
