#include "render/rules.h"

#include <string.h>

#include "base/suggest.h"
#include "base/table.h"
#include "config.h"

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

static void print_rule(const struct pack_terminal *out, const struct pack_rule *rule)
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

static void write_text(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_rules *rules = content;
    struct pack_arena *arena = rendering->arena;
    if (rules->count == 1) {
        print_rule(rendering->out, rules->items[0]);
        return;
    }
    struct pack_table table = {.arena = arena};
    const char *family = NULL;
    PACK_EACH (item, *rules) {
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
    pack_table_print(&table, rendering->out);
    pack_print(rendering->out, PACK_STYLE_DIM,
               "\n%zu rules. `" PACK_PROGRAM_NAME " explain RULE` shows one in full.\n",
               rules->count);
}

static void write_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_rules *rules = content;
    struct pack_json *json = pack_render_document(rendering, "pack.explain/1");
    pack_write_array(json, "rules");
    PACK_EACH (item, *rules) {
        const struct pack_rule *rule = *item;
        pack_write_object(json, NULL);
        pack_write_text(json, "id", rule->id);
        pack_write_text(json, "family", pack_rule_family(rendering->arena, rule));
        pack_write_text(json, "severity", pack_severity_name(rule->severity));
        pack_write_text(json, "summary", rule->summary);
        pack_write_text(json, "reason", rule->reason);
        pack_write_text(json, "example", rule->example);
        pack_write_text(json, "remedy", rule->remedy);
        pack_write_end(json);
    }
    pack_write_end(json);
    pack_write_end(json);
}

const struct pack_answer_format pack_rules_formats[] = {
    {"text", write_text},
    {"json", write_json},
    {0},
};
