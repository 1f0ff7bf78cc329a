/* The rule catalogue, as `explain` shows it. */
#ifndef PACK_RENDER_RULES_H
#define PACK_RENDER_RULES_H

#include "base/terminal.h"
#include "diag/rule.h"

#define PACK_EXPLAIN_SCHEMA "pack.explain/1"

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

void pack_rule_print(const struct pack_terminal *out, const struct pack_rule *rule);
void pack_rules_print(struct pack_arena *arena, const struct pack_terminal *out,
                      struct pack_rules rules);
void pack_rules_print_json(struct pack_arena *arena, FILE *out, struct pack_rules rules);

#endif
