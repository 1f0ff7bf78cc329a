#include "runtime/ort.h"

#include <string.h>
#include <strings.h>

#include "base/vec.h"

struct release {
    int32_t number;
    uint8_t max_ir_version;
};

struct opset_limit {
    struct pack_lifetime lifetime;
    uint8_t domain, max_opset;
};

struct kernel {
    struct pack_lifetime lifetime;
    uint8_t provider;
    uint16_t types[PACK_OPERATOR_CONSTRAINTS]; /* 0: whatever the signature allows */
};

#include "runtime/ort_facts.def"

#define ROW(table, rows, index) ((index) < (rows).count ? &(table)[(rows).first + (index)] : NULL)

int32_t pack_ort_oldest(void)
{
    return releases[0].number;
}

int32_t pack_ort_oldest_with_operators(void)
{
    return OLDEST_WITH_OPERATORS;
}

int32_t pack_ort_newest(void)
{
    return releases[PACK_COUNT_OF(releases) - 1].number;
}

int32_t pack_ort_release_at(size_t index)
{
    return index < PACK_COUNT_OF(releases) ? releases[index].number : 0;
}

int64_t pack_ort_max_ir_version(int32_t release)
{
    size_t index = PACK_COUNT_OF(releases) - 1;
    while (index && releases[index].number > release)
        index--;
    return releases[index].max_ir_version;
}

int64_t pack_ort_max_opset(const char *domain, int32_t release)
{
    for (size_t i = 0; i < PACK_COUNT_OF(opset_limits); i++) {
        const struct opset_limit *limit = &opset_limits[i];
        if (pack_lifetime_has(limit->lifetime, release) &&
            strcmp(domains[limit->domain].name, domain) == 0)
            return limit->max_opset;
    }
    return 0;
}

const struct pack_domain *pack_ort_domain_at(size_t index)
{
    return index < PACK_COUNT_OF(domains) ? &domains[index] : NULL;
}

const struct pack_operator *pack_operator_at(size_t index)
{
    return index < PACK_COUNT_OF(operators) ? &operators[index] : NULL;
}

const struct pack_operator *pack_operator_find(const char *domain, const char *name)
{
    size_t low = 0, high = PACK_COUNT_OF(operators);
    while (low < high) {
        size_t middle = (low + high) / 2;
        const struct pack_operator *op = &operators[middle];
        int order = strcmp(name, op->name);
        if (!order)
            order = strcmp(domain, domains[op->domain].name);
        if (!order)
            return op;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

const struct pack_signature *pack_operator_form(const struct pack_operator *op, size_t index)
{
    return ROW(signatures, op->signatures, index);
}

const struct pack_signature *pack_operator_signature(const struct pack_operator *op, int64_t opset,
                                                     int32_t release)
{
    for (size_t i = op ? op->signatures.count : 0; i--;) {
        const struct pack_signature *form = &signatures[op->signatures.first + i];
        if (form->since <= opset && pack_lifetime_has(form->lifetime, release))
            return form;
    }
    return NULL;
}

static const struct pack_formal_operand *operand_at(struct pack_rows rows, size_t position)
{
    if (position < rows.count || !rows.count)
        return ROW(operands, rows, position);
    const struct pack_formal_operand *last = &operands[rows.first + rows.count - 1];
    return last->use >= PACK_OPERAND_VARIADIC ? last : NULL;
}

const struct pack_formal_operand *pack_signature_input(const struct pack_signature *signature,
                                                       size_t position)
{
    return operand_at(signature->inputs, position);
}

const struct pack_formal_operand *pack_signature_output(const struct pack_signature *signature,
                                                        size_t position)
{
    return operand_at(signature->outputs, position);
}

const struct pack_constraint *pack_signature_constraint(const struct pack_signature *signature,
                                                        size_t index)
{
    return ROW(constraints, signature->constraints, index);
}

const struct pack_formal_attribute *
pack_signature_attribute_at(const struct pack_signature *signature, size_t index)
{
    return ROW(attributes, signature->attributes, index);
}

const struct pack_formal_attribute *pack_signature_attribute(const struct pack_signature *signature,
                                                             const char *name)
{
    const struct pack_formal_attribute *attribute;
    for (size_t i = 0; (attribute = pack_signature_attribute_at(signature, i)); i++) {
        if (strcmp(attribute->name, name) == 0)
            break;
    }
    return attribute;
}

const struct pack_type_set *pack_constraint_types(const struct pack_constraint *constraint)
{
    return &type_sets[constraint->types];
}

bool pack_type_set_has(const struct pack_type_set *set, struct pack_value_type type)
{
    if (type.kind == PACK_KIND_OTHER)
        return set->dtypes[type.kind];
    return type.dtype == PACK_DTYPE_UNKNOWN || (set->dtypes[type.kind] >> type.dtype & 1);
}

enum pack_provider pack_provider_from_name(const char *name)
{
    if (strcasecmp(name, "cpu") == 0 || strcasecmp(name, "CPUExecutionProvider") == 0)
        return PACK_PROVIDER_CPU;
    if (strcasecmp(name, "cuda") == 0 || strcasecmp(name, "CUDAExecutionProvider") == 0)
        return PACK_PROVIDER_CUDA;
    return PACK_PROVIDER_OTHER;
}

bool pack_kernels_are_known(enum pack_provider provider, int32_t release)
{
    int32_t series = pack_release_series(release), newest = pack_release_series(pack_ort_newest());
    if (provider == PACK_PROVIDER_CUDA)
        return series == newest;
    return provider == PACK_PROVIDER_CPU && series >= OLDEST_WITH_OPERATORS && series <= newest;
}

/* CUDA's kernels are listed for the newest release alone, and stand for those of any. */
static bool is_offered(const struct kernel *kernel, enum pack_provider provider, int32_t release)
{
    return kernel->provider == provider &&
           (provider == PACK_PROVIDER_CUDA || pack_lifetime_has(kernel->lifetime, release));
}

static bool takes(const struct kernel *kernel, size_t count, const struct pack_value_type *bound)
{
    for (size_t i = 0; i < count; i++) {
        if (kernel->types[i] && !pack_type_set_has(&type_sets[kernel->types[i]], bound[i]))
            return false;
    }
    return true;
}

bool pack_kernel_exists(const struct pack_signature *signature, enum pack_provider provider,
                        int32_t release, const struct pack_value_type *bound)
{
    const struct kernel *kernel;
    for (size_t i = 0; (kernel = ROW(kernels, signature->kernels, i)); i++) {
        if (is_offered(kernel, provider, release) &&
            takes(kernel, signature->constraints.count, bound))
            return true;
    }
    return false;
}

struct pack_type_set pack_kernel_types(const struct pack_signature *signature,
                                       enum pack_provider provider, int32_t release,
                                       size_t constraint)
{
    uint16_t allowed = constraints[signature->constraints.first + constraint].types;
    struct pack_type_set all = {0};
    const struct kernel *kernel;
    for (size_t i = 0; (kernel = ROW(kernels, signature->kernels, i)); i++) {
        if (!is_offered(kernel, provider, release))
            continue;
        uint16_t own = kernel->types[constraint] ? kernel->types[constraint] : allowed;
        for (size_t kind = 0; kind < PACK_KIND_COUNT; kind++)
            all.dtypes[kind] |= type_sets[own].dtypes[kind] & type_sets[allowed].dtypes[kind];
    }
    return all;
}
