/* What the tests of this suite share. */
#ifndef PACK_TESTS_TEXT_FIXTURES_H
#define PACK_TESTS_TEXT_FIXTURES_H

#include "support/test.h"
#include "text/template/template.h"
#include "text/tokenizer.h"

struct pack_file *open_directory(const char *path);

/* One of testdata/tokenizers/. */
struct pack_tokenizer *load_family(const char *name);

/* A file in memory. In JSON text, ' stands for ". */
struct pack_file *add_json(struct pack_store *store, const char *name, const char *text);

/* "1,2,3" */
const char *format_ids(const struct pack_ids *ids);

/* NULL on a problem. The clock is that of the records. */
const char *render_template(const char *source, struct pack_object variables,
                            struct pack_problem *problem);

/* `count` copies of `text`. */
const char *repeated(const char *text, size_t count);

#endif
