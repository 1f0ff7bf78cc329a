/* Holding a processor's result against the graph that takes it. */
#ifndef PACK_CHECK_PROCESSOR_FIT_H
#define PACK_CHECK_PROCESSOR_FIT_H

#include "check/check.h"
#include "format/processor/audio.h"
#include "format/processor/image.h"

/* The input of a graph that a processor feeds. `port` is NULL if it is not known. */
struct pack_taker {
    const struct pack_graph *graph;
    const struct pack_graph_port *port;
};

struct pack_taker pack_taker_of(struct pack_file *file, const char *input);

/* Reports the problem, if there is one. */
bool pack_processor_passes(struct pack_check *check, const struct pack_rule *rule,
                           const struct pack_problem *problem);

/* Against the port, and then in the graph's dry run. A size may be PACK_UNKNOWN. Returns whether
 * there is a port, and the sizes fit. */
bool pack_check_fit(struct pack_check *check, struct pack_taker taker, struct pack_span span,
                    int rank, const int64_t *sizes);

void pack_check_features(struct pack_check *check, struct pack_taker taker,
                         struct pack_audio_features features);

/* image_tokens.c. For an image processor whose result fits `taker`. */
void pack_check_image_tokens(struct pack_check *check, const struct pack_genai_config *config,
                             const struct pack_image_processor *processor, struct pack_taker taker);

#endif
