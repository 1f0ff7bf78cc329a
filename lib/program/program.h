/* The typed program. Every runnable layout is lowered to it; the checks, the interpreter and the
 * drawings read it. Vectors are in source order. An absent number is PACK_UNKNOWN.
 *
 * A program lowered from a faulty document is still whole: what could not be read or resolved is
 * NULL, unknown or `broken`, has been reported, and is passed over in silence from then on. The
 * interpreter takes only a program without errors. */
#ifndef PACK_PROGRAM_PROGRAM_H
#define PACK_PROGRAM_PROGRAM_H

#include "format/metadata/metadata.h"
#include "format/onnx/graph.h"
#include "program/adapters.h"
#include "program/builtins.h"
#include "program/claims.h"
#include "program/geometry.h"
#include "program/preprocessing.h"

struct pack_audio_features;
struct pack_image_processor;

struct pack_names {
    struct pack_name *items;
    size_t count, capacity;
};

/* A map from names to names, such as port to role. */
struct pack_pairs {
    struct pack_pair {
        struct pack_name key, value;
    } * items;
    size_t count, capacity;
};

enum pack_layout_kind {
    PACK_LAYOUT_SHARED,
    PACK_LAYOUT_ALIGNED,
    PACK_LAYOUT_EXPANDED,
    PACK_LAYOUT_PACKED,
    PACK_LAYOUT_RUNTIME,
};

struct pack_level {
    struct pack_name offsets, owner, extent;
};

struct pack_contract {
    struct pack_type type;  /* `Any` is an anonymous dimension */
    struct pack_name dtype; /* as spelled */
    struct pack_span span;
    bool optional, broken;
    enum pack_layout_kind layout;
    int64_t axis;   /* of the layout */
    int64_t factor; /* 1 unless expanded */
    PACK_VEC(struct pack_level) levels;
    struct pack_pairs padding;    /* dimension to valid lengths */
    const struct pack_node *node; /* for the places of single fields; NULL when synthesised */
};

enum pack_value_kind {
    PACK_VALUE_INPUT,
    PACK_VALUE_PRESENCE,
    PACK_VALUE_RESULT,
    PACK_VALUE_CELL,
    PACK_VALUE_ITERATION,
    PACK_VALUE_PHI,
};

/* One definition of a name. */
struct pack_value {
    struct pack_name name;
    enum pack_value_kind kind;
    size_t slot;                        /* its index in the program's `values` */
    struct pack_contract *contract;     /* as declared, or NULL */
    struct pack_type type;              /* as declared, else as its graph gives it */
    const struct pack_step *step;       /* that defines it; NULL for inputs */
    const struct pack_input *input;     /* of an input or its presence */
    const struct pack_binding *binding; /* of a result */
    const struct pack_carry *carry;     /* of a cell */
    size_t reads;
    bool broken; /* its name is defined twice, so no read resolves to it */
};

/* A value's name, where it is read or defined. `value` is NULL if it is absent or undefined. */
struct pack_ref {
    struct pack_name name;
    struct pack_value *value;
};

enum pack_source_kind {
    PACK_SOURCE_REQUEST,
    PACK_SOURCE_APPLICATION,
    PACK_SOURCE_LITERAL,
    PACK_SOURCE_ARTIFACT,
};

/* A scalar or a list. The dtype is bool, int64 or float64; unknown if it is absent or is none. */
struct pack_literal {
    enum pack_dtype dtype;
    bool is_list;
    size_t count;
    union pack_element {
        int64_t integer; /* a bool too */
        double real;
    } * elements;
};

struct pack_input {
    struct pack_ref self, presence;
    struct pack_contract contract;
    struct pack_name role, role_version; /* absent when opaque */
    enum pack_source_kind source;
    struct pack_name source_name; /* the application's name, or the artifact's path */
    bool required, externally_suppliable, broken;
    const struct pack_node *fallback; /* `default` as written, or NULL */
    struct pack_literal literal;      /* its value */
    const struct pack_node *node;
};

struct pack_output {
    struct pack_name name, role, stage, value_range, family;
    struct pack_contract contract;
    struct pack_media {
        struct pack_name container, encoding; /* `container` is absent without media */
        int64_t sample_rate, source_sample_rate, channels;
    } media;
    bool ragged; /* it has a row axis, and some emit to it has `when` or `valid_length` */
    bool broken;
    const struct pack_node *node;
};

struct pack_ports {
    struct pack_port {
        struct pack_name name;
        struct pack_contract contract;
    } * items;
    size_t count, capacity;
    struct pack_map index;
};

enum pack_implementation {
    PACK_IMPL_ONNX,
    PACK_IMPL_BUILTIN, /* the format's `adapter`, or a host step of a lowered decoder */
    PACK_IMPL_BINDING,
};

struct pack_stage {
    struct pack_name name;
    enum pack_implementation implementation;
    struct pack_name artifact, abi, abi_version;
    const struct pack_graph *graph; /* NULL until it has been read, and if it cannot be */
    enum pack_builtin_kind builtin; /* that `abi` names */
    const struct pack_state *state; /* that a PACK_HOST_ZEROS step starts, or NULL */
    struct pack_ports inputs, outputs;
    struct pack_pairs roles; /* port to role */
    struct pack_name contract_id, contract_version;
    struct pack_pairs contract_bindings; /* role to port */
    struct pack_pairs parameters;        /* of its contract */
    struct pack_names effects;
    bool overridable, broken;
    size_t invocations;
    const struct pack_node *node;
};

enum pack_recurrence {
    PACK_RECUR_INVARIANT,
    PACK_RECUR_GROWING,
    PACK_RECUR_BOUNDED,
};

struct pack_cell {
    struct pack_name name, initializer, increment, max, group_name;
    struct pack_contract contract;
    enum pack_recurrence recurrence;
    int64_t axis;
    struct pack_group *group;
    bool session, advisory, broken;
    const struct pack_node *node;
};

/* Ties a cell to the ports of a component. */
struct pack_alias {
    struct pack_name component_name, cell_name, input, output, role;
    struct pack_stage *component;
    struct pack_cell *cell;
    int64_t layer;
    bool read_only, broken;
    const struct pack_node *node;
};

struct pack_group {
    struct pack_name name, kind, layout, aliasing, update;
    struct pack_name logical_lengths, total_length, write_indices, capacity;
    int64_t sequence_axis;
    struct pack_pairs write_indices_ports, kv_length_ports; /* component to port */
    PACK_VEC(struct pack_alias) aliases;
    bool broken;
    const struct pack_node *node;
};

struct pack_bindings {
    struct pack_binding {
        struct pack_name port;
        struct pack_ref ref;
        struct pack_port *declared;           /* or NULL */
        const struct pack_graph_port *actual; /* or NULL */
    } * items;
    size_t count, capacity;
};

struct pack_carry {
    struct pack_ref self; /* one value serves in the body and after the loop */
    struct pack_cell *cell;
    struct pack_ref initial; /* `initial`, else the cell's initializer */
    struct pack_ref next, increment, max;
    const struct pack_node *node;
};

struct pack_steps {
    struct pack_step *items;
    size_t count, capacity;
};

struct pack_invoke {
    struct pack_name component_name;
    struct pack_stage *component;
    struct pack_bindings inputs, outputs;
};

struct pack_loop {
    struct pack_steps setup, body;
    struct pack_ref continue_when, max_iterations, iteration;
    struct pack_contract iteration_contract;
    PACK_VEC(struct pack_carry) carries;
    bool until_eos;
};

struct pack_arm {
    struct pack_name key; /* absent for the default arm, which comes last */
    struct pack_step *step;
};

struct pack_phi {
    struct pack_ref self;
    struct pack_ref *sources; /* parallel to the branch's arms */
    const struct pack_node *node;
};

struct pack_branch {
    struct pack_ref predicate;
    PACK_VEC(struct pack_arm) arms;
    PACK_VEC(struct pack_phi) phis;
};

enum pack_emit_mode {
    PACK_EMIT_REPLACE,
    PACK_EMIT_APPEND,
    PACK_EMIT_EVENT,
    PACK_EMIT_RETRACT,
    PACK_EMIT_FINALIZE,
};

struct pack_emit {
    struct pack_name output_name, stream;
    struct pack_output *output;
    enum pack_emit_mode mode;
    struct pack_ref value, when, valid_length;
    int64_t axis;
};

enum pack_step_kind {
    PACK_STEP_BROKEN,
    PACK_STEP_SEQUENCE,
    PACK_STEP_INVOKE,
    PACK_STEP_LOOP,
    PACK_STEP_BRANCH,
    PACK_STEP_EMIT,
};

struct pack_step {
    enum pack_step_kind kind;
    struct pack_span span;
    const struct pack_node *node;
    size_t descendants; /* steps within it, at any depth; in `all_steps` they follow it */
    union {
        struct pack_steps sequence;
        struct pack_invoke invoke;
        struct pack_loop loop;
        struct pack_branch branch;
        struct pack_emit emit;
    };
};

/* Where a folder has several, the earlier kind is what a user means by running it. */
enum pack_program_kind {
    PACK_PROGRAM_WORKFLOW,  /* as a metadata document states it */
    PACK_PROGRAM_GENERATOR, /* a loop that gives one token a trip, after any encoder */
    PACK_PROGRAM_DIFFUSION, /* the graphs of a diffusion pipeline, each called once */
    PACK_PROGRAM_ENCODER,   /* one graph, called on the tokens of a prompt */
    PACK_PROGRAM_GRAPH,     /* one graph, called on the tensors of the request */
};

/* Limits the choice of a token. A rule that forces outranks those that forbid. */
struct pack_token_rule {
    int64_t step; /* counted from 0; PACK_UNKNOWN for every step */
    bool forces;  /* the token is one of `ids`, rather than none of them */
    PACK_VEC(int64_t) ids;
};

struct pack_program {
    struct pack_arena *arena;
    enum pack_program_kind kind;
    struct pack_file *directory;          /* that artifacts are relative to */
    const struct pack_metadata *metadata; /* NULL when lowered from another manifest */
    const struct pack_node *workflow;     /* NULL when the document has none */

    PACK_VEC(struct pack_input) inputs;
    PACK_VEC(struct pack_output) outputs;
    PACK_VEC(struct pack_stage) components;
    PACK_VEC(struct pack_cell) cells;
    PACK_VEC(struct pack_group) groups;
    struct pack_steps steps;
    struct pack_ref active, done, accepted_len; /* of `serving` */
    struct pack_names capabilities;             /* as the manifest lists them */
    struct pack_adapters *adapters;             /* or NULL */
    PACK_VEC(int64_t) end_ids;
    int64_t context_length;
    const struct pack_preprocessing *image, *audio, *video; /* each may be NULL */
    struct pack_map unread_names; /* words in parts of the document that could not be read */
    const struct pack_geometry *geometry;
    PACK_VEC(struct pack_port_claims) claims;

    /* Of a program that no workflow states. */
    const struct pack_file *manifest; /* that it was lowered from; NULL for graphs alone */
    int64_t start_id;                 /* of a decoder that follows an encoder */
    PACK_VEC(struct pack_token_rule) token_rules;
    const struct pack_image_processor *image_processor; /* of its PACK_HOST_PIXELS step, or NULL */
    const struct pack_audio_features *audio_features;   /* of its PACK_HOST_LOG_MEL step, or NULL */
    /* The program for a request with an image, if this one leaves a vision graph out so that text
     * alone need not load it; else NULL. It may have an `obstacle`. */
    const struct pack_program *with_image;
    bool is_equivalent; /* a split decoder, beside the merged one that its loader prefers */
    struct pack_obstacle {
        enum pack_status status; /* PACK_OK unless the interpreter cannot run the program */
        const char *message;
    } obstacle;

    /* Filled by pack_program_resolve(). */
    struct pack_map input_index, output_index, component_index, cell_index, group_index;
    PACK_VEC(struct pack_value *) values;
    PACK_VEC(struct pack_step *) all_steps; /* at every depth, parents first */
    PACK_VEC(struct pack_step *) invokes, loops, branches, emits; /* the same, by kind */
    struct pack_map final_scope; /* name to value, after the last step */
    const char *undefined_name; /* the first value that is read and that nothing defines, or NULL */
};

/* Turns names into pointers and slots, and reports those that break the scope rules. A lowering
 * fills in names only, and then calls this once. */
void pack_program_resolve(struct pack_program *program, struct pack_sink *sink);

/* Fills `actual` in every binding whose component has a graph. Resolving calls it too. */
void pack_program_bind_graphs(struct pack_program *program);

/* Whether a reference to `name` that leads nowhere should be reported: true once per name, and
 * never if the name stands in a part of the document that has been reported as unreadable. */
bool pack_program_blame(const struct pack_program *program, struct pack_sink *sink,
                        const char *name);

/* The component or cell of that name. If there is none, reports it as pack_program_blame() allows,
 * with a suggestion. An absent name gives NULL in silence. */
struct pack_stage *pack_program_require_component(const struct pack_program *program,
                                                  struct pack_sink *sink, struct pack_name name);
struct pack_cell *pack_program_require_cell(const struct pack_program *program,
                                            struct pack_sink *sink, struct pack_name name);

/* The input's default, if that is one integer; else PACK_UNKNOWN. Accepts NULL. */
int64_t pack_input_integer(const struct pack_input *input);

/* Whether the component is a graph that declares no ports, and so takes them from that graph. */
bool pack_stage_infers_ports(const struct pack_stage *stage);

/* The first port that has one of the space-separated `roles`, or NULL. */
const char *pack_stage_port_with_role(const struct pack_stage *stage, const char *roles);

/* Whether the group holds the keys and values of self-attention. */
bool pack_group_is_self_attention(const struct pack_group *group);

enum pack_state_kind pack_group_state_kind(const struct pack_group *group);

/* The axis that a layout such as `bnsh` or `head_major_bnsh` gives to a letter, or PACK_UNKNOWN. */
int pack_group_axis(const struct pack_group *group, char letter);

/* The axis that holds the requests, or PACK_UNKNOWN. Accepts NULL. */
int64_t pack_contract_row_axis(const struct pack_contract *contract);

/* The value's text for `key`, or NULL. */
const char *pack_pairs_get(const struct pack_pairs *pairs, const char *key);

/* The one component that takes tokens and gives logits or owns a self-attention cache, or NULL. */
const struct pack_stage *pack_program_decoder(const struct pack_program *program);

#endif
