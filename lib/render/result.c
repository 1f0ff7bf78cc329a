/* The result of a run as `pack.run/1`, and as a few lines. */
#include "render/result.h"

#include <math.h>
#include <stdlib.h>

#include "run/files/read.h"

enum {
    SHOWN_ELEMENTS = 6
};

/* The shortest decimal that reads back as the same float32: 0.1 rather than 0.10000000149. */
static json_t *float_json(double value)
{
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((float)strtod(text, NULL) == (float)value)
            break;
    }
    return json_real(strtod(text, NULL));
}

/* What JSON has no number for is a string. */
static json_t *element_json(struct pack_arena *arena, const struct pack_tensor *tensor,
                            size_t index)
{
    if (tensor->dtype == PACK_BOOL)
        return json_boolean(pack_tensor_int(tensor, index));
    if (tensor->dtype == PACK_UINT64 && pack_tensor_int(tensor, index) < 0)
        return json_string(pack_tensor_format(arena, tensor, index));
    if (pack_dtype_is_integer(tensor->dtype))
        return json_integer(pack_tensor_int(tensor, index));
    double value = pack_tensor_real(tensor, index);
    if (!isfinite(value))
        return json_string(isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
    return tensor->dtype == PACK_FLOAT64 ? json_real(value) : float_json(value);
}

static void set_tensor(struct pack_arena *arena, json_t *object, const struct pack_tensor *tensor)
{
    json_t *shape = pack_json_set(arena, object, "shape", json_array());
    for (int axis = 0; axis < tensor->rank; axis++)
        pack_json_append(arena, shape, json_integer(tensor->dims[axis]));
    json_t *data = pack_json_set(arena, object, "data", json_array());
    for (size_t i = 0; i < tensor->count; i++)
        pack_json_append(arena, data, element_json(arena, tensor, i));
}

static void set_output(struct pack_arena *arena, json_t *outputs,
                       const struct pack_result_output *output)
{
    json_t *object = pack_json_set(arena, outputs, output->output->name.text, json_object());
    pack_json_set_text(arena, object, "dtype", pack_dtype_name(output->rows.items[0]->dtype));
    if (output->whole) {
        set_tensor(arena, object, output->whole);
        return;
    }
    json_t *rows = pack_json_set(arena, object, "rows", json_array());
    PACK_EACH (row, output->rows)
        set_tensor(arena, pack_json_append(arena, rows, json_object()), *row);
}

static void set_ids(struct pack_arena *arena, json_t *object, const char *key,
                    const struct pack_ids *ids)
{
    json_t *list = pack_json_set(arena, object, key, json_array());
    PACK_EACH (id, *ids)
        pack_json_append(arena, list, json_integer(*id));
}

static void set_generation(struct pack_arena *arena, json_t *object,
                           const struct pack_generation *generation)
{
    set_ids(arena, object, "prompt_tokens", &generation->prompt);
    set_ids(arena, object, "tokens", &generation->tokens);
    pack_json_set(arena, object, "text",
                  generation->text.data ? pack_json_bytes(arena, generation->text) : json_null());
    pack_json_set_text(arena, object, "finish", generation->ended ? "eos" : "length");
    json_t *adapters = pack_json_set(arena, object, "adapters", json_array());
    PACK_EACH (choice, generation->adapters) {
        json_t *adapter = pack_json_append(arena, adapters, json_object());
        pack_json_set_text(arena, adapter, "name", choice->name);
        pack_json_set(arena, adapter, "scale", float_json(choice->scale));
    }
}

static double tokens_per_second(const struct pack_timing *timing)
{
    return timing->decode > 0 ? (double)timing->decode_tokens / timing->decode : 0;
}

static void set_timing(struct pack_arena *arena, json_t *object, const struct pack_timing *timing)
{
    const struct {
        const char *key;
        double value;
    } figures[] = {
        {"load_seconds", timing->load},
        {"first_token_seconds", timing->first_token},
        {"decode_tokens_per_second", tokens_per_second(timing)},
        {"decode_seconds", timing->decode},
        {"decode_backend_seconds", timing->decode_backend},
        {"backend_seconds", timing->backend},
        {"total_seconds", timing->total},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(figures); i++)
        pack_json_set(arena, object, figures[i].key,
                      json_real(round(figures[i].value * 1e6) / 1e6));
}

json_t *pack_result_json(struct pack_arena *arena, const struct pack_result *result)
{
    json_t *root = pack_json_own(arena, json_object());
    pack_json_set_text(arena, root, "schema", PACK_RUN_SCHEMA);
    json_t *outputs = pack_json_set(arena, root, "outputs", json_object());
    PACK_EACH (output, result->outputs)
        set_output(arena, outputs, output);
    json_t *generations = pack_json_set(arena, root, "generations", json_array());
    PACK_EACH (generation, result->generations)
        set_generation(arena, pack_json_append(arena, generations, json_object()), generation);
    pack_json_set_strings(arena, root, "components_used", &result->used);
    pack_json_set_strings(arena, root, "components_unused", &result->unused);
    json_t *backend = pack_json_set(arena, root, "backend", json_object());
    pack_json_set_text(arena, backend, "version", result->backend_version);
    pack_json_set_text(arena, backend, "provider", result->provider);
    pack_json_set(arena, root, "peak_bytes", json_integer((json_int_t)result->peak_bytes));
    set_timing(arena, pack_json_set(arena, root, "timing", json_object()), &result->timing);
    return root;
}

static void print_tensor(struct pack_arena *arena, const struct pack_terminal *out,
                         const char *label, const struct pack_tensor *tensor)
{
    pack_print(out, PACK_STYLE_BOLD, "%s", label);
    fprintf(out->file, " %s", pack_tensor_describe(arena, tensor));
    for (size_t i = 0; i < tensor->count && i < SHOWN_ELEMENTS; i++)
        fprintf(out->file, "%s %s", i ? "," : " =", pack_tensor_format(arena, tensor, i));
    fputs(tensor->count > SHOWN_ELEMENTS ? ", ...\n" : "\n", out->file);
}

void pack_result_print_outputs(struct pack_arena *arena, const struct pack_terminal *out,
                               const struct pack_result *result)
{
    PACK_EACH (output, result->outputs) {
        const char *name = pack_inert(arena, output->output->name.text);
        if (output->output == result->token_output)
            continue;
        if (output->whole)
            print_tensor(arena, out, name, output->whole);
        for (size_t row = 0; !output->whole && row < output->rows.count; row++)
            print_tensor(arena, out, pack_format(arena, "%s[%zu]", name, row),
                         output->rows.items[row]);
    }
}

void pack_result_print_timing(const struct pack_terminal *out, const struct pack_result *result)
{
    const struct pack_timing *timing = &result->timing;
    size_t tokens = 0;
    PACK_EACH (generation, result->generations)
        tokens += generation->tokens.count;
    pack_print(out, PACK_STYLE_DIM, "loaded in %.2f s", timing->load);
    if (tokens > 0)
        pack_print(out, PACK_STYLE_DIM, ", first token in %.3f s, %zu token%s", timing->first_token,
                   tokens, pack_plural(tokens));
    else
        pack_print(out, PACK_STYLE_DIM, ", ran in %.2f s", timing->total - timing->load);
    if (tokens_per_second(timing) > 0)
        pack_print(out, PACK_STYLE_DIM, " at %.1f tokens/s", tokens_per_second(timing));
    fputc('\n', out->file);
}
