/* The header of a safetensors file, or of a `.q4nx` container, which has the same layout. */
#ifndef PACK_FORMAT_WEIGHTS_SAFETENSORS_H
#define PACK_FORMAT_WEIGHTS_SAFETENSORS_H

#include "base/type.h"
#include "store/stream.h"

struct pack_stored_tensor {
    const char *name;
    const char *dtype_name; /* as written: "BF16" */
    struct pack_type type;  /* the dtype is unknown where ONNX has none like it */
    uint64_t elements;
    uint64_t offset, length; /* from the start of the file */
};

struct pack_safetensors {
    struct pack_file *file;
    struct pack_problem problem; /* the first breach of the format; the tensors may be partial */
    PACK_VEC(struct pack_stored_tensor) tensors; /* in header order */
    struct pack_map index;                       /* name to tensor */
    const char *irregularity; /* the first thing that the format's own reader merely tolerates */
    bool is_cut;              /* the problem is that the file ends early */
};

/* Read once per file, into the store's arena; never NULL. */
const struct pack_safetensors *pack_safetensors_read(struct pack_file *file);

/* Reads the bytes that pack_safetensors_read() will, for `pack_store_options.skim`. */
void pack_safetensors_skim(struct pack_arena *scratch, struct pack_stream *stream);

#endif
