/* A PEFT `adapter_config.json`. Unknown keys are normal: the format gains some in most releases. */
#ifndef PACK_FORMAT_WEIGHTS_PEFT_H
#define PACK_FORMAT_WEIGHTS_PEFT_H

#include "doc/document.h"

struct pack_peft_patterns {
    struct pack_peft_pattern *items;
    size_t count, capacity;
};

/* A number that holds for one module, and the node that states it (NULL for PEFT's default). */
struct pack_peft_setting {
    double value;
    const struct pack_node *node;
    bool from_pattern;
};

struct pack_peft {
    struct pack_file *file;
    struct pack_problem problem;
    const struct pack_node *root;

    /* The first key that makes the adapter more than `y = Wx + (alpha / r) BAx`; text is NULL if
     * there is none. */
    struct pack_name variant;
    /* An `init_lora_weights` under which training began from altered base weights. */
    struct pack_name altered_base;

    struct pack_peft_setting rank, alpha;
    struct pack_peft_patterns rank_patterns, alpha_patterns, target_patterns, exclude_patterns;
    struct pack_map target_names, exclude_names;
    struct pack_peft_matcher *matcher;
};

/* Read once per file, into the store's arena; never NULL. */
const struct pack_peft *pack_peft_read(struct pack_file *file);

/* A weight key without PEFT's `base_model.model.` prefix: the module that the rest take. */
const char *pack_peft_module(const char *weight_key);

struct pack_peft_setting pack_peft_rank(const struct pack_peft *config, const char *module);
struct pack_peft_setting pack_peft_alpha(const struct pack_peft *config, const char *module);

/* Whether PEFT would attach factors to the module. True also where the config does not say. */
bool pack_peft_targets(const struct pack_peft *config, const char *module);

/* Whether the patterns have cost too much to go on matching, so that answers are not to be trusted.
 */
bool pack_peft_gave_up(const struct pack_peft *config);

#endif
