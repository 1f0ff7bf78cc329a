/* Folds the symptoms of one cause into one finding. */
#include "diag/fold.h"

enum {
    PLACES_SHOWN = 3
};

struct fold {
    struct pack_diag *diag;
    struct pack_buffer message;
    size_t first_length; /* of the message, without the count */
    size_t others;
};

struct pack_diag *pack_report_folded(struct pack_sink *sink, void **cause,
                                     const struct pack_rule *rule, struct pack_span span,
                                     const char *message)
{
    struct fold *fold = *cause;
    if (!fold) {
        *cause = fold = PACK_NEW(sink->arena, struct fold);
        fold->diag = pack_report(sink, rule, span, "%s", message);
        fold->message.arena = sink->arena;
        pack_buffer_puts(&fold->message, message);
        fold->first_length = fold->message.length;
        return fold->diag;
    }
    if (span.line == fold->diag->span.line && span.column == fold->diag->span.column)
        return NULL;
    if (fold->others++ < PLACES_SHOWN)
        pack_diag_relate(sink, fold->diag, span, "%s", message);
    fold->message.length = fold->first_length;
    pack_buffer_printf(&fold->message, " (and likewise in %zu more place%s)", fold->others,
                       pack_plural(fold->others));
    fold->diag->message = fold->message.data;
    return NULL;
}
