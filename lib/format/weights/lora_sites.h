/* Where the factors of a PEFT adapter belong in a graph, when no metadata says. Exporters name a
 * product, or its weight, after the module that it came from. */
#ifndef PACK_FORMAT_WEIGHTS_LORA_SITES_H
#define PACK_FORMAT_WEIGHTS_LORA_SITES_H

#include "format/onnx/flow.h"
#include "format/weights/lora.h"

/* The products of a main graph, by module. */
struct pack_products;
const struct pack_products *pack_products_index(struct pack_arena *arena,
                                                const struct pack_graph *graph);

/* Rows of B, from `first_row` on, add to `width` of a product's outputs, from `offset` on. */
struct pack_lora_site {
    const char *initializer;
    struct pack_weight_use use; /* its consumer is the product */
    int64_t first_row, offset, width;
};

/* One as a rule. An exporter may have fused the module with others, or split it into several. */
struct pack_lora_sites {
    struct pack_lora_site items[3];
    size_t count; /* 0 if the graph has no product for the module */
    /* NULL, or why the factors do not fit: "maps 64 features to 32, but ... maps 48 to 32". */
    const char *misfit;
};

/* `pair` comes from safetensors. */
struct pack_lora_sites pack_lora_sites(struct pack_arena *arena,
                                       const struct pack_products *products,
                                       const struct pack_factor_pair *pair);

#endif
