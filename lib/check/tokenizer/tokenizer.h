/* The tokenizer family: the files, then the ids that others claim of them. */
#ifndef PACK_CHECK_TOKENIZER_TOKENIZER_H
#define PACK_CHECK_TOKENIZER_TOKENIZER_H

#include "check/check.h"
#include "diag/rules/tokenizer.def"
#include "text/chat.h"
#include "text/tokenizer.h"

struct pack_tokenizer_checker {
    struct pack_check *check;
    struct pack_file *directory;            /* of the tokenizer's companions; NULL if unopened */
    const struct pack_tokenizer *tokenizer; /* NULL unless its vocabulary can be trusted */
    int64_t turn_end; /* the token with which the chat template ends an answer, or -1 */
};

bool pack_vocabulary_has_end(const struct pack_vocabulary *vocabulary);
void pack_check_token_ids(const struct pack_tokenizer_checker *checker);

#endif
