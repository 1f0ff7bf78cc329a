/* libpack: what an ONNX model pack contains, whether it is sound, and what it answers.
 *
 * Open a pack, make calls on it with a set of options, and read or write out their answers.
 * libpack(3) lists the options and formats. Build with `pkg-config --cflags --libs libpack`.
 *
 * Nothing here exits, depends on the locale, or prints except to a stream that it is given. Each
 * object has one function that frees it, which accepts NULL, and objects may be freed in any order.
 * A pack, with its sessions and answers, belongs to one thread at a time. Later releases only add
 * options, functions, and fields at the end of the records that the library hands out. */
#ifndef PACK_H
#define PACK_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PACK_VERSION "0.1.0"

#if defined(__GNUC__)
#define PACK_API __attribute__((visibility("default")))
#else
#define PACK_API
#endif

/* The values are the exit codes of the command. */
enum pack_status {
    PACK_OK = 0,
    PACK_INVALID = 1,     /* the pack is at fault */
    PACK_FAILED = 2,      /* a wrong call, or trouble with the machine */
    PACK_UNSUPPORTED = 3, /* nothing is wrong, but this build cannot do it */
};

/* Why a call failed. It may hold a pack's text as it is: escape it when printing. Every function
 * that takes one also accepts NULL. */
struct pack_error {
    char message[1024];
};

/* Records ---------------------------------------------------------------------------------------
 *
 * Each lives as long as the object that it came from. Its text comes from the pack as it is, and
 * need not be UTF-8. */

/* Each array ends with NULL. */
struct pack_component {
    const char *name; /* unique in the list */
    const char *dir;  /* the name of its directory, which may be the pack itself */
    const char *path; /* from the top of the pack to that directory; "." if none */
    const char *form; /* compiled, onnx, q4nx, safetensors or builtin; unknown if no component */
    const char *role; /* text, vision, embedding, audio, encoder, policy, adapter, ... or unknown */
    const char *found_by;      /* workflow, genai_config or scan */
    const char *status;        /* complete, incomplete or not-a-component */
    const char *reason;        /* why it is not known to be complete; or NULL */
    const char *variant_group; /* the same in alternatives: choose one by name; or NULL */
    const char *const *forms;  /* every form that is present */
    const char *const *needs;  /* requirements beyond a plain CPU build of ONNX Runtime */
    const char *const *files;  /* the payload; these three are relative to its directory */
    const char *const *support_files;
    const char *const *missing_files;
    uint64_t bytes;        /* of the payload */
    uint64_t total_bytes;  /* with the support files */
    uint64_t shared_bytes; /* of that total, those that an earlier component has too */
    const char *provider;  /* the execution provider that its config names; or NULL */
};

struct pack_diagnostic {
    const char *rule;     /* its id */
    const char *severity; /* error, warning or note */
    const char *message, *help;
    const char *file;      /* relative to the pack; "." for the pack as a whole */
    uint32_t line, column; /* from 1; 0 in a binary file */
};

/* What one request generated, or what a tokenizer made of its input. */
struct pack_tokens {
    const int64_t *ids;
    size_t count;
    const char *text; /* may hold NUL, and is followed by one; NULL without a tokenizer */
    size_t text_length;
};

/* A dense, row-major tensor. */
struct pack_array {
    const char *name;
    const char *dtype; /* float32, int64, bool, ... */
    const int64_t *shape;
    size_t rank;
    const void *data;
};

enum pack_event_kind {
    PACK_EVENT_PROGRESS, /* `text` is the phase: validating, loading, running or saving */
    PACK_EVENT_NOTE,     /* `text` is a remark for the user */
    PACK_EVENT_TEXT,     /* `text` is the next whole characters of a generation */
    PACK_EVENT_END,      /* a generation is complete */
};

/* Valid during the call of the listener. Ignore kinds and phases that you do not know. */
struct pack_event {
    enum pack_event_kind kind;
    const char *text;
    size_t length;
    const char *component; /* that is being loaded, or NULL */
    size_t done, total;    /* components */
};

/* Options ---------------------------------------------------------------------------------------
 *
 * A call reads the options that concern it, and accepts NULL for the defaults. They must not be
 * changed during a call, and serve one run at a time. */

struct pack_options;

/* NULL when memory ran out. */
PACK_API struct pack_options *pack_options_create(void);
PACK_API void pack_options_free(struct pack_options *options);

/* The name of each option that this release has; NULL past the end. */
PACK_API const char *pack_options_name(size_t index);

/* Copies the value: "true" or "false", a decimal number, text, or the path of a file, which is
 * read now. An option that is a list grows by it. PACK_FAILED for an unknown name or a bad value.
 */
PACK_API enum pack_status pack_options_set(struct pack_options *options, const char *name,
                                           const char *value, struct pack_error *error);

/* Both give a prompt or the contents of a file itself, from memory or from the rest of a stream. */
PACK_API enum pack_status pack_options_set_bytes(struct pack_options *options, const char *name,
                                                 const void *bytes, size_t length,
                                                 struct pack_error *error);
PACK_API enum pack_status pack_options_read(struct pack_options *options, const char *name,
                                            FILE *stream, struct pack_error *error);

/* Copies a tensor, as an input of a run. */
PACK_API enum pack_status pack_options_add_input(struct pack_options *options, const char *name,
                                                 const char *dtype, const int64_t *shape,
                                                 size_t rank, const void *data,
                                                 struct pack_error *error);

#define PACK_SETTINGS_FILE ".pack.yaml"

/* Lays a settings file, if there is one at `path`, beneath the options that are already set. */
PACK_API enum pack_status pack_options_load(struct pack_options *options, const char *path,
                                            struct pack_error *error);

/* Called on the caller's thread. A result other than 0 cancels the call. */
typedef int (*pack_listener)(const struct pack_event *event, void *payload);
PACK_API void pack_options_listen(struct pack_options *options, pack_listener listener,
                                  void *payload);

/* From any thread: the call that has these options, and every later one, fails as soon as it can: a
 * validation at its next file or check, and a run at its next node. The pack or session stays fit
 * for calls with other options. */
PACK_API void pack_options_cancel(struct pack_options *options);

/* Answers ---------------------------------------------------------------------------------------
 *
 * A call returns the exit code that the command would. Whatever that is, it may leave an answer,
 * such as the findings of an invalid pack; if it leaves none, the error says why. */

struct pack_answer;

PACK_API void pack_answer_free(struct pack_answer *answer);

/* Each is NULL past the end, and for an answer that has no such records. */
PACK_API const struct pack_component *pack_answer_component(const struct pack_answer *answer,
                                                            size_t index);
PACK_API const struct pack_diagnostic *pack_answer_diagnostic(const struct pack_answer *answer,
                                                              size_t index);
PACK_API const struct pack_tokens *pack_answer_tokens(const struct pack_answer *answer,
                                                      size_t index);
/* An output whose rows differ in shape comes once for each row. */
PACK_API const struct pack_array *pack_answer_output(const struct pack_answer *answer,
                                                     size_t index);

#define PACK_WRITE_COLOR 1u    /* use the escape sequences of a terminal */
#define PACK_WRITE_TERMINAL 2u /* a person is watching: escape decoded text, and add timing */
#define PACK_WRITE_VERBOSE 4u  /* show like findings one by one, and notes in full */

/* Every answer has the formats "text", "json", and "remarks", which is what the command adds on
 * standard error. Write errors stay on the stream. */
PACK_API enum pack_status pack_answer_write(struct pack_answer *answer, const char *format,
                                            unsigned flags, FILE *out, struct pack_error *error);

/* The same in memory that the answer owns. A NUL follows it. */
PACK_API enum pack_status pack_answer_render(struct pack_answer *answer, const char *format,
                                             unsigned flags, const char **out_text,
                                             size_t *out_length, struct pack_error *error);

/* Packs -----------------------------------------------------------------------------------------
 */

struct pack_handle;

/* A directory, an archive, a hub repository, or a file that stands for the pack around it. A file
 * is first read by the call that needs it. What calls read is kept for later ones, so open a pack
 * again after it has changed. */
PACK_API enum pack_status pack_handle_open(const char *path, struct pack_handle **out_pack,
                                           struct pack_error *error);
PACK_API void pack_handle_free(struct pack_handle *pack);

/* From any thread, before a process ends abruptly: removes what a run has unpacked. */
PACK_API void pack_handle_remove_temporary(struct pack_handle *pack);

/* Each does the job of the command of the same name. */
PACK_API enum pack_status pack_handle_components(struct pack_handle *pack,
                                                 struct pack_options *options,
                                                 struct pack_answer **out_answer,
                                                 struct pack_error *error);
PACK_API enum pack_status pack_handle_validate(struct pack_handle *pack,
                                               struct pack_options *options,
                                               struct pack_answer **out_answer,
                                               struct pack_error *error);
PACK_API enum pack_status pack_handle_inspect(struct pack_handle *pack,
                                              struct pack_options *options,
                                              struct pack_answer **out_answer,
                                              struct pack_error *error);
PACK_API enum pack_status pack_handle_tokenize(struct pack_handle *pack,
                                               struct pack_options *options,
                                               struct pack_answer **out_answer,
                                               struct pack_error *error);
PACK_API enum pack_status pack_handle_run(struct pack_handle *pack, struct pack_options *options,
                                          struct pack_answer **out_answer,
                                          struct pack_error *error);
PACK_API enum pack_status pack_handle_diff(struct pack_handle *old_pack,
                                           struct pack_handle *new_pack,
                                           struct pack_options *options,
                                           struct pack_answer **out_answer,
                                           struct pack_error *error);
/* The only call that can modify a pack, and only under the option `write`. */
PACK_API enum pack_status pack_handle_fix(struct pack_handle *pack, struct pack_options *options,
                                          struct pack_answer **out_answer,
                                          struct pack_error *error);

/* Sessions --------------------------------------------------------------------------------------
 */

struct pack_session;

/* Validates a pack and loads its graphs, once for any number of requests. */
PACK_API enum pack_status pack_session_open(struct pack_handle *pack, struct pack_options *options,
                                            struct pack_session **out_session,
                                            struct pack_error *error);
PACK_API enum pack_status pack_session_run(struct pack_session *session,
                                           struct pack_options *options,
                                           struct pack_answer **out_answer,
                                           struct pack_error *error);

/* The graphs are unloaded once its answers are freed too. */
PACK_API void pack_session_free(struct pack_session *session);

/* Calls that need no open pack ------------------------------------------------------------------
 */

/* Validates several packs at a time. One that cannot be examined does not stop the others. */
PACK_API enum pack_status pack_validate_paths(const char *const *paths, size_t count,
                                              struct pack_options *options,
                                              struct pack_answer **out_answer,
                                              struct pack_error *error);

/* Describes a rule, a family of rules, or for NULL all of them. */
PACK_API enum pack_status pack_explain(const char *selector, struct pack_options *options,
                                       struct pack_answer **out_answer, struct pack_error *error);

/* Checks the installation on small packs that it builds under TMPDIR. The answer has no JSON. */
PACK_API enum pack_status pack_selftest(struct pack_options *options,
                                        struct pack_answer **out_answer, struct pack_error *error);

/* The components of a pack in one step, without options or an answer ----------------------------
 */

struct pack_components;

/* Also list, last, the directories that hold model-like files but no component. */
#define PACK_COMPONENTS_ALL 1u

/* Lists the components of a directory, an archive, or the pack around a metadata file, the root's
 * first. PACK_INVALID when there is none, or the archive is broken. Whatever the result, free
 * `*out_list`; it is NULL only when memory ran out, and the functions below accept that. */
PACK_API enum pack_status pack_components_open(const char *path, unsigned flags,
                                               struct pack_components **out_list);

PACK_API size_t pack_components_count(const struct pack_components *list);

/* NULL past the end. */
PACK_API const struct pack_component *pack_components_at(const struct pack_components *list,
                                                         size_t index);

/* Why opening failed; "" if it did not. */
PACK_API const char *pack_components_error(const struct pack_components *list);

PACK_API void pack_components_free(struct pack_components *list);

#ifdef __cplusplus
}
#endif

#endif
