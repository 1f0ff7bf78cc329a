/* The load phase: every model of a pack, read and lowered to a program, before anything judges or
 * runs it. A faulty pack is lowered as far as it can be. */
#ifndef PACK_LOWER_LOAD_H
#define PACK_LOWER_LOAD_H

#include "discover/inventory.h"
#include "program/program.h"

struct pack_programs {
    struct pack_program **items;
    size_t count, capacity;
};

struct pack_loaded_unit {
    const struct pack_inventory *inventory;
    const struct pack_unit *unit;
    struct pack_parts graphs;      /* its components that have a graph */
    struct pack_map by_path;       /* the same, by the path of that graph */
    struct pack_program *declared; /* its metadata; NULL if it has none that can be read */

    /* One for each manifest, then one for each variant of a model that no manifest names, then one
     * for each graph that is left. A workflow is `declared` itself. */
    struct pack_programs programs;
    struct pack_program *genai, *draft; /* among them: a GenAI config's model and draft; or NULL */
    struct pack_map geometries;         /* see pack_loaded_geometry() */

    /* The sizes in its `config.json`, for a decoder that is no graph. Its `layers` are those that
     * keep keys and values. NULL with `metadata_only`. */
    const struct pack_geometry *config_geometry;
};

struct pack_loaded {
    struct pack_inventory *inventory;
    PACK_VEC(struct pack_loaded_unit *) units;  /* parallel to the inventory's */
    PACK_VEC(struct pack_loaded_unit *) strays; /* folders with graphs, and no manifest above */
    struct pack_map by_directory;
};

/* What is wrong with a metadata document goes to `sink`. With `metadata_only`, nothing that a
 * document names is opened, and only workflows become programs. */
struct pack_loaded *pack_load_programs(struct pack_store *store, struct pack_sink *sink,
                                       bool metadata_only);

/* Of the inventory's units, and of the unit of any part that was loaded; else NULL. */
const struct pack_loaded_unit *pack_loaded_unit(const struct pack_loaded *loaded,
                                                const struct pack_unit *unit);

/* The geometry of the first program, other than a workflow, that keeps state for the graph; or
 * NULL. */
const struct pack_geometry *pack_loaded_geometry(const struct pack_loaded_unit *loaded,
                                                 const struct pack_graph *graph);

/* The program that a run of the unit means. `chosen` is the component that the user named, or NULL.
 * Fails where there is no program, or several; and, with `*out_program` set, where that has an
 * `obstacle`. */
enum pack_status pack_choose_program(const struct pack_loaded_unit *loaded,
                                     const struct pack_part *chosen,
                                     const struct pack_program **out_program,
                                     struct pack_error *error) PACK_MUST_USE;

/* One call of a component's graph: each input comes from the request under its own name, and each
 * output is an output of the program. */
struct pack_program *pack_lower_graph(const struct pack_part *part);

#endif
