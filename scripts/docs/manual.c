/* The manual of the command. */
#include "base/embedded.h"
#include "doc/document.h"
#include "render/rules.h"
#include "roff.h"

static void options(const struct page *page, const struct option_spec *list)
{
    for (const struct option_spec *option = list; option && option->name; option++)
        entry(page,
              pack_format(page->arena, "--%s%s%s", option->name, option->value ? " " : "",
                          option->value ? option->value : ""),
              help_option(page->arena, option));
}

static void examples(const struct page *page, const char *call, const char *const *list)
{
    if (!list || !*list)
        return;
    section(page, "EXAMPLES");
    for (const char *const *example = list; *example; example += 2) {
        fputs(example == list ? "" : ".PP\n", page->file);
        sentence(page, example[0]);
        verbatim(page,
                 pack_format(page->arena, "%s%s%s", call, *example[1] ? " " : "", example[1]));
    }
}

void write_program_page(const struct page *page)
{
    begin(page, "", 1, PROGRAM_SUMMARY);
    section(page, "SYNOPSIS");
    prose(page, pack_format(page->arena, "`%s` COMMAND [OPTIONS]", page->program));
    section(page, "DESCRIPTION");
    prose(page, "A pack is everything that a runtime needs to serve an ONNX generative model, from "
                "its graphs to its tokenizer and adapters. As PACK, give its directory, a tar or "
                "zip archive, or its metadata file.\n\n"
                "Packs may come from strangers. They are only read: a library that one names is "
                "not loaded, and a path that leads out of one is not followed. Standard output "
                "carries results alone.");
    section(page, "COMMANDS");
    for (const struct command *const *command = all_commands; *command; command++)
        entry(page, pack_format(page->arena, "%s-%s(1)", page->program, (*command)->name),
              (*command)->summary);
    section(page, "OPTIONS");
    prose(page, "Options may come before or after operands, as `--name value` or `--name=value`. "
                "Every word after `--` is an operand.");
    options(page, common_options);
    options(page, program_options);
    section(page, "ENVIRONMENT");
    entry(page, "NO_COLOR", "unless empty, turns colour off; `--color always` overrides it");
    entry(page, "PACK_ORT_LIB",
          "the ONNX Runtime to load, unless `--ort-lib` names one: a library, a folder or a "
          "virtual environment");
    entry(page, "TMPDIR", "where the files of an archive are extracted to be run");
    section(page, "EXIT STATUS");
    for (size_t status = 0; status < PACK_COUNT_OF(exit_meanings); status++)
        entry(page, pack_format(page->arena, "%zu", status), exit_meanings[status]);
    examples(page, page->program, program_examples);
    see_also(page, "");
}

void write_command_page(const struct page *page)
{
    const struct command *command = page->command;
    const char *call = pack_format(page->arena, "%s %s", page->program, command->name);
    begin(page, command->name, 1, command->summary);
    section(page, "SYNOPSIS");
    prose(page, pack_format(page->arena, "`%s` %s%s[OPTIONS]", call, command->operands,
                            *command->operands ? " " : ""));
    section(page, "DESCRIPTION");
    prose(page, command->description);
    section(page, "OPTIONS");
    options(page, command->options);
    options(page, common_options);
    examples(page, call, command->examples);
    see_also(page, NULL);
}

void write_rules_page(const struct page *page)
{
    begin(page, "rules", 7, "what validation checks, why, and how to mend a pack");
    section(page, "DESCRIPTION");
    prose(page, "With an error, a pack is refused, breaks at some point, or computes the wrong "
                "thing. A warning is doubtful, and fails only under `--strict`. A note "
                "never fails. A finding may be milder than its rule where its context says so.\n\n"
                "A rule's id is its family and a name, and does not change between releases. "
                "`--select` and `--ignore` take either.");
    struct pack_rules rules = pack_rules_select(page->arena, NULL);
    const char *family = NULL;
    PACK_EACH (item, rules) {
        const struct pack_rule *rule = pack_rule_spell(page->arena, *item, "--");
        if (!family || !pack_rule_matches(rule, family)) {
            family = pack_rule_family(page->arena, rule);
            section(page, pack_format(page->arena, "FAMILY %s", family));
        }
        fputs(".SS ", page->file);
        put_text(page,
                 pack_format(page->arena, "%s (%s)", rule->id, pack_severity_name(rule->severity)),
                 false);
        sentence(page, rule->summary);
        prose(page, rule->reason);
        verbatim(page, rule->example);
        fputs(".PP\n", page->file);
        prose(page, rule->remedy);
    }
    see_also(page, "rules");
}

/* A section on a file, in the words of its schema. */
static void describe_schema(const struct page *page, const char *title, const char *name)
{
    const struct pack_node *schema = pack_json_parse(page->arena, name, pack_embedded(name)).root;
    const struct pack_node *keys = pack_node_get(schema, "properties");
    section(page, title);
    prose(page, pack_node_text(pack_node_get(schema, "description")));
    for (size_t i = 0; i < pack_node_map_size(keys); i++) {
        term(page, keys->keys[i]->text);
        prose(page, pack_node_text(pack_node_get(keys->items[i], "description")));
    }
}

void write_config_page(const struct page *page)
{
    begin(page, "config", 5, "the settings file and target files of validation");
    describe_schema(page, "SETTINGS", "settings.schema.json");
    verbatim(page, "strict: true\nignore: [tokenizer]\ntarget: ort=1.22");
    describe_schema(page, "TARGET FILES", "target.schema.json");
    verbatim(page,
             "{\"name\": \"edge device\", \"ort\": \"1.20\", \"domains\": [\"com.microsoft\"]}");
    see_also(page, "config");
}
