/* Folders that no manifest describes: Optimum's, transformers.js's, diffusers' and Piper's. */
#ifndef PACK_CHECK_HF_HF_H
#define PACK_CHECK_HF_HF_H

#include "check/check.h"
#include "diag/rules/export.def"
#include "format/hf/config.h"
#include "format/onnx/graph.h"

#define PACK_NOWHERE ((struct pack_span){0})

/* For a unit without a manifest. It checks the unit's tokenizers too. */
void pack_check_exports(struct pack_check *check);

/* The graphs that one `config.json` describes. */
struct pack_export_folder {
    struct pack_check *check;
    struct pack_file *directory;
    struct pack_parts graphs;
    const struct pack_node *config; /* NULL unless it can be read */
};

static inline bool pack_export_is_whisper(const struct pack_export_folder *folder)
{
    return pack_streq(pack_node_text(pack_node_get(folder->config, "model_type")), "whisper");
}

/* files.c */

/* The tree of a JSON file that a Python loader needs; or NULL, after an error. */
const struct pack_node *pack_require_hf_json(struct pack_check *check, struct pack_file *file,
                                             struct pack_span claim, const char *what);

/* The tokenizer in `directory`, whose ids are fed to `graphs`. */
void pack_check_hf_tokenizer(struct pack_check *check, struct pack_file *directory,
                             const struct pack_parts *graphs);

/* sizes.c. The first reports a setting that an axis of a port contradicts, and returns the finding
 * or NULL. */
struct pack_diag *pack_compare_setting(struct pack_check *check, struct pack_hf_setting setting,
                                       const struct pack_graph *graph,
                                       const struct pack_graph_port *port, int axis);
struct pack_hf_setting pack_setting_of(const struct pack_node *config, const char *key);
void pack_check_export_sizes(const struct pack_export_folder *folder);

/* generation.c. It also gathers the vocabulary. */
void pack_check_export_generation(const struct pack_export_folder *folder);
/* transformers.c, diffusers.c and piper.c. Each returns whether it is a folder or graph of its
 * kind. */
bool pack_check_transformers_export(struct pack_export_folder *folder);
bool pack_check_pipeline(struct pack_check *check, struct pack_file *directory);
bool pack_check_voice(struct pack_check *check, struct pack_part *part);

#endif
