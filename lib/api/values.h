/* The options whose values need more than storing. */
#ifndef PACK_API_VALUES_H
#define PACK_API_VALUES_H

#include "api/options.h"

/* One value on its way into the options, whose arena already owns it. */
struct pack_option_value {
    struct pack_arena *arena;
    struct pack_options *options;
    struct pack_slice bytes; /* followed by a NUL */
    const char *file;        /* that they came from, for messages */
    struct pack_error *error;
};

typedef enum pack_status pack_option_taker(const struct pack_option_value *value);

pack_option_taker pack_take_select, pack_take_ignore, pack_take_target, pack_take_prompt,
    pack_take_tokens, pack_take_request, pack_take_image, pack_take_audio, pack_take_adapter,
    pack_take_expectation;

#endif
