/* Bounds on tokenizers, chat templates and prompts. */
#ifndef PACK_TEXT_LIMITS_H
#define PACK_TEXT_LIMITS_H

#include "base/number.h"

#define PACK_MAX_TOKENIZER_BYTES (256 * PACK_MIB) /* a tokenizer.json */
#define PACK_MAX_TOKENS 2000000                   /* entries of a vocabulary */
#define PACK_MAX_ADDED_TOKENS 500000              /* added tokens */
#define PACK_MAX_MERGES 4000000                   /* merges of a BPE model */
#define PACK_MAX_TOKEN_BYTES 65536                /* the text of one token */
#define PACK_MAX_AFFIX_BYTES 256                  /* the subword prefix and suffix of a model */
#define PACK_MAX_TOKENIZER_STEPS 64               /* steps in one stage of a tokenizer */
#define PACK_MAX_STAGE_VALUES 100000    /* JSON values that describe the stages of a tokenizer */
#define PACK_MAX_DECODER_GROWTH 256     /* times a decoder may lengthen a token */
#define PACK_MAX_PATTERN_BYTES 16384    /* a regular expression */
#define PACK_MAX_PATTERN_DEPTH 100      /* nested groups of a regular expression */
#define PACK_MAX_PATTERN_WORK 20000000  /* steps of matching, beyond a share per byte */
#define PACK_MAX_ENCODING_WORK 20000000 /* steps of encoding, beyond a share per byte */
#define PACK_MAX_PROMPT_BYTES (4 * PACK_MIB)    /* a prompt */
#define PACK_MAX_TEXT_BYTES (12 * PACK_MIB)     /* a prompt once rendered or normalized */
#define PACK_MAX_COMPANION_BYTES PACK_MIB       /* generation_config.json and its like */
#define PACK_MAX_TEMPLATE_BYTES PACK_MIB        /* a chat template */
#define PACK_MAX_FRAMING_BYTES (128 * PACK_KIB) /* what a chat template adds to a prompt */
#define PACK_MAX_TEMPLATE_DEPTH 400             /* nesting in a template, its calls and values */
#define PACK_MAX_TEMPLATE_WORK 100000000        /* bytes a template makes or examines */

#endif
