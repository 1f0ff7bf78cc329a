/* A subcommand as data: its table drives parsing, help, suggestions, completions and the manual. */
#ifndef PACK_CMD_COMMAND_H
#define PACK_CMD_COMMAND_H

#include "base/suggest.h"
#include "base/terminal.h"

struct option_spec {
    const char *name;    /* without the dashes */
    const char *value;   /* "FILE", "N", ...; NULL for a switch */
    const char *help;    /* one line, in lower case */
    const char *choices; /* the allowed values, separated by spaces; or NULL */
};

/* Of every command that loads ONNX Runtime. */
/* clang-format off */
#define BACKEND_OPTIONS                                                                            \
    {"threads", "N", "threads for the backend (one per core)", NULL},                              \
    {"provider", "NAME", "the execution provider of ONNX Runtime (cpu)", NULL},                    \
    {"ort-lib", "FILE", "load this ONNX Runtime: a library, a folder or a virtual environment", NULL}
/* clang-format on */

struct invocation {
    struct pack_arena *arena;
    const struct command *command;
    struct pack_terminal out, err;
    struct pack_strings operands;
    struct pack_strings *values;  /* parallel to the command's options, then the common ones */
    struct pack_options *options; /* those of the values that the library takes */
    struct pack_answer *answer;
    struct pack_error *error;
    size_t progress_width; /* of the line on the terminal, or 0 */
    int write_error;       /* why standard output failed, or 0 */
    bool cut_short;        /* in the middle of what it was printing, perhaps */
    bool answered;         /* standard output has a result, or the start of one */
};

struct command {
    const char *name;
    const char *operands; /* for the usage line: "PACK [COMPONENT]" */
    size_t least_operands, most_operands;
    const char *summary;               /* one line, in lower case */
    const char *description;           /* paragraphs, separated by blank lines */
    const struct option_spec *options; /* ends with a zeroed row */
    const char *const *examples;       /* pairs of a purpose and arguments; ends with NULL */
    const char *json_schema; /* under --json, a failure prints {"schema": this, "error": ...} */

    /* Returns the exit code. If it leaves a message in `call->error`, main prints that. */
    enum pack_status (*run)(struct invocation *call);
};

extern const struct command components_command, validate_command, run_command, inspect_command,
    tokenize_command, diff_command, fix_command, explain_command, selftest_command;

extern const struct command *const all_commands[]; /* in the order of --help; ends with NULL */
extern const struct option_spec common_options[];  /* which every command takes */
extern const struct option_spec program_options[]; /* which stand in for a command */

/* Fills the operands and values of a call whose command is set, from words that end with NULL. It
 * reads on after a mistake, so that the failure can be printed as the other options ask. */
enum pack_status options_parse(struct invocation *call, char *const *words) PACK_MUST_USE;

/* Notes the cause of a failure at once: releasing what a command held can overwrite errno. */
void flush_output(struct invocation *call);

bool option_given(const struct invocation *call, const char *name);
const char *option_text(const struct invocation *call, const char *name); /* the last, or NULL */
const struct pack_strings *option_all(const struct invocation *call, const char *name);

/* Leaves `*out` alone when the option is absent. */
enum pack_status option_real(struct invocation *call, const char *name, double least, double most,
                             double *out) PACK_MUST_USE;

/* What --json and --format ask for together; "text" without either. */
enum pack_status option_format(struct invocation *call, const char **out) PACK_MUST_USE;

#endif
