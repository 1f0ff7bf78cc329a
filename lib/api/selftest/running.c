/* Self-test: from a prompt to its answer, through the tokenizer, the interpreter and the backend.
 */
#include "run/run.h"
#include "selftest.h"

static const char *answer(struct fixture *pack, const struct selftest *test)
{
    struct pack_request request = PACK_REQUEST_INIT;
    struct pack_result result = {0};
    struct pack_error error;
    PACK_APPEND(pack->arena, request.prompts, (struct pack_slice){"ab", 2});
    if (test->adapter)
        PACK_APPEND(pack->arena, request.adapters,
                    (struct pack_adapter_choice){test->adapter, test->scale});
    enum pack_status status =
        pack_run_path(pack->arena, pack->directory, &request, &result, &error);
    if (status != PACK_OK)
        return result.refusals.count ? "refused" : pack_strdup(pack->arena, error.message);
    const struct pack_generation *generation = result.generations.items;
    return pack_format(pack->arena, "%zu token, then \"%s\"", generation->prompt.count,
                       generation->text.data);
}

const struct selftest_group selftest_running = {
    "run",
    answer,
    (const struct selftest[]){
        {"a prompt is tokenized, continued and decoded", "1 token, then \"cd\"", .control = false},
        {"an adapter changes the answer", "1 token, then \"c\"", .adapter = "shy", .scale = 1},
        {"an adapter at scale 0 does not", "1 token, then \"cd\"", true, .adapter = "shy"},
        {"a pack with errors is refused", "refused", true, .old = "{input_ids: tokens}",
         "{input_ids: going}"},
        {0},
    },
    true,
};
