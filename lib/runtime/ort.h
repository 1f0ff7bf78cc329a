/* What each release of ONNX Runtime accepts: IR versions, opsets, operators and kernels. The
 * answers come from constant tables that `make facts` generates, so pointers stay valid and lookups
 * allocate nothing. A release older or later than the tables is answered as the nearest in them. */
#ifndef PACK_RUNTIME_ORT_H
#define PACK_RUNTIME_ORT_H

#include <stddef.h>

#include "base/type.h"
#include "runtime/release.h"

enum {
    PACK_OPERATOR_CONSTRAINTS = 8, /* the most that a signature has */
    PACK_UNBOUNDED = UINT16_MAX,   /* as the most operands */
};

enum pack_provider {
    PACK_PROVIDER_NONE,
    PACK_PROVIDER_CPU,
    PACK_PROVIDER_CUDA,
    PACK_PROVIDER_OTHER, /* one whose kernels are not known */
};

enum pack_type_kind {
    PACK_KIND_TENSOR,
    PACK_KIND_SEQUENCE, /* of tensors */
    PACK_KIND_OPTIONAL_TENSOR,
    PACK_KIND_OPTIONAL_SEQUENCE,
    PACK_KIND_OTHER, /* maps, sequences of maps and sparse tensors, which are not told apart */
    PACK_KIND_COUNT
};

/* For each kind, bit N stands for the element type that ONNX numbers N. */
struct pack_type_set {
    uint64_t dtypes[PACK_KIND_COUNT];
};

/* The type of a value, without its shape. An unknown element type is in every set. */
struct pack_value_type {
    enum pack_type_kind kind;
    enum pack_dtype dtype;
};

/* A type variable such as `T`. An operand of a fixed type has one that allows only that type. */
struct pack_constraint {
    char name[22];
    uint16_t types; /* for pack_constraint_types() */
};

enum pack_operand_use {
    PACK_OPERAND_REQUIRED,
    PACK_OPERAND_OPTIONAL,
    PACK_OPERAND_VARIADIC,       /* the last one, repeated with one type */
    PACK_OPERAND_VARIADIC_MIXED, /* repeated with any of the constraint's types, binding none */
};

struct pack_formal_operand {
    char name[38];
    uint8_t use;        /* enum pack_operand_use */
    uint8_t constraint; /* its position among the signature's constraints */
};

struct pack_formal_attribute {
    char name[38];
    uint8_t type; /* numbered as in ONNX's AttributeProto */
    bool is_required;
};

/* Rows of one of the tables. */
struct pack_rows {
    uint16_t first, count;
};

struct pack_arity {
    uint16_t least, most;
};

/* One form of an operator. It holds from the opset `since` up to that of the next form. */
struct pack_signature {
    struct pack_lifetime lifetime;
    uint16_t since;
    bool is_withdrawn;        /* from this opset on, the operator is refused */
    bool has_function;        /* without a kernel, the node runs as a body of other operators */
    bool takes_any_attribute; /* those that it does not list are ignored */
    struct pack_arity input_arity, output_arity;
    struct pack_rows inputs, outputs, constraints, attributes, kernels;
};

struct pack_operator {
    char name[44];
    uint8_t domain; /* for pack_ort_domain_at() */
    struct pack_rows signatures;
};

struct pack_domain {
    char name[32]; /* "" for the default one */
};

/* The oldest release whose limits are known, the oldest whose operators are, and the newest. */
int32_t pack_ort_oldest(void);
int32_t pack_ort_oldest_with_operators(void);
int32_t pack_ort_newest(void);

/* Each known release in order, and then 0. */
int32_t pack_ort_release_at(size_t index);

int64_t pack_ort_max_ir_version(int32_t release);

/* 0 if the release has no such domain. */
int64_t pack_ort_max_opset(const char *domain, int32_t release);

/* Each domain and operator that some release has, and then NULL. */
const struct pack_domain *pack_ort_domain_at(size_t index);
const struct pack_operator *pack_operator_at(size_t index);

/* NULL if no release has it. */
const struct pack_operator *pack_operator_find(const char *domain, const char *name);

/* Each form of an operator in any release, by rising opset, and then NULL. */
const struct pack_signature *pack_operator_form(const struct pack_operator *op, size_t index);

/* The form that a release gives an operator, which may be NULL, in an opset; NULL if it has none.
 */
const struct pack_signature *pack_operator_signature(const struct pack_operator *op, int64_t opset,
                                                     int32_t release);

/* The formal operand at a node's position, a variadic one repeating; NULL past the last. */
const struct pack_formal_operand *pack_signature_input(const struct pack_signature *signature,
                                                       size_t position);
const struct pack_formal_operand *pack_signature_output(const struct pack_signature *signature,
                                                        size_t position);

/* NULL past the last. */
const struct pack_constraint *pack_signature_constraint(const struct pack_signature *signature,
                                                        size_t index);
const struct pack_formal_attribute *
pack_signature_attribute_at(const struct pack_signature *signature, size_t index);

/* NULL if the signature lists none of that name. */
const struct pack_formal_attribute *pack_signature_attribute(const struct pack_signature *signature,
                                                             const char *name);

const struct pack_type_set *pack_constraint_types(const struct pack_constraint *constraint);
bool pack_type_set_has(const struct pack_type_set *set, struct pack_value_type type);

/* Takes `cuda`, `CUDAExecutionProvider` and the like, in any letter case. */
enum pack_provider pack_provider_from_name(const char *name);

/* Whether the tables list the provider's kernels for this release's series. */
bool pack_kernels_are_known(enum pack_provider provider, int32_t release);

/* Whether a kernel takes the types that are `bound` to the signature's constraints, by position.
 * Leave those of absent operands unknown. A node without a kernel may still run: as a function, in
 * float32 between casts, or on the CPU. */
bool pack_kernel_exists(const struct pack_signature *signature, enum pack_provider provider,
                        int32_t release, const struct pack_value_type *bound);

/* All the types that the provider's kernels take for one constraint; empty if it has no kernel. */
struct pack_type_set pack_kernel_types(const struct pack_signature *signature,
                                       enum pack_provider provider, int32_t release,
                                       size_t constraint);

#endif
