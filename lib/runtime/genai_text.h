/* What the tokenizer and the template renderer of each ONNX Runtime GenAI release take, as a set of
 * short texts:
 *
 *   bpe-class C, unigram-class C   `tokenizer_class` C reads that model; C is empty for no class
 *   any-class                      it does not look at the class
 *   refuses KEY KIND               of `tokenizer_config.json`; `classless-refuses` with no class
 *   pre-tokenizer TYPE             or `any-pre-tokenizer`
 *   alternative TEXT               a part of a pattern that has a matcher of its own
 *   refuses-pattern FORM           in what is left of the pattern
 *   templates, unigram-templates   it renders chat templates at all
 *   source FILE                    it looks for one there, after `tokenizer_config.json`
 *   comments FILE                  it steps over comments in that JSON file
 *   |F, text.M, map.M, list.M, ()F a filter, method or function; then `/2` for a number of
 *                                  arguments that it takes, and `/NAME` for a keyword
 *   is T, select T                 a test after `is`, or as the argument of `select` and its like
 *   variable NAME                  given to a template
 *
 * The rest are forms of Jinja; scripts/facts/genai_text_tables.py has a template for each. */
#ifndef PACK_RUNTIME_GENAI_TEXT_H
#define PACK_RUNTIME_GENAI_TEXT_H

#include "base/map.h"
#include "base/str.h"
#include "runtime/release.h"

struct pack_genai_text {
    struct pack_map set;
    struct pack_strings list; /* the same facts */
};

const struct pack_genai_text *pack_genai_text_facts(struct pack_arena *arena, int32_t release);

#endif
