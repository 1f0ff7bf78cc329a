#include "render/rules.h"

#include <string.h>

#include "base/option.h"
#include "base/suggest.h"
#include "base/table.h"
#include "render/json.h"

static int compare_ids(const void *left, const void *right)
{
    return strcmp((*(const struct pack_rule *const *)left)->id,
                  (*(const struct pack_rule *const *)right)->id);
}

struct pack_rules pack_rules_select(struct pack_arena *arena, const char *selector)
{
    struct pack_rules rules = {0};
    for (size_t i = 0; i < pack_rule_count(); i++) {
        if (!selector || pack_rule_matches(pack_rule_at(i), selector))
            PACK_APPEND(arena, rules, pack_rule_at(i));
    }
    PACK_SORT(rules, compare_ids);
    return rules;
}

const struct pack_rule *pack_rule_spell(struct pack_arena *arena, const struct pack_rule *rule,
                                        const char *option_prefix)
{
    struct pack_rule *copy = PACK_NEW(arena, struct pack_rule);
    *copy = *rule;
    const char **texts[] = {&copy->summary, &copy->reason, &copy->example, &copy->remedy};
    for (size_t i = 0; i < PACK_COUNT_OF(texts); i++)
        *texts[i] = pack_spell_options(arena, *texts[i], option_prefix);
    return copy;
}

const char *pack_rule_family(struct pack_arena *arena, const struct pack_rule *rule)
{
    return pack_strndup(arena, rule->id, strcspn(rule->id, "-"));
}

enum pack_status pack_rules_check_selector(struct pack_arena *arena, const char *selector,
                                           struct pack_error *error)
{
    if (pack_rules_select(arena, selector).count)
        return PACK_OK;
    struct pack_suggestion nearest = {.wanted = selector};
    const char *containing = NULL;
    for (size_t i = 0; i < pack_rule_count(); i++) {
        const struct pack_rule *rule = pack_rule_at(i);
        pack_suggest_offer(&nearest, rule->id);
        pack_suggest_offer(&nearest, pack_rule_family(arena, rule));
        if (!containing && *selector && strstr(rule->id, selector))
            containing = rule->id;
    }
    if (!nearest.best && !containing)
        return pack_fail(error, PACK_FAILED, "unknown rule `%s`; `explain` lists them", selector);
    return pack_fail(error, PACK_FAILED, "unknown rule `%s`; did you mean `%s`?", selector,
                     nearest.best ? nearest.best : containing);
}

enum pack_style pack_severity_style(enum pack_severity severity)
{
    return severity == PACK_ERROR     ? PACK_STYLE_ERROR
           : severity == PACK_WARNING ? PACK_STYLE_WARNING
                                      : PACK_STYLE_NOTE;
}

void pack_rule_print(const struct pack_terminal *out, const struct pack_rule *rule)
{
    pack_print(out, pack_severity_style(rule->severity), "%s[%s]",
               pack_severity_name(rule->severity), rule->id);
    pack_print(out, PACK_STYLE_BOLD, ": %s", rule->summary);
    fputs("\n\n", out->file);
    pack_print_wrapped(out, 0, rule->reason);
    pack_print(out, PACK_STYLE_BOLD, "\nExample:");
    for (const char *line = rule->example; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        fprintf(out->file, "\n%s%.*s", length ? "    " : "", length, line);
        line += length;
    }
    pack_print(out, PACK_STYLE_BOLD, "\n\nRemedy:");
    fputc('\n', out->file);
    pack_print_wrapped(out, 4, rule->remedy);
}

void pack_rules_print(struct pack_arena *arena, const struct pack_terminal *out,
                      struct pack_rules rules)
{
    struct pack_table table = {.arena = arena};
    const char *family = NULL;
    PACK_EACH (item, rules) {
        const struct pack_rule *rule = *item;
        if (family && !pack_rule_matches(rule, family)) {
            pack_table_row(&table);
            pack_table_cell(&table, PACK_STYLE_PLAIN, "%s", "");
        }
        family = pack_rule_family(arena, rule);
        pack_table_row(&table);
        pack_table_cell(&table, PACK_STYLE_BOLD, "%s", rule->id);
        pack_table_cell(&table, pack_severity_style(rule->severity), "%s",
                        pack_severity_name(rule->severity));
        pack_table_cell(&table, PACK_STYLE_PLAIN, "%s", rule->summary);
    }
    pack_table_print(&table, out);
}

void pack_rules_print_json(struct pack_arena *arena, FILE *out, struct pack_rules rules)
{
    json_t *root = pack_json_own(arena, json_object());
    pack_json_set_text(arena, root, "schema", PACK_EXPLAIN_SCHEMA);
    json_t *list = pack_json_set(arena, root, "rules", json_array());
    PACK_EACH (item, rules) {
        const struct pack_rule *rule = *item;
        json_t *object = pack_json_append(arena, list, json_object());
        pack_json_set_text(arena, object, "id", rule->id);
        pack_json_set_text(arena, object, "family", pack_rule_family(arena, rule));
        pack_json_set_text(arena, object, "severity", pack_severity_name(rule->severity));
        pack_json_set_text(arena, object, "summary", rule->summary);
        pack_json_set_text(arena, object, "reason", rule->reason);
        pack_json_set_text(arena, object, "example", rule->example);
        pack_json_set_text(arena, object, "remedy", rule->remedy);
    }
    pack_json_print(arena, out, root);
}
