/* The settings of `validate` that a project may keep in a file. */
#ifndef PACK_CMD_SETTINGS_H
#define PACK_CMD_SETTINGS_H

#include "command.h"
#include "render/outcome.h"

#define SETTINGS_FILE ".pack.yaml"

struct settings {
    struct pack_filter filter;
    struct pack_strings targets;
};

/* Reads the working directory's file, if there is one, and lays the options over it. */
enum pack_status settings_gather(struct invocation *call, struct settings *out) PACK_MUST_USE;

#endif
