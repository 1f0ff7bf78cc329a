/* Bounds on tokenizers, chat templates and prompts. */
#ifndef PACK_TEXT_LIMITS_H
#define PACK_TEXT_LIMITS_H

#include "base/number.h"

#define PACK_MAX_TOKENIZER_BYTES (256 * PACK_MIB) /* bytes of `tokenizer.json` */
#define PACK_MAX_TOKENS 2000000                   /* tokens in a vocabulary */
#define PACK_MAX_ADDED_TOKENS 500000              /* added tokens of a tokenizer */
#define PACK_MAX_MERGES 4000000                   /* merges of a tokenizer */
#define PACK_MAX_TOKEN_BYTES 65536                /* bytes in one token */
#define PACK_MAX_AFFIX_BYTES 256                  /* bytes in a tokenizer's subword affixes */
#define PACK_MAX_TOKENIZER_STEPS 64               /* steps in one stage of a tokenizer */
#define PACK_MAX_STAGE_VALUES 100000              /* JSON values in a tokenizer's stages */
#define PACK_MAX_DECODER_GROWTH 256     /* bytes that a tokenizer's decoder makes of one byte */
#define PACK_MAX_PATTERN_BYTES 16384    /* bytes in a tokenizer's pattern */
#define PACK_MAX_PATTERN_DEPTH 100      /* nested groups in a tokenizer's pattern */
#define PACK_MAX_PATTERN_WORK 20000000  /* steps of a tokenizer's pattern, past a share per byte */
#define PACK_MAX_ENCODING_WORK 20000000 /* steps of tokenizing, past a share per byte */
#define PACK_MAX_PROMPT_BYTES (4 * PACK_MIB)    /* bytes of a prompt */
#define PACK_MAX_TEXT_BYTES (12 * PACK_MIB)     /* bytes of a rendered or normalized prompt */
#define PACK_MAX_TEMPLATE_BYTES PACK_MIB        /* bytes of a chat template */
#define PACK_MAX_FRAMING_BYTES (128 * PACK_KIB) /* bytes that a chat template adds to a prompt */
#define PACK_MAX_TEMPLATE_DEPTH 400             /* levels of nesting in a chat template */
#define PACK_MAX_TEMPLATE_WORK 100000000        /* bytes that a chat template makes or examines */

#endif
