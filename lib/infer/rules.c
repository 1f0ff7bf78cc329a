/* The families of operators that have rules. */
#include "infer/op.h"

extern const struct pack_op_rule pack_activation_rules[], pack_arithmetic_rules[],
    pack_attention_rules[], pack_control_rules[], pack_conversion_rules[], pack_convolution_rules[],
    pack_generator_rules[], pack_image_rules[], pack_indexing_rules[], pack_matrix_rules[],
    pack_normalization_rules[], pack_recurrent_rules[], pack_reduction_rules[],
    pack_reshaping_rules[], pack_sequence_rules[], pack_signal_rules[], pack_slicing_rules[],
    pack_text_rules[];
extern const struct pack_op_rule pack_contrib_activation_rules[],
    pack_contrib_normalization_rules[], pack_contrib_product_rules[],
    pack_contrib_recurrent_rules[], pack_expert_rules[], pack_grouped_attention_rules[],
    pack_multi_head_attention_rules[], pack_rotary_rules[];

static const struct {
    const char *domain;
    const struct pack_op_rule *rules;
} families[] = {
    {"", pack_arithmetic_rules},
    {"", pack_reshaping_rules},
    {"", pack_slicing_rules},
    {"", pack_generator_rules},
    {"", pack_indexing_rules},
    {"", pack_conversion_rules},
    {"", pack_matrix_rules},
    {"", pack_reduction_rules},
    {"", pack_normalization_rules},
    {"", pack_activation_rules},
    {"", pack_control_rules},
    {"", pack_attention_rules},
    {"", pack_convolution_rules},
    {"", pack_image_rules},
    {"", pack_recurrent_rules},
    {"", pack_sequence_rules},
    {"", pack_signal_rules},
    {"", pack_text_rules},
    {"com.microsoft", pack_contrib_product_rules},
    {"com.microsoft", pack_contrib_normalization_rules},
    {"com.microsoft", pack_grouped_attention_rules},
    {"com.microsoft", pack_contrib_activation_rules},
    {"com.microsoft", pack_rotary_rules},
    {"com.microsoft", pack_multi_head_attention_rules},
    {"com.microsoft", pack_expert_rules},
    {"com.microsoft", pack_contrib_recurrent_rules},
};

const struct pack_op_rule *pack_op_rule_find(const char *domain, const char *name)
{
    for (size_t i = 0; i < PACK_COUNT_OF(families); i++) {
        if (!pack_streq(families[i].domain, domain))
            continue;
        for (const struct pack_op_rule *rule = families[i].rules; rule->names; rule++)
            if (pack_is_one_of(name, rule->names))
                return rule;
    }
    return NULL;
}
