#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

void pack_error_set(struct pack_error *error, const char *format, ...)
{
    struct pack_error next; /* an argument may be the old message */
    va_list args;
    va_start(args, format);
    vsnprintf(next.message, sizeof next.message, format, args);
    va_end(args);
    *error = next;
}

void pack_error_prefix(struct pack_error *error, const char *format, ...)
{
    char context[sizeof error->message / 2];
    va_list args;
    va_start(args, format);
    vsnprintf(context, sizeof context, format, args);
    va_end(args);
    pack_error_set(error, "%s: %s", context, error->message);
}
