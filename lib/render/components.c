/* The table, the JSON and the notes of `pack components`. */
#include "render/components.h"

#include "base/map.h"
#include "base/number.h"
#include "base/table.h"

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

static void write_text(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_component_records *list = content;
    struct pack_arena *arena = rendering->arena;
    const struct pack_terminal *out = rendering->out;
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

static void write_texts(struct pack_json *json, const char *key, const char *const *texts)
{
    struct pack_strings strings = strings_of(texts);
    pack_write_texts(json, key, &strings);
}

static void write_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_component_records *list = content;
    struct pack_json *json = &(struct pack_json){.out = rendering->out->file};
    pack_write_array(json, NULL);
    PACK_EACH (component, *list) {
        if (is_stray(component) && !list->all)
            continue;
        pack_write_object(json, NULL);
        pack_write_text(json, "name", component->name);
        pack_write_text(json, "dir", component->dir);
        pack_write_text(json, "form", component->form);
        write_texts(json, "files", component->files);
        pack_write_count(json, "bytes", component->bytes);
        pack_write_text(json, "schema", "pack.components/1");
        pack_write_text(json, "path", component->path);
        pack_write_text(json, "role", component->role);
        pack_write_text(json, "found_by", component->found_by);
        write_texts(json, "forms", component->forms);
        write_texts(json, "support_files", component->support_files);
        write_texts(json, "missing_files", component->missing_files);
        pack_write_count(json, "total_bytes", component->total_bytes);
        pack_write_count(json, "shared_bytes", component->shared_bytes);
        pack_write_text(json, "status", component->status);
        pack_write_text(json, "reason", component->reason);
        pack_write_text(json, "variant_group", component->variant_group);
        write_texts(json, "needs", component->needs);
        pack_write_text(json, "provider", component->provider);
        pack_write_end(json);
    }
    pack_write_end(json);
}

static void print_note(const struct pack_rendering *rendering, const char *text)
{
    pack_print(rendering->out, PACK_STYLE_NOTE, "note:");
    fprintf(rendering->out->file, " %s\n", pack_inert(rendering->arena, text));
}

/* What a reader of either must not miss: variants to choose among, and what is not a component. */
static void write_remarks(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_component_records *list = content;
    struct pack_arena *arena = rendering->arena;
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
        print_note(rendering,
                   pack_format(arena, "variants of `%s`, to be chosen explicitly: %s", *group,
                               pack_quote_list(arena, pack_map_get(&members, *group), 8)));
    PACK_EACH (component, *list) {
        const char *place = pack_streq(component->path, ".") ? component->name : component->path;
        if (is_stray(component))
            print_note(rendering,
                       pack_format(arena, "`%s` is not a component: %s", place, component->reason));
    }
}

const struct pack_answer_format pack_components_formats[] = {
    {"text", write_text},
    {"json", write_json},
    {"remarks", write_remarks},
    {0},
};
