/* Runs a job in a process of its own, so that the command outlives a backend that crashes or hangs,
 * and always ends with a verdict and without temporary files. */
#ifndef PACK_CMD_SUPERVISOR_H
#define PACK_CMD_SUPERVISOR_H

#include "command.h"

/* What the job keeps up to date, in memory that both processes share. */
struct activity {
    char phase[32];
    char component[256]; /* empty if the phase is about none */
    bool answering;      /* its result is on its way out, so no second JSON document may follow */
    _Atomic bool saving; /* it is writing the user's files, and is given a moment to finish */
};

void activity_set(struct activity *activity, const char *phase, const char *component);

typedef enum pack_status (*supervised_job)(struct invocation *call, struct activity *activity);

/* Gives the job's status and error or, after Ctrl-C or SIGTERM, 128 and the signal's number. Call
 * it before any thread is started. `timeout` is in seconds; 0 is none. */
enum pack_status supervise(struct invocation *call, double timeout,
                           supervised_job job) PACK_MUST_USE;

#endif
