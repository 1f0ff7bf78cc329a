#include "render/smoke.h"

enum {
    SHOWN_OUTPUTS = 3
};

static const char *status_word(const struct pack_smoke_test *test)
{
    return test->status == PACK_OK ? "ok" : test->status == PACK_UNSUPPORTED ? "skipped" : "failed";
}

void pack_smoke_set_json(const struct pack_rendering *rendering, json_t *root,
                         const struct pack_result *result)
{
    struct pack_arena *arena = rendering->arena;
    json_t *list = pack_json_set(arena, root, "smoke", json_array());
    PACK_EACH (test, result->smoke) {
        json_t *object = pack_json_append(arena, list, json_object());
        pack_json_set_text(arena, object, "component", test->component);
        pack_json_set_text(arena, object, "status", status_word(test));
        pack_json_set_text(arena, object, "reason", pack_render_message(rendering, test->reason));
        json_t *outputs = pack_json_set(arena, object, "outputs", json_object());
        PACK_EACH (output, test->outputs) {
            json_t *entry = pack_json_set(arena, outputs, output->name, json_object());
            pack_json_set_text(arena, entry, "dtype", pack_dtype_name(output->type.dtype));
            json_t *shape = pack_json_set(arena, entry, "shape", json_array());
            for (int axis = 0; axis < output->type.rank; axis++)
                pack_json_append(arena, shape, json_integer(output->type.dims[axis].size));
        }
    }
}

static const char *summary_of(const struct pack_rendering *rendering,
                              const struct pack_smoke_test *test)
{
    if (test->reason)
        return pack_render_message(rendering, test->reason);
    struct pack_buffer text = {.arena = rendering->arena};
    for (size_t i = 0; i < test->outputs.count && i < SHOWN_OUTPUTS; i++)
        pack_buffer_printf(&text, "%s%s %s", i ? ", " : "", test->outputs.items[i].name,
                           pack_type_format(rendering->arena, &test->outputs.items[i].type));
    if (test->outputs.count > SHOWN_OUTPUTS)
        pack_buffer_printf(&text, " and %zu more", test->outputs.count - SHOWN_OUTPUTS);
    return pack_buffer_text(&text);
}

void pack_smoke_print(const struct pack_rendering *rendering, const struct pack_result *result)
{
    struct pack_arena *arena = rendering->arena;
    PACK_EACH (test, result->smoke) {
        pack_print(rendering->out,
                   test->status == PACK_INVALID ? PACK_STYLE_ERROR : PACK_STYLE_BOLD, "%-7s",
                   status_word(test));
        fprintf(rendering->out->file, " %s: %s\n", pack_inert(arena, test->component),
                pack_inert(arena, summary_of(rendering, test)));
    }
}
