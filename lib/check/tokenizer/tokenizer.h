/* The tokenizer family: the files, the chat template, then the ids that others claim of them. */
#ifndef PACK_CHECK_TOKENIZER_TOKENIZER_H
#define PACK_CHECK_TOKENIZER_TOKENIZER_H

#include "check/check.h"
#include "diag/rules/tokenizer.def"
#include "runtime/genai_text.h"
#include "text/chat.h"
#include "text/tokenizer.h"

#define PACK_TOKENIZER_FILE "tokenizer.json"

/* The rows of the table that ids index. */
struct pack_embedding {
    int64_t rows;     /* or PACK_UNKNOWN */
    const char *from; /* a phrase: "the embedding table `wte` of `model.onnx`" */
};

struct pack_tokenizer_checker {
    struct pack_check *check;
    struct pack_file *file;                 /* the tokenizer; or NULL */
    struct pack_file *directory;            /* of its companions; NULL if none is to be opened */
    const struct pack_parts *graphs;        /* that its ids are fed to */
    const struct pack_tokenizer *tokenizer; /* NULL unless its vocabulary can be trusted */
    struct pack_slice prompt;               /* a question, as the chat template frames it */
    struct pack_span template_span;
    int64_t turn_end; /* the token with which the chat template ends an answer, or -1 */

    /* Where ONNX Runtime GenAI is to read the files: what it takes; else NULL. */
    const struct pack_genai_text *genai;
    const char *genai_name; /* with its release */
    bool genai_only;        /* Hugging Face's reader need not take them */
};

/* Checks the tokenizer in `directory` of a model that no manifest describes, with the ids that are
 * claimed in `check->vocabulary`. */
void pack_check_tokenizer_in(struct pack_check *check, struct pack_file *directory,
                             const struct pack_parts *graphs);

/* template.c. `tokens_known` says that the files which name special tokens can be read. */
void pack_check_chat_template(struct pack_tokenizer_checker *checker, bool tokens_known);

/* ids.c */
bool pack_vocabulary_has_end(const struct pack_vocabulary *vocabulary);
void pack_check_token_ids(const struct pack_tokenizer_checker *checker);
const char *pack_describe_token(const struct pack_tokenizer_checker *checker, int64_t id);
const char *pack_token_cause(struct pack_sink *sink, struct pack_span span); /* of a stated id */

/* image_tokens.c. Needs the tokenizer. */
void pack_check_image_token_ids(const struct pack_tokenizer_checker *checker);

/* embedding.c. The first gives the largest table that any of the graphs indexes with `input`. */
struct pack_embedding pack_embedding_of(struct pack_arena *arena, const struct pack_parts *graphs,
                                        const char *input);
void pack_check_tokenizer_width(const struct pack_tokenizer_checker *checker);

/* genai_files.c. The first asks about one fact. The last two return false after an error. */
bool pack_genai_text_has(const struct pack_tokenizer_checker *checker, const char *format, ...)
    PACK_PRINTF(2, 3);
bool pack_check_genai_tokenizer_config(const struct pack_tokenizer_checker *checker);
bool pack_check_genai_tokenizer(const struct pack_tokenizer_checker *checker,
                                const struct pack_tokenizer_outline *outline);

/* Reports what no known release takes, unless the target is later than those: then it is listed as
 * not checked, and NULL is returned. */
struct pack_diag *pack_report_genai_lack(const struct pack_tokenizer_checker *checker,
                                         const struct pack_rule *rule, struct pack_span span,
                                         const char *message);

/* genai_pattern.c. The first writes them as escapes. The second returns false after an error. */
char *pack_spell_line_ends(struct pack_arena *arena, struct pack_slice text);
bool pack_check_genai_pattern(const struct pack_tokenizer_checker *checker,
                              const struct pack_node *pattern);

/* genai_template.c. `own` is the template that GenAI takes, parsed as Transformers would. Returns
 * whether its rendering was judged, so that nothing more need be said of a failure. */
bool pack_check_genai_template(const struct pack_tokenizer_checker *checker,
                               const struct pack_chat *own);

#endif
