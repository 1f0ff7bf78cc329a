/* The command's side of pack.h: options in, an answer out. What these make ends with the arena. */
#ifndef PACK_CMD_ASK_H
#define PACK_CMD_ASK_H

#include "command.h"

typedef enum pack_status (*pack_question)(struct pack_handle *pack, struct pack_options *options,
                                          struct pack_answer **out_answer,
                                          struct pack_error *error);

/* Makes `call->options`, empty, and sees to it that `call->answer` is freed. */
enum pack_status begin_asking(struct invocation *call) PACK_MUST_USE;

/* Gives the library each flag for which it has an option of the same name. */
enum pack_status hand_over_options(struct invocation *call) PACK_MUST_USE;

/* Lays the working directory's settings file beneath the flags, unless --no-config. */
enum pack_status load_settings(struct invocation *call) PACK_MUST_USE;

enum pack_status open_operand(struct invocation *call, size_t index,
                              struct pack_handle **out_pack) PACK_MUST_USE;

/* Opens the first operand and leaves the answer, if there is one, in `call->answer`. */
enum pack_status ask_pack(struct invocation *call, pack_question question) PACK_MUST_USE;

/* Writes one format of the answer, if there is one. */
enum pack_status write_answer(struct invocation *call, const char *format,
                              const struct pack_terminal *terminal) PACK_MUST_USE;

/* Writes the answer, its remarks, and then any error of the call that gave it. Returns `status`, or
 * the failure to write. */
enum pack_status print_answer(struct invocation *call, const char *format,
                              enum pack_status status) PACK_MUST_USE;

#endif
