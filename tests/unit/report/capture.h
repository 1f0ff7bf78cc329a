/* A terminal that prints into memory. */
#ifndef PACK_TESTS_REPORT_CAPTURE_H
#define PACK_TESTS_REPORT_CAPTURE_H

#include "base/terminal.h"

struct capture {
    struct pack_terminal terminal;
    char *text;
    size_t length;
};

struct capture *capture_begin(void);
const char *capture_text(struct capture *capture); /* all that has been printed so far */

#endif
