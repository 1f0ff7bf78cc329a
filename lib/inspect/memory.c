/* The peak memory of a run on the CPU, from the dry run of a request that fills a context. */
#include "infer/program/dry_run.h"
#include "inspect/facts.h"
#include "program/prefill.h"
#include "runtime/target.h"

/* Both are measured on ONNX Runtime 1.32: what it takes with a tiny model, and how much it holds
 * for each byte of weights, since it copies matrices into the layout of its kernels. */
#define BACKEND_BYTES (35.0 * 1024 * 1024)
#define LOADED_PER_STORED_BYTE 1.6

static int64_t whole(double bytes)
{
    return bytes < (double)(INT64_MAX / 4) ? (int64_t)bytes : INT64_MAX / 4;
}

static double weights_of(const struct pack_model_facts *model)
{
    double bytes = 0;
    PACK_EACH (component, model->components) {
        if ((*component)->stage && (*component)->stage->invocations)
            bytes += (double)(*component)->total.bytes;
    }
    return bytes;
}

/* The call that takes the most is the last: the end of a prompt, or a decoder's last step. */
static struct pack_dry_request filling(const struct pack_program *program, int64_t tokens)
{
    struct pack_dry_request request = {
        .prompt = tokens, .start = 1, .capacity = tokens, .trips = 1, .measures = true};
    if (pack_dry_follows_encoder(program) && tokens > 1)
        request.start = tokens - (request.step = 1);
    else if (pack_prefill_can_split(program) && tokens > PACK_WHOLE_PROMPT)
        request.prompt = tokens - (request.step = PACK_PROMPT_PIECE);
    request.trips += request.step > 0;
    return request;
}

struct pack_memory_facts pack_gather_memory(struct pack_arena *arena,
                                            const struct pack_model_facts *model, int64_t tokens)
{
    const struct pack_program *program = model->program;
    struct pack_memory_facts memory = {.tokens = tokens};
    if (!program || program->obstacle.status != PACK_OK) {
        memory.obstacle = "the model cannot be run here";
        return memory;
    }
    struct pack_arena *scratch = pack_arena_child(arena);
    struct pack_dry_result result =
        pack_dry_run(scratch, program, pack_target_ort(NULL), filling(program, tokens));
    if (program->context_length > 0 && tokens > program->context_length)
        memory.obstacle = pack_format(arena, "the model's context holds %lld tokens",
                                      (long long)program->context_length);
    else if (result.misfits.count || result.is_refused)
        memory.obstacle = "the model cannot serve a request of that length";
    double cache = result.memory.carried + result.memory.cross;
    memory.weights_bytes = whole(weights_of(model));
    memory.cache_bytes = whole(cache);
    memory.activation_bytes = whole(result.memory.peak > cache ? result.memory.peak - cache : 0);
    memory.total_bytes = whole(BACKEND_BYTES + LOADED_PER_STORED_BYTE * weights_of(model)) +
                         memory.cache_bytes + memory.activation_bytes;
    pack_arena_destroy(scratch);
    return memory;
}
