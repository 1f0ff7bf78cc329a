/* Notes, and the one line of progress that a terminal shows, on standard error. */
#ifndef PACK_CMD_PROGRESS_H
#define PACK_CMD_PROGRESS_H

#include "command.h"

/* Takes the place of the last line of progress. Shows nothing unless a person is watching. */
void progress_show(struct invocation *call, const char *text);
void progress_clear(struct invocation *call);

/* A listener, whose payload is an invocation, that shows notes and what is fetched from a hub. */
int progress_listen(const struct pack_event *event, void *payload);

#endif
