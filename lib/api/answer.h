/* A call of pack.h, and the answer that it leaves. */
#ifndef PACK_API_ANSWER_H
#define PACK_API_ANSWER_H

#include <locale.h>

#include "api/options.h"
#include "render/rendering.h"

struct pack_answer {
    struct pack_api_object object;
    const struct pack_answer_format *formats;
    const void *content;
    const char *option_prefix;
    PACK_VEC(struct pack_component) components;
    PACK_VEC(struct pack_diagnostic) diagnostics;
    PACK_VEC(struct pack_tokens) token_lists;
    PACK_VEC(struct pack_array) outputs;
};

struct pack_api_call {
    /* Set by the caller. */
    enum pack_status (*work)(struct pack_api_call *call);
    struct pack_options *options; /* NULL becomes the defaults */
    struct pack_handle *pack, *other_pack;
    struct pack_session *session;
    size_t needs; /* how many of those three must be given */
    const void *argument;

    /* Set for `work`. */
    struct pack_answer *answer;
    struct pack_arena *arena; /* the answer's */
    struct pack_error *error;
    pthread_t thread;
    locale_t host_locale; /* of that thread, for the listener */
};

/* Does the work. The host gets the answer if pack_call_answer() was reached, whatever the status. A
 * status other than PACK_OK needs an error, unless the answer says why. */
enum pack_status pack_call(struct pack_api_call *call, struct pack_answer **out_answer,
                           struct pack_error *out_error) PACK_MUST_USE;

/* Tells the listener of a `struct pack_api_call`, if this is the caller's thread and the call has
 * not been cancelled. The listener may cancel it. Only text needs its length. */
void pack_call_notify(void *call, struct pack_event event);

/* The same for the start of a phase. Fails once the call has been cancelled. */
enum pack_status pack_call_progress(struct pack_api_call *call, const char *phase) PACK_MUST_USE;

/* `content` lives in the call's arena, or in that of its packs, session or options. */
void pack_call_answer(struct pack_api_call *call, const struct pack_answer_format *formats,
                      const void *content);

/* Adds the findings of an outcome to the answer's records. */
void pack_call_add_diagnostics(struct pack_api_call *call, const struct pack_outcome *outcome);

#endif
