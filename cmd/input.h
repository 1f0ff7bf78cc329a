/* The --prompt and --tokens options, which `run` and `tokenize` share. */
#ifndef PACK_CMD_INPUT_H
#define PACK_CMD_INPUT_H

#include "command.h"
#include "text/tokenizer.h"

/* The text of one --prompt, which must be UTF-8. `-` stands for all of standard input. */
enum pack_status input_prompt(struct invocation *call, const char *value,
                              struct pack_slice *out_text) PACK_MUST_USE;

/* Appends the ids of one --tokens: at least one, separated by commas or white space. */
enum pack_status input_ids(struct invocation *call, const char *value,
                           struct pack_ids *ids) PACK_MUST_USE;

#endif
