/* Which adapters a request uses, and how strongly. */
#ifndef PACK_RUN_LORA_SELECTION_H
#define PACK_RUN_LORA_SELECTION_H

#include "discover/inventory.h"
#include "program/program.h"
#include "run/tensor.h"

/* One binding with its numbers: it adds `factor` B (A x) to the target. */
struct pack_delta {
    const struct pack_lora_target *target;
    size_t rank;
    double factor;
    const float *a, *b; /* [rank, input features] and [slice width, rank] */
    bool overlaid;      /* a step of the workflow applies it, so no graph does */
};

struct pack_adapter {
    const struct pack_lora *lora;
    bool needed; /* some request gives it a scale other than 0 */
    bool scaled; /* some request gives it a scale other than 1, or does not select it */
    const struct pack_part *part; /* if no metadata declares it; `lora` then has only a name */
    PACK_VEC(struct pack_delta) deltas;
    PACK_VEC(struct pack_named_tensor) parameters; /* of an `.onnx_adapter` */
};

/* The adapters that a program declares, and then the others in the pack. */
struct pack_adapter_set {
    struct pack_adapter *items;
    size_t count;
};

struct pack_selection {
    struct pack_selected {
        struct pack_adapter *adapter;
        double scale;
    } * items; /* in slot order */
    size_t count, capacity;
};

/* The tensors that `adapters.selection` names. `active` may be NULL. */
struct pack_selection_inputs {
    const struct pack_tensor *segments, *counts, *scales, *active;
};

/* None is loaded yet. `adapters` may be NULL. */
struct pack_adapter_set pack_adapter_set_create(struct pack_arena *arena,
                                                const struct pack_adapters *adapters,
                                                const struct pack_parts *parts);

/* PACK_FAILED lists the adapters that there are. */
enum pack_status pack_selection_add(struct pack_arena *arena, struct pack_adapter_set set,
                                    const char *name, double scale,
                                    struct pack_selection *selection,
                                    struct pack_error *error) PACK_MUST_USE;

/* The selection of the one request that the tensors hold. */
enum pack_status pack_selection_read(struct pack_arena *arena, struct pack_adapter_set set,
                                     struct pack_selection_inputs inputs,
                                     struct pack_selection *out_selection,
                                     struct pack_error *error) PACK_MUST_USE;

/* 0 if the adapter is not selected. */
double pack_selection_scale(const struct pack_selection *selection, const struct pack_lora *lora);

#endif
