/* --help, from the command tables. */
#ifndef PACK_CMD_HELP_H
#define PACK_CMD_HELP_H

#include "command.h"

#define PROGRAM_SUMMARY "list, validate, inspect and run ONNX model packs"

extern const char *const program_examples[]; /* as in a command, but with the command's name */
extern const char *const exit_meanings[4];

void help_program(struct pack_arena *arena, const struct pack_terminal *out);
void help_usage(const struct pack_terminal *out, const struct command *command);
void help_command(struct pack_arena *arena, const struct pack_terminal *out,
                  const struct command *command);

/* An option's line of help, with its choices. */
const char *help_option(struct pack_arena *arena, const struct option_spec *option);

#endif
