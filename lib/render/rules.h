/* The rule catalogue, as `explain` shows it. */
#ifndef PACK_RENDER_RULES_H
#define PACK_RENDER_RULES_H

#include "diag/rule.h"
#include "render/rendering.h"

struct pack_rules {
    const struct pack_rule **items;
    size_t count, capacity;
};

/* The rules that an id or a family covers, by id; all of them for NULL. */
struct pack_rules pack_rules_select(struct pack_arena *arena, const char *selector);

/* Fails, with the nearest id or family if there is one, unless the selector covers some rule. */
enum pack_status pack_rules_check_selector(struct pack_arena *arena, const char *selector,
                                           struct pack_error *error) PACK_MUST_USE;

/* A copy whose text names options as pack_spell_options() does. */
const struct pack_rule *pack_rule_spell(struct pack_arena *arena, const struct pack_rule *rule,
                                        const char *option_prefix);

const char *pack_rule_family(struct pack_arena *arena, const struct pack_rule *rule);
enum pack_style pack_severity_style(enum pack_severity severity);

/* One rule is shown in full, and several as a table. */
extern const struct pack_answer_format pack_rules_formats[];

#endif
