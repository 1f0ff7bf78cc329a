/* Self-test: from a prompt to its answer, through the tokenizer, the interpreter and the backend.
 */
#include "run/run.h"
#include "selftest.h"

static const char *answer(struct fixture *pack, const char *adapter, double scale)
{
    struct pack_request request = PACK_REQUEST_INIT;
    struct pack_result result = {0};
    struct pack_error error;
    PACK_APPEND(pack->arena, request.prompts, (struct pack_slice){"ab", 2});
    if (adapter)
        PACK_APPEND(pack->arena, request.adapters, (struct pack_adapter_choice){adapter, scale});
    enum pack_status status =
        pack_run_path(pack->arena, pack->directory, &request, &result, &error);
    if (status != PACK_OK)
        return result.refusals.count ? "refused" : pack_strdup(pack->arena, error.message);
    const struct pack_generation *generation = result.generations.items;
    return pack_format(pack->arena, "%zu token, then \"%s\"", generation->prompt.count,
                       generation->text.data);
}

static const char *plain(struct fixture *pack)
{
    return answer(pack, NULL, 0);
}

static const char *adapted(struct fixture *pack)
{
    return answer(pack, "shy", 1);
}

static const char *scaled_to_zero(struct fixture *pack)
{
    return answer(pack, "shy", 0);
}

static void sound(struct fixture *pack)
{
    fixture_alphabet(pack, NULL, NULL);
}

static void broken(struct fixture *pack)
{
    fixture_alphabet(pack, "{input_ids: tokens}", "{input_ids: going}");
}

const struct selftest_group selftest_running = {
    "run",
    (const struct selftest[]){
        {"a prompt is tokenized, continued and decoded", sound, plain, "1 token, then \"cd\"",
         false},
        {"an adapter changes the answer", sound, adapted, "1 token, then \"c\"", false},
        {"an adapter at scale 0 does not", sound, scaled_to_zero, "1 token, then \"cd\"", true},
        {"a pack with errors is refused", broken, plain, "refused", true},
        {0},
    },
    true,
};
