/* The caller's tensors, matched to the program's inputs and split into one request each. */
#ifndef PACK_RUN_REQUEST_ROWS_H
#define PACK_RUN_REQUEST_ROWS_H

#include "run/contract.h"
#include "run/run.h"

struct pack_supplied {
    struct pack_tensor **tensors; /* parallel to the program's inputs; NULL where not given */
    int64_t *row_axes;            /* PACK_UNKNOWN for a tensor that every request gets whole */
    size_t rows;                  /* 1 if no tensor has rows */
};

/* By its own name or the application's; else NULL. */
const struct pack_input *pack_program_find_input(const struct pack_program *program,
                                                 const char *name);

/* Every failure here is the request's. */
enum pack_status pack_supplied_match(struct pack_arena *arena, const struct pack_program *program,
                                     const struct pack_map *floating,
                                     const struct pack_request *request,
                                     struct pack_supplied *out_supplied,
                                     struct pack_error *error) PACK_MUST_USE;

/* A new reference to one request's part of an input, or NULL. */
struct pack_tensor *pack_supplied_row(struct pack_arena *arena,
                                      const struct pack_supplied *supplied, size_t input,
                                      size_t row);

#endif
