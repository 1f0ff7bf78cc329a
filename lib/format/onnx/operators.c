/* The operators of the default domain, with those that ONNX Runtime adds to it. */
#include "format/onnx/operators.h"

#include <stdlib.h>
#include <string.h>

/* By name in byte order, and then by opset. */
static const struct pack_operator operators[] = {
#define MANY SIZE_MAX
#include "format/onnx/operators.def"
#undef MANY
};

const struct pack_operator *pack_operator_at(size_t index)
{
    return index < PACK_COUNT_OF(operators) ? &operators[index] : NULL;
}

static int compare_name(const void *name, const void *item)
{
    return strcmp(name, ((const struct pack_operator *)item)->name);
}

const struct pack_operator *pack_operator_find(const char *name, int64_t opset)
{
    const struct pack_operator *last = &operators[PACK_COUNT_OF(operators) - 1];
    const struct pack_operator *form =
        bsearch(name, operators, PACK_COUNT_OF(operators), sizeof *operators, compare_name);
    if (!form)
        return NULL;
    while (form > operators && form->first_opset > opset && compare_name(name, form - 1) == 0)
        form--;
    while (form < last && form[1].first_opset <= opset && compare_name(name, form + 1) == 0)
        form++;
    return form;
}
