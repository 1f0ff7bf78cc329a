/* The table, the JSON and the notes of `pack components`. */
#include "render/components.h"

#include "base/map.h"
#include "base/number.h"
#include "base/table.h"
#include "render/json.h"

static bool is_stray(const struct pack_component *component)
{
    return pack_streq(component->status, "not-a-component");
}

static struct pack_strings strings_of(const char *const *texts)
{
    struct pack_strings strings = {.items = (const char **)texts};
    while (texts[strings.count])
        strings.count++;
    return strings;
}

static const char *joined(struct pack_arena *arena, const char *const *texts, const char *between)
{
    struct pack_buffer buffer = {.arena = arena};
    for (size_t i = 0; texts[i]; i++)
        pack_buffer_printf(&buffer, "%s%s", i ? between : "", texts[i]);
    return pack_buffer_text(&buffer);
}

static void add_remarks(struct pack_table *table, const struct pack_component *component)
{
    struct pack_arena *arena = table->arena;
    const char *remarks[5] = {0};
    size_t count = 0;
    bool complete = pack_streq(component->status, "complete");
    if (!complete)
        remarks[count++] = is_stray(component) ? "not a component" : "incomplete";
    if (component->variant_group)
        remarks[count++] = "variant";
    if (component->provider)
        remarks[count++] = pack_format(arena, "provider %s", component->provider);
    if (component->needs[0])
        remarks[count++] = pack_format(arena, "needs %s", joined(arena, component->needs, ", "));
    enum pack_style style = component->variant_group ? PACK_STYLE_WARNING : PACK_STYLE_PLAIN;
    pack_table_cell(table, complete ? style : PACK_STYLE_ERROR, "%s", joined(arena, remarks, "; "));
}

static void add_row(struct pack_table *table, const struct pack_component *component)
{
    struct pack_arena *arena = table->arena;
    pack_table_row(table);
    pack_table_cell(table, PACK_STYLE_BOLD, "%s", component->name);
    pack_table_cell(table, PACK_STYLE_PLAIN, "%s", component->role);
    pack_table_cell(table, PACK_STYLE_PLAIN, "%s",
                    component->forms[0] ? joined(arena, component->forms, "+") : component->form);
    pack_table_cell(table, PACK_STYLE_PLAIN, "%zu", strings_of(component->files).count);
    pack_table_cell(table, PACK_STYLE_PLAIN, "%s", pack_format_size(arena, component->bytes));
    pack_table_cell(table, PACK_STYLE_DIM, "%s", component->path);
    add_remarks(table, component);
}

static void add_headings(struct pack_table *table)
{
    static const char *const headings[] = {"NAME", "ROLE", "FORM", "FILES", "SIZE", "PATH"};
    pack_table_row(table);
    for (size_t i = 0; i < PACK_COUNT_OF(headings); i++)
        pack_table_cell(table, PACK_STYLE_DIM, "%s", headings[i]);
}

void pack_components_print(struct pack_arena *arena, const struct pack_terminal *out,
                           const struct pack_component_records *list)
{
    struct pack_table table = {.arena = arena, .align = "lllrr"};
    add_headings(&table);
    size_t count = 0;
    uint64_t total = 0;
    bool supported = false;
    PACK_EACH (component, *list) {
        if (list->all || !is_stray(component))
            add_row(&table, component);
        if (is_stray(component))
            continue;
        count++;
        supported = supported || component->total_bytes > component->bytes;
        if (!pack_add_fits(total, component->total_bytes - component->shared_bytes, &total))
            total = UINT64_MAX;
    }
    pack_table_print(&table, out);
    pack_print(out, PACK_STYLE_PLAIN, "\n%zu component%s, %s%s\n", count, pack_plural(count),
               pack_format_size(arena, total), supported ? " with support files" : "");
    PACK_EACH (component, *list) {
        if (component->reason && !is_stray(component))
            pack_print(out, PACK_STYLE_PLAIN, "%s: %s\n", pack_inert(arena, component->name),
                       pack_inert(arena, component->reason));
    }
}

static void set_texts(struct pack_arena *arena, json_t *object, const char *key,
                      const char *const *texts)
{
    struct pack_strings strings = strings_of(texts);
    pack_json_set_strings(arena, object, key, &strings);
}

void pack_components_print_json(struct pack_arena *arena, FILE *out,
                                const struct pack_component_records *list)
{
    json_t *array = pack_json_own(arena, json_array());
    PACK_EACH (component, *list) {
        if (is_stray(component) && !list->all)
            continue;
        json_t *object = pack_json_append(arena, array, json_object());
        pack_json_set_text(arena, object, "name", component->name);
        pack_json_set_text(arena, object, "dir", component->dir);
        pack_json_set_text(arena, object, "form", component->form);
        set_texts(arena, object, "files", component->files);
        pack_json_set_count(arena, object, "bytes", component->bytes);
        pack_json_set_text(arena, object, "schema", PACK_COMPONENTS_SCHEMA);
        pack_json_set_text(arena, object, "path", component->path);
        pack_json_set_text(arena, object, "role", component->role);
        pack_json_set_text(arena, object, "found_by", component->found_by);
        set_texts(arena, object, "forms", component->forms);
        set_texts(arena, object, "support_files", component->support_files);
        set_texts(arena, object, "missing_files", component->missing_files);
        pack_json_set_count(arena, object, "total_bytes", component->total_bytes);
        pack_json_set_count(arena, object, "shared_bytes", component->shared_bytes);
        pack_json_set_text(arena, object, "status", component->status);
        pack_json_set_text(arena, object, "reason", component->reason);
        pack_json_set_text(arena, object, "variant_group", component->variant_group);
        set_texts(arena, object, "needs", component->needs);
        pack_json_set_text(arena, object, "provider", component->provider);
    }
    pack_json_print(arena, out, array);
}

static void print_note(struct pack_arena *arena, const struct pack_terminal *err, const char *text)
{
    pack_print(err, PACK_STYLE_NOTE, "note:");
    pack_print(err, PACK_STYLE_PLAIN, " %s\n", pack_inert(arena, text));
}

void pack_components_print_notes(struct pack_arena *arena, const struct pack_terminal *err,
                                 const struct pack_component_records *list)
{
    struct pack_strings groups = {0};
    struct pack_map members = {0};
    PACK_EACH (component, *list) {
        const char *group = component->variant_group;
        if (!group)
            continue;
        if (!pack_map_get(&members, group)) {
            pack_map_put(arena, &members, group, PACK_NEW(arena, struct pack_strings));
            PACK_APPEND(arena, groups, group);
        }
        struct pack_strings *names = pack_map_get(&members, group);
        PACK_APPEND(arena, *names, component->name);
    }
    PACK_EACH (group, groups)
        print_note(arena, err,
                   pack_format(arena, "variants of `%s`, to be chosen explicitly: %s", *group,
                               pack_quote_list(arena, pack_map_get(&members, *group), 8)));
    PACK_EACH (component, *list) {
        const char *place = pack_streq(component->path, ".") ? component->name : component->path;
        if (is_stray(component))
            print_note(arena, err,
                       pack_format(arena, "`%s` is not a component: %s", place, component->reason));
    }
}
