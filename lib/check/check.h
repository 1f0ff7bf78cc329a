/* What the rule families share, and the entry point of each. check/validate.c fixes their order. */
#ifndef PACK_CHECK_CHECK_H
#define PACK_CHECK_CHECK_H

#include "check/validate.h"

struct pack_token_claim {
    const char *what; /* the key that states it */
    int64_t id;
    bool ends; /* generation stops on it */
    struct pack_span span;
};

/* A token that an image processor writes into the prompt. */
struct pack_image_token {
    const char *text;
    const char *key;                /* of `genai_config.json`, if the runtime needs the id there */
    const struct pack_node *stated; /* the value of that key, or NULL */
    struct pack_span span;          /* of the model's type */
    const char *graph;              /* the path of the vision graph */
};

/* What the manifest and the graphs of a unit say of its vocabulary. The families of each manifest
 * gather it, and the tokenizer family judges it. */
struct pack_vocabulary {
    int64_t width;                    /* of the logits; else as declared; else PACK_UNKNOWN */
    const char *width_from;           /* a phrase: "the logits of `model.onnx`" */
    bool width_is_declared;           /* no graph confirms it */
    struct pack_span tokenizer_claim; /* where a manifest names the tokenizer, if it does */
    PACK_VEC(struct pack_token_claim) claims;
    PACK_VEC(struct pack_image_token) image_tokens;
};

struct pack_check {
    struct pack_arena *arena;
    struct pack_sink *sink;
    const struct pack_validate_options *options;
    struct pack_inventory *inventory;
    const struct pack_loaded *loaded;
    struct pack_map meant; /* paths offered as what a missing file's name meant */

    /* Of the unit being checked. */
    const struct pack_unit *unit;
    const struct pack_loaded_unit *loaded_unit;
    const struct pack_program *program; /* of its metadata, or NULL */
    struct pack_vocabulary vocabulary;
    struct pack_map confirmed_inputs; /* of a workflow: a port or cell agrees with their dtype */
};

/* Does not return if the validation has been cancelled. */
void pack_check_stop_if_cancelled(const struct pack_check *check);

/* A file that cannot be used is one cause, whichever check comes across it. The first records that
 * it is being reported, and tells whether that is new. */
bool pack_check_first_report(const struct pack_check *check, const char *path);
bool pack_check_is_reported(const struct pack_check *check, const char *path);

/* Each of these examines a file that the pack relies on, reports its defects once however often it
 * is asked, and returns NULL or false if it cannot be used. `claim` is where a document names the
 * file, or a zeroed span; `what` is a phrase such as "the graph of component `model`". */
bool pack_require_file(struct pack_check *check, struct pack_file *file, struct pack_span claim,
                       const char *what);
const struct pack_graph *pack_require_graph(struct pack_check *check, struct pack_file *file,
                                            struct pack_span claim, const char *what);
const struct pack_safetensors *pack_require_safetensors(struct pack_check *check,
                                                        struct pack_file *file,
                                                        struct pack_span claim, const char *what);

/* For a unit with metadata. Under `metadata_only` they open no file. */
void pack_check_workflow(struct pack_check *check);     /* graphs, types, steps and state */
void pack_check_declarations(struct pack_check *check); /* the rest of the document */
void pack_check_adapters(struct pack_check *check);
void pack_check_model_io(struct pack_check *check);

/* For every unit. */
void pack_check_genai(struct pack_check *check);
void pack_check_decoders(struct pack_check *check); /* that no manifest describes */
void pack_check_dry_run(struct pack_check *check);
void pack_check_tokenizer(struct pack_check *check);

/* For the pack: whatever no manifest has named. */
void pack_check_state_layouts(struct pack_check *check);
void pack_check_layout(struct pack_check *check);

#endif
