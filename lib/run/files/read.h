/* The JSON files that users give to a run: requests, and results to compare with. */
#ifndef PACK_RUN_FILES_READ_H
#define PACK_RUN_FILES_READ_H

#include "run/run.h"

#define PACK_RUN_SCHEMA "pack.run/1"

struct pack_expectation {
    struct pack_expected_output {
        const char *name;
        enum pack_dtype dtype;
        struct pack_tensor *whole; /* NULL when it is given by rows */
        struct pack_tensors rows;
    } * items;
    size_t count, capacity;
};

/* Both fail with PACK_FAILED, naming the file. The first adds to the request's inputs. */
enum pack_status pack_request_parse(struct pack_arena *arena, const char *name,
                                    struct pack_slice text, struct pack_request *request,
                                    struct pack_error *error) PACK_MUST_USE;
enum pack_status pack_expectation_parse(struct pack_arena *arena, const char *name,
                                        struct pack_slice text,
                                        struct pack_expectation *out_expectation,
                                        struct pack_error *error) PACK_MUST_USE;

#endif
