/* The host steps; program/builtins.h says what each takes and gives. */
#ifndef PACK_RUN_HOST_HOST_H
#define PACK_RUN_HOST_HOST_H

#include "run/builtin.h"

enum pack_status pack_host_source(struct pack_call *call);
enum pack_status pack_host_start(struct pack_call *call);
enum pack_status pack_host_begin(struct pack_call *call);
enum pack_status pack_host_zeros(struct pack_call *call);
enum pack_status pack_host_tokens(struct pack_call *call);
enum pack_status pack_host_segments(struct pack_call *call);
enum pack_status pack_host_mask(struct pack_call *call);
enum pack_status pack_host_positions(struct pack_call *call);
enum pack_status pack_host_past_length(struct pack_call *call);
enum pack_status pack_host_total_length(struct pack_call *call);
enum pack_status pack_host_last_position(struct pack_call *call);
enum pack_status pack_host_cast(struct pack_call *call);
enum pack_status pack_host_log_mel(struct pack_call *call);
enum pack_status pack_host_pixels(struct pack_call *call);
enum pack_status pack_host_features(struct pack_call *call);
enum pack_status pack_host_grid_positions(struct pack_call *call);
enum pack_status pack_host_sample(struct pack_call *call);
enum pack_status pack_host_end_test(struct pack_call *call);
enum pack_status pack_host_advance(struct pack_call *call);
enum pack_status pack_host_extend(struct pack_call *call);

/* The first element of an input. */
int64_t pack_host_int(const struct pack_call *call, const char *port);

/* Gives an output of `rank` axes that holds one element. */
void pack_host_give(struct pack_call *call, const char *port, enum pack_dtype dtype, int rank,
                    int64_t value);

#endif
