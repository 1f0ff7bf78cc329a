/* Writing man(7). */
#ifndef PACK_SCRIPTS_DOCS_ROFF_H
#define PACK_SCRIPTS_DOCS_ROFF_H

#include "generate.h"

/* In prose, backquotes become bold and spaces may break the line. */
void put_text(const struct page *page, const char *text, bool prose);
void prose(const struct page *page, const char *text);
/* Makes a sentence of a table's lower-case line. */
void sentence(const struct page *page, const char *line);
void verbatim(const struct page *page, const char *text);
void section(const struct page *page, const char *title);
void term(const struct page *page, const char *name);
void entry(const struct page *page, const char *name, const char *meaning);
void begin(const struct page *page, const char *topic, int number, const char *summary);
/* Every page but the one that is being written, whose topic is `own`. */
void see_also(const struct page *page, const char *own);

#endif
