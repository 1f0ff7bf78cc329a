#include "run/feed.h"

#include <string.h>

#include "base/str.h"

enum {
    SHOWN_PORTS = 6,
    SHOWN_MESSAGE = 560, /* leaves room in an error for the ports and the step */
};

struct pack_feed pack_feed_create(struct pack_arena *arena, size_t room)
{
    return (struct pack_feed){PACK_NEW_ARRAY(arena, const char *, room),
                              PACK_NEW_ARRAY(arena, struct pack_tensor *, room), 0};
}

void pack_feed_add(struct pack_feed *feed, const char *name, struct pack_tensor *tensor)
{
    feed->names[feed->count] = name;
    feed->tensors[feed->count++] = tensor;
}

/* First those that the error names, then one of each kind. */
void pack_feed_explain(struct pack_arena *scratch, struct pack_feed inputs,
                       struct pack_error *error)
{
    struct pack_buffer text = {.arena = scratch};
    pack_buffer_printf(&text, "%.*s", SHOWN_MESSAGE, error->message);
    size_t shown = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < inputs.count && shown < SHOWN_PORTS; i++) {
            bool named = strstr(error->message, inputs.names[i]);
            bool repeats =
                inputs.count > SHOWN_PORTS && i > 0 &&
                pack_tensor_alike(inputs.tensors[i], inputs.tensors[i - 1], PACK_UNKNOWN);
            if (pass == 0 ? named : !named && !repeats)
                pack_buffer_printf(&text, "%s`%s` %s", shown++ ? ", " : "; its inputs were ",
                                   inputs.names[i],
                                   pack_tensor_describe(scratch, inputs.tensors[i]));
        }
    }
    if (shown < inputs.count)
        pack_buffer_printf(&text, " and %zu more", inputs.count - shown);
    if (shown > 0)
        pack_error_set(error, "%s", text.data);
}
