#include "progress.h"

void progress_clear(struct invocation *call)
{
    if (call->progress_width > 0)
        fprintf(call->err.file, "\r%*s\r", (int)call->progress_width, "");
    call->progress_width = 0;
}

void progress_show(struct invocation *call, const char *text)
{
    progress_clear(call);
    if (!call->err.interactive)
        return;
    pack_print(&call->err, PACK_STYLE_DIM, "%s", text);
    call->progress_width = pack_text_width(text);
}

int progress_listen(const struct pack_event *event, void *payload)
{
    struct invocation *call = payload;
    if (event->kind == PACK_EVENT_NOTE) {
        progress_clear(call);
        pack_print(&call->err, PACK_STYLE_NOTE, "note");
        fprintf(call->err.file, ": %s\n", pack_inert(call->arena, event->text));
    } else if (event->kind == PACK_EVENT_PROGRESS && pack_streq(event->text, "fetching")) {
        progress_show(call, pack_format(call->arena, "fetched %s...",
                                        pack_format_size(call->arena, event->done)));
    }
    return 0;
}
