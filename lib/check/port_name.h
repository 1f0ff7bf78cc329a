/* What the name of a cache port says of it, such as `past_key_values.3.key` or `v_cache_3`. */
#ifndef PACK_CHECK_PORT_NAME_H
#define PACK_CHECK_PORT_NAME_H

#include <stdint.h>

struct pack_port_hint {
    const char *role; /* "key", "value" or NULL */
    int64_t layer;    /* PACK_UNKNOWN unless the name holds exactly one number */
};

/* Accepts NULL. */
struct pack_port_hint pack_port_hint(const char *name);

#endif
