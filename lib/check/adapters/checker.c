/* What the checks of adapters share. */
#include "check/adapters/checker.h"

#include <math.h>

bool pack_lora_is_blamed(const struct pack_lora_checker *checker, const struct pack_node *node)
{
    return pack_cause_is_explained_at(checker->sink, node);
}

bool pack_lora_blame(struct pack_lora_checker *checker, const struct pack_node *node)
{
    if (!node || pack_lora_is_blamed(checker, node))
        return !node;
    pack_cause_explain_at(checker->sink, node);
    return true;
}

bool pack_lora_require_text(struct pack_lora_checker *checker, const struct pack_node *map,
                            const char *key)
{
    struct pack_name name = pack_node_name_at(map, key);
    if (!name.text || !pack_is_blank(name.text))
        return true;
    PACK_LORA_REPORT(checker, lora_blank, name.span, "`%s` is blank", key);
    return false;
}

bool pack_lora_require_positive(struct pack_lora_checker *checker, const struct pack_node *map,
                                const char *key)
{
    const struct pack_node *node = pack_node_get(map, key);
    double value = pack_node_real(node, 1);
    if (!node || node->rejected || (value > 0 && isfinite((float)value)))
        return true;
    pack_lora_blame(checker, node);
    PACK_LORA_REPORT(checker, lora_not_positive, node->span,
                     "`%s` is %s, where a finite number above 0 is expected", key, node->text);
    return false;
}

bool pack_lora_require_float(struct pack_lora_checker *checker, const struct pack_node *map,
                             const char *key)
{
    struct pack_name name = pack_node_name_at(map, key);
    if (!name.text || pack_dtype_is_float(pack_dtype_from_name(name.text)))
        return true;
    PACK_LORA_REPORT(checker, lora_dtype_not_float, name.span,
                     "`%s` is `%s`, where float32, float16 or bfloat16 is expected", key,
                     name.text);
    return false;
}

void pack_lora_require_items(struct pack_lora_checker *checker, const struct pack_node *map,
                             const char *key)
{
    const struct pack_node *node = pack_node_get(map, key), *name = pack_node_key(map, key);
    if (!map || (node ? node->rejected || node->count : map->has_rejected))
        return;
    PACK_LORA_REPORT(checker, lora_empty, (name ? name : map)->span,
                     "`%s` is %s, but needs at least one entry", key, node ? "empty" : "absent");
}

const struct pack_node *pack_lora_source(const struct pack_lora *lora,
                                         const struct pack_lora_binding *binding, const char *key)
{
    const struct pack_node *own = pack_node_get(binding->node, key);
    return own ? own : pack_node_get(lora->node, key);
}

bool pack_lora_same(double left, double right)
{
    return (float)left == (float)right;
}

bool pack_lora_is_usable(const struct pack_lora_checker *checker,
                         const struct pack_lora_binding *binding)
{
    return binding->target && binding->weight_key.text &&
           !pack_lora_is_blamed(checker, binding->node);
}
