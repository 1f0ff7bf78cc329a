/* The manifest of an ONNX Runtime model package: variants of a model, and the assets they share. */
#ifndef PACK_FORMAT_PACKAGE_MANIFEST_H
#define PACK_FORMAT_PACKAGE_MANIFEST_H

#include "doc/document.h"

#define PACK_DATA_FOLDER_OPTION "session.model_external_initializers_file_folder_path"

struct pack_package_variants {
    struct pack_package_variant {
        const char *component, *name;
        const char *provider;          /* its `ep`, or NULL */
        struct pack_file *folder;      /* which need not exist */
        struct pack_file *graph;       /* that ONNX Runtime's settings name, or NULL */
        struct pack_file *data_folder; /* of that graph, if it is not the graph's own; else NULL */
    } * items;
    size_t count, capacity;
};

/* The manifest that makes the directory a package, or NULL. */
struct pack_file *pack_package_manifest(struct pack_file *directory);

/* Where `sha256:<hex>[/tail]` leads; NULL for any other text, or without a manifest. */
struct pack_file *pack_package_asset(struct pack_file *manifest, const char *reference);

/* Of every component, as far as they can be read. Once per file. */
const struct pack_package_variants *pack_package_variants(struct pack_file *manifest);

/* The first variant of a package around `graph` that names it, or NULL. */
const struct pack_package_variant *pack_package_variant_of(const struct pack_file *graph);

/* The `tokenizer.json` among the shared assets, if there is exactly one; else NULL. */
struct pack_file *pack_package_tokenizer(struct pack_file *manifest);

#endif
