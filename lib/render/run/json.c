/* A run for scripts. schemas/output/run.schema.json describes it. */
#include <math.h>
#include <stdlib.h>

#include "render/run/formats.h"
#include "run/files/read.h"

/* The shortest decimal that reads back as the same float32: 0.1 rather than 0.10000000149. */
static double shortest(double value)
{
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((float)strtod(text, NULL) == (float)value)
            break;
    }
    return strtod(text, NULL);
}

/* What JSON has no number for is a string. */
static void write_element(struct pack_arena *arena, struct pack_json *json,
                          const struct pack_tensor *tensor, size_t index)
{
    int64_t integer = pack_tensor_int(tensor, index);
    double real = pack_tensor_real(tensor, index);
    if (tensor->dtype == PACK_BOOL)
        pack_write_bool(json, NULL, integer);
    else if (tensor->dtype == PACK_UINT64 && integer < 0)
        pack_write_text(json, NULL, pack_tensor_format(arena, tensor, index));
    else if (pack_dtype_is_integer(tensor->dtype))
        pack_write_int(json, NULL, integer);
    else if (!isfinite(real))
        pack_write_text(json, NULL, isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity");
    else
        pack_write_real(json, NULL, tensor->dtype == PACK_FLOAT64 ? real : shortest(real));
}

static void write_tensor(struct pack_arena *arena, struct pack_json *json,
                         const struct pack_tensor *tensor)
{
    pack_write_ints(json, "shape", tensor->dims, (size_t)tensor->rank);
    pack_write_array(json, "data");
    for (size_t i = 0; i < tensor->count; i++)
        write_element(arena, json, tensor, i);
    pack_write_end(json);
}

static void write_output(struct pack_arena *arena, struct pack_json *json,
                         const struct pack_result_output *output)
{
    pack_write_object(json, output->output->name.text);
    pack_write_text(json, "dtype", pack_dtype_name(output->rows.items[0]->dtype));
    if (output->whole) {
        write_tensor(arena, json, output->whole);
    } else {
        pack_write_array(json, "rows");
        PACK_EACH (row, output->rows) {
            pack_write_object(json, NULL);
            write_tensor(arena, json, *row);
            pack_write_end(json);
        }
        pack_write_end(json);
    }
    pack_write_end(json);
}

static void write_generation(struct pack_json *json, const struct pack_generation *generation)
{
    pack_write_object(json, NULL);
    pack_write_ints(json, "prompt_tokens", generation->prompt.items, generation->prompt.count);
    pack_write_ints(json, "tokens", generation->tokens.items, generation->tokens.count);
    pack_write_bytes(json, "text", generation->text);
    pack_write_text(json, "finish", generation->ended ? "eos" : "length");
    pack_write_array(json, "adapters");
    PACK_EACH (choice, generation->adapters) {
        pack_write_object(json, NULL);
        pack_write_text(json, "name", choice->name);
        pack_write_real(json, "scale", shortest(choice->scale));
        pack_write_end(json);
    }
    pack_write_end(json);
    pack_write_end(json);
}

static void write_timing(struct pack_json *json, const struct pack_timing *timing)
{
    const struct {
        const char *key;
        double value;
    } figures[] = {
        {"load_seconds", timing->load},
        {"first_token_seconds", timing->first_token},
        {"decode_tokens_per_second", pack_tokens_per_second(timing)},
        {"decode_seconds", timing->decode},
        {"decode_backend_seconds", timing->decode_backend},
        {"backend_seconds", timing->backend},
        {"total_seconds", timing->total},
    };
    pack_write_object(json, "timing");
    for (size_t i = 0; i < PACK_COUNT_OF(figures); i++)
        pack_write_real(json, figures[i].key, round(figures[i].value * 1e6) / 1e6);
    pack_write_end(json);
}

static void write_result(struct pack_arena *arena, struct pack_json *json,
                         const struct pack_result *result)
{
    pack_write_object(json, "outputs");
    PACK_EACH (output, result->outputs)
        write_output(arena, json, output);
    pack_write_end(json);
    pack_write_array(json, "generations");
    PACK_EACH (generation, result->generations)
        write_generation(json, generation);
    pack_write_end(json);
    pack_write_texts(json, "components_used", &result->used);
    pack_write_texts(json, "components_unused", &result->unused);
    pack_write_object(json, "backend");
    pack_write_text(json, "version", result->backend_version);
    pack_write_text(json, "provider", result->provider);
    pack_write_end(json);
    pack_write_count(json, "peak_bytes", result->peak_bytes);
    write_timing(json, &result->timing);
}

static void write_smoke_test(const struct pack_rendering *rendering, struct pack_json *json,
                             const struct pack_smoke_test *test)
{
    pack_write_object(json, NULL);
    pack_write_text(json, "component", test->component);
    pack_write_text(json, "status", pack_smoke_status_word(test));
    pack_write_text(json, "reason", pack_render_message(rendering, test->reason));
    pack_write_object(json, "outputs");
    PACK_EACH (output, test->outputs) {
        pack_write_object(json, output->name);
        pack_write_text(json, "dtype", pack_dtype_name(output->type.dtype));
        pack_write_array(json, "shape");
        for (int axis = 0; axis < output->type.rank; axis++)
            pack_write_int(json, NULL, output->type.dims[axis].size);
        pack_write_end(json);
        pack_write_end(json);
    }
    pack_write_end(json);
    pack_write_end(json);
}

void pack_render_run_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_run_report *report = content;
    const struct pack_result *result = &report->result;
    struct pack_json *json = pack_render_document(rendering, PACK_RUN_SCHEMA);
    if (!report->refusal || result->smoke.count > 0)
        write_result(rendering->arena, json, result);
    if (result->smoke.count > 0) {
        pack_write_array(json, "smoke");
        PACK_EACH (test, result->smoke)
            write_smoke_test(rendering, json, test);
        pack_write_end(json);
    }
    if (report->written)
        pack_write_texts(json, "files", report->written);
    if (report->failure)
        pack_write_text(json, "error", pack_render_message(rendering, report->failure));
    pack_write_end(json);
}
