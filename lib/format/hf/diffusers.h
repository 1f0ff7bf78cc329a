/* `model_index.json`, which names the folders of a diffusers pipeline. */
#ifndef PACK_FORMAT_HF_DIFFUSERS_H
#define PACK_FORMAT_HF_DIFFUSERS_H

#include "format/hf/config.h"

#define PACK_MODEL_INDEX "model_index.json"

enum pack_pipeline_kind {
    PACK_PIPELINE_MODEL,     /* `model.onnx` and `config.json` */
    PACK_PIPELINE_TOKENIZER, /* the files of a tokenizer */
    PACK_PIPELINE_SCHEDULER, /* `scheduler_config.json` */
    PACK_PIPELINE_PROCESSOR, /* `preprocessor_config.json` */
};

struct pack_pipeline_folder {
    const char *name; /* `unet`, `text_encoder_2`; an export splits `vae` in two */
    const char *class_name;
    enum pack_pipeline_kind kind;
    struct pack_file *directory; /* may be missing */
    struct pack_span span;       /* of its key in the index */
};

struct pack_pipeline_folders {
    struct pack_pipeline_folder *items;
    size_t count, capacity;
};

/* What the index in `directory` names, apart from entries that are null. Empty if there is none. */
struct pack_pipeline_folders pack_pipeline_folders(struct pack_arena *arena,
                                                   struct pack_file *directory);

#endif
