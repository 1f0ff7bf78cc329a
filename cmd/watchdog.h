/* Ends the process on Ctrl-C, SIGTERM or a timeout. It is a thread, because the main one may be
 * deep inside the backend, where nothing can stop it. */
#ifndef PACK_CMD_WATCHDOG_H
#define PACK_CMD_WATCHDOG_H

#include "command.h"

struct watchdog;

/* Watches until the call's arena ends. Start it before any other thread. `timeout` is in seconds;
 * 0 is none. `schema` is set if a failure is to be printed as JSON too. */
enum pack_status watchdog_start(struct invocation *call, double timeout, const char *schema,
                                struct watchdog **out_watchdog) PACK_MUST_USE;

/* The pack's temporary files are removed however the process ends. */
void watchdog_adopt(struct watchdog *watchdog, struct pack_arena *arena, struct pack_handle *pack);

/* What a timeout interrupted. */
void watchdog_phase(struct watchdog *watchdog, const char *phase);

/* The result is on its way out: only a signal ends the process now, and prints no JSON. */
void watchdog_finish(struct watchdog *watchdog);

/* The process does not end between these two, which must not unwind. */
void watchdog_hold(struct watchdog *watchdog);
void watchdog_release(struct watchdog *watchdog);

#endif
