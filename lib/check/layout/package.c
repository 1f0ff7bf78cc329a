/* The manifest of an ORT model package. Its variants' own files are checked as any others are. */
#include <string.h>

#include "base/path.h"
#include "check/layout/layout.h"
#include "check/visit.h"
#include "diag/rules/ortpackage.def"
#include "doc/document.h"
#include "doc/schema.h"
#include "format/package/manifest.h"

struct package {
    struct pack_check *check;
    struct pack_file *manifest;
    const struct pack_schema *component_schema;
    bool portable;
    bool has_own_executor; /* some variant has settings for onnx-genai, which takes any mixture */
    size_t genai_variants;
    struct pack_map choices; /* of the component in hand: provider and compatibility */
    PACK_VEC(const struct pack_node *) without_config, repeated; /* keys of variants */
};

static const struct pack_node *check_structure(struct pack_check *check,
                                               const struct pack_schema *schema,
                                               const struct pack_node *root)
{
    static const struct pack_schema_options options = {
        .rule = &pack_rule_ortpackage_invalid,
        .ignored_key = &pack_rule_ortpackage_unknown_key,
    };
    return pack_schema_check(check->sink, schema, root, &options);
}

/* NULL when the path is not to be followed, which has then been reported or listed. */
static struct pack_file *locate(struct package *package, struct pack_file *directory,
                                struct pack_name path)
{
    struct pack_check *check = package->check;
    if (!path.text)
        return NULL;
    if (package->portable && pack_path_is_indirect(path.text)) {
        pack_report(check->sink, &pack_rule_ortpackage_not_portable, path.span,
                    "`%s` is absolute or has a `..`, which the `portable` layout forbids",
                    path.text);
        return NULL;
    }
    if (check->options->metadata_only)
        return NULL;
    struct pack_file *asset = pack_package_asset(package->manifest, path.text);
    struct pack_file *file = asset ? asset : pack_file_find(directory, path.text);
    if (package->portable || file->kind != PACK_FILE_OUTSIDE)
        return file;
    pack_not_checked(check->sink, path.text, "it is outside the package");
    return NULL;
}

/* NULL unless the path leads to a directory. */
static struct pack_file *locate_folder(struct package *package, struct pack_file *directory,
                                       struct pack_name path, const char *what)
{
    struct pack_file *folder = locate(package, directory, path);
    if (!folder || folder->kind == PACK_FILE_DIRECTORY)
        return folder;
    if (pack_require_file(package->check, folder, path.span, what))
        pack_report(package->check->sink, &pack_rule_ortpackage_invalid, path.span,
                    "`%s`, %s, is a file", folder->path, what);
    return NULL;
}

static void check_executors(struct package *package, struct pack_file *folder,
                            const struct pack_node *executors)
{
    struct pack_check *check = package->check;
    PACK_EACH_ENTRY (key, info, executors) {
        struct pack_file *file = locate(package, folder, pack_node_name(info));
        if (file)
            info = pack_require_document(check, file, info->span, "the settings of a variant",
                                         &pack_rule_ortpackage_invalid);
        struct pack_name model = pack_node_name_at(info, "model_file");
        const struct pack_node *data =
            pack_node_get(pack_node_get(info, "session_options"), PACK_DATA_FOLDER_OPTION);
        if (data &&
            !locate_folder(package, folder, pack_node_name(data), "the folder of external data"))
            continue;
        struct pack_file *graph = locate(package, folder, model);
        if (graph && pack_file_has_suffix(graph, ".onnx"))
            pack_require_graph(check, graph, model.span, "the graph of a variant");
        else if (graph)
            pack_require_file(check, graph, model.span, "the model of a variant");
    }
}

static void check_variant(struct package *package, struct pack_file *home,
                          const struct pack_node *key, const struct pack_node *variant)
{
    struct pack_check *check = package->check;
    struct pack_name provider = pack_node_name_at(variant, "ep");
    if (provider.text && !pack_ends_with(provider.text, "ExecutionProvider"))
        pack_report(check->sink, &pack_rule_ortpackage_provider, provider.span,
                    "variant `%s` names the provider `%s`; expected a full name that ends in "
                    "`ExecutionProvider`",
                    key->text, provider.text);
    const char *compatibility = pack_node_text_at(variant, "compatibility_string");
    if (provider.text && !pack_map_add(check->arena, &package->choices,
                                       pack_format(check->arena, "%s %s", provider.text,
                                                   compatibility ? compatibility : "")))
        PACK_APPEND(check->arena, package->repeated, key);
    pack_count_checked(check->sink, "package_variants", 1);

    const struct pack_node *stated = pack_node_get(variant, "variant_directory");
    const char *what = pack_format(check->arena, "the folder of variant `%s`", key->text);
    const struct pack_node *executors = pack_node_get(variant, "executor_info");
    const char *model = pack_node_text(pack_node_path(executors, "ort.model_file"));
    package->has_own_executor |= pack_node_get(executors, "nxrt") != NULL;
    /* A variant whose model is a shared asset need have no files of its own. */
    struct pack_file *folder =
        !stated && pack_package_asset(package->manifest, model)
            ? locate(package, home, pack_node_name(key))
            : locate_folder(package, home, pack_node_name(stated ? stated : key), what);
    if (!folder)
        return;
    if (pack_file_if_present(folder, "genai_config.json"))
        package->genai_variants++;
    else
        PACK_APPEND(check->arena, package->without_config, key);
    check_executors(package, folder, executors);
}

static void check_component(struct package *package, struct pack_file *home,
                            const struct pack_node *component)
{
    struct pack_check *check = package->check;
    if (component->kind == PACK_NODE_STRING) {
        struct pack_file *file = locate(package, home, pack_node_name(component));
        if (file && file->kind == PACK_FILE_DIRECTORY)
            file = pack_file_find(file, "component.json");
        if (!file || !pack_check_first_visit(check, file, &pack_rule_ortpackage_invalid))
            return;
        component =
            pack_require_document(check, file, component->span, "a component of the package",
                                  &pack_rule_ortpackage_invalid);
        home = file->parent;
    }
    if (!component || component->rejected)
        return;
    component = check_structure(check, package->component_schema, component);
    package->choices = (struct pack_map){0};
    PACK_EACH_ENTRY (key, variant, pack_node_get(component, "variants")) {
        if (!variant->rejected)
            check_variant(package, home, key, variant);
    }
}

static void check_for_genai(struct package *package, const struct pack_node *components)
{
    struct pack_sink *sink = package->check->sink;
    const struct pack_rule *rule = &pack_rule_ortpackage_genai;
    if (components->count > 1) {
        pack_report(sink, rule, components->keys[1]->span,
                    "the package has %zu components; ONNX Runtime GenAI takes exactly one",
                    components->count);
        return;
    }
    PACK_EACH (key, package->without_config)
        pack_report(sink, rule, (*key)->span,
                    "variant `%s` has no `genai_config.json`, though others have", (*key)->text);
    PACK_EACH (key, package->repeated)
        pack_report(sink, rule, (*key)->span,
                    "variant `%s` has the provider and the compatibility string of an earlier one",
                    (*key)->text);
}

static bool is_newer(const struct pack_node *root)
{
    const char *version = pack_node_text_at(root, "schema_version");
    size_t digits = version ? strspn(version, PACK_DIGITS) : 0;
    return digits > 1 || (digits == 1 && version[0] > '1');
}

void pack_check_package(struct pack_check *check, struct pack_file *manifest)
{
    const struct pack_node *root = pack_require_document(
        check, manifest, PACK_NO_CLAIM, "the package's manifest", &pack_rule_ortpackage_invalid);
    if (!root)
        return;
    if (is_newer(root)) {
        pack_not_checked(check->sink, manifest->path, "its `schema_version` is newer than 1");
        check->sink->undetermined = true;
        return;
    }
    root =
        check_structure(check, pack_schema_builtin(check->arena, "ort-package.schema.json"), root);
    struct package package = {
        .check = check,
        .manifest = manifest,
        .component_schema = pack_schema_builtin(check->arena, "ort-component.schema.json"),
        .portable = !pack_streq(pack_node_text_at(root, "layout"), "installed"),
    };
    const struct pack_node *components = pack_node_get(root, "components");
    PACK_EACH_ENTRY (key, component, components)
        check_component(&package, manifest->parent, component);
    if (package.genai_variants && !package.has_own_executor)
        check_for_genai(&package, components);
    PACK_EACH_ENTRY (name, path, pack_node_get(root, "shared_assets"))
        locate_folder(&package, manifest->parent, pack_node_name(path), "a shared asset");
    if (!check->options->metadata_only)
        pack_check_shared_assets(check, manifest);
}
