/* Packs on disk for tests. A directory is removed when its test ends. */
#ifndef PACK_TESTS_FILES_H
#define PACK_TESTS_FILES_H

#include "support/test.h"

#define EXAMPLE_PACK "testdata/example"

const char *test_directory(void);
const char *test_copy(const char *source);
const char *
test_ranked_example(void); /* a copy, with its metadata in the dialect that has `rank` */
const char *test_path(const char *directory, const char *name);

/* Each creates the folders in `name`. */
void test_write(const char *directory, const char *name, const char *text);
void test_write_bytes(const char *directory, const char *name, struct pack_slice bytes);
void test_resize(const char *directory, const char *name, uint64_t size); /* cuts, or adds a hole */

/* The header goes through test_requote(), and `bytes` zeros follow it. */
void test_write_safetensors(const char *directory, const char *name, const char *header,
                            size_t bytes);

struct pack_slice test_read(const char *directory, const char *name);

/* Replaces the first `old` that starts at or after the first `anchor` (which may be NULL), and
 * returns its line. Works on binary files too. */
uint32_t test_replace(const char *directory, const char *name, const char *anchor, const char *old,
                      const char *replacement);

/* The line of the first `text` that starts at or after the first `anchor`. */
uint32_t test_line_of(const char *directory, const char *name, const char *anchor,
                      const char *text);

/* Runs a shell command in the directory, and requires success. */
void test_shell(const char *directory, const char *command);

#endif
