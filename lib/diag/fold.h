/* One finding for a cause that shows in several places. It counts as one error however many. */
#ifndef PACK_DIAG_FOLD_H
#define PACK_DIAG_FOLD_H

#include "diag/sink.h"

/* Reports the first symptom of a cause and returns its finding. A later one is counted in that
 * finding's message, the first few also as related places, and gives NULL. `cause` is where the
 * caller keeps the cause's state, and starts as NULL. */
struct pack_diag *pack_report_folded(struct pack_sink *sink, void **cause,
                                     const struct pack_rule *rule, struct pack_span span,
                                     const char *message);

#endif
