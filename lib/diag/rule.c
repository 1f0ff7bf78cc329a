#include "diag/rule.h"

#include <string.h>

#include "base/option.h"

#undef PACK_RULE
#define PACK_RULE(symbol, ...) const struct pack_rule pack_rule_##symbol = {__VA_ARGS__};
#include "rules.gen.def" /* includes every file of diag/rules/ */

#undef PACK_RULE
#define PACK_RULE(symbol, ...) &pack_rule_##symbol,
static const struct pack_rule *const rules[] = {
#include "rules.gen.def" /* NOLINT(readability-duplicate-include) */
};

size_t pack_rule_count(void)
{
    return PACK_COUNT_OF(rules);
}

const struct pack_rule *pack_rule_at(size_t index)
{
    return rules[index];
}

const struct pack_rule *pack_rule_find(const char *id)
{
    for (size_t i = 0; i < PACK_COUNT_OF(rules); i++) {
        if (pack_streq(rules[i]->id, id))
            return rules[i];
    }
    return NULL;
}

bool pack_rule_matches(const struct pack_rule *rule, const char *selector)
{
    size_t length = strlen(selector);
    if (length == 0 || !pack_starts_with(rule->id, selector))
        return false;
    return rule->id[length] == '\0' || rule->id[length] == '-' || selector[length - 1] == '-';
}

const char *pack_severity_name(enum pack_severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}
