#include "run/faults.h"

#include <inttypes.h>

#include "diag/rules/genai.def"
#include "diag/rules/graph.def"
#include "diag/rules/tokenizer.def"

bool pack_finding_stops_run(const struct pack_diag *diag)
{
    static const struct pack_rule *const unknown_to_releases[] = {
        &pack_rule_genai_unknown_key,         &pack_rule_genai_unknown_type,
        &pack_rule_genai_unknown_provider,    &pack_rule_genai_retired_key,
        &pack_rule_graph_version_unsupported, &pack_rule_graph_unknown_operator,
        &pack_rule_graph_node_signature,      &pack_rule_tokenizer_genai_class,
    };
    for (size_t i = 0; i < PACK_COUNT_OF(unknown_to_releases); i++) {
        if (diag->rule == unknown_to_releases[i])
            return false;
    }
    return diag->severity == PACK_ERROR;
}

enum pack_status pack_faults_refuse(struct pack_faults faults, const char *what,
                                    struct pack_faults *out_refusals, struct pack_error *error)
{
    if (faults.count == 0)
        return PACK_OK;
    *out_refusals = faults;
    const struct pack_diag *first = faults.items[0];
    pack_error_set(error, "%s [%s]", first->message, first->rule->id);
    if (first->span.file && first->span.line)
        pack_error_prefix(error, "%s:%" PRIu32, first->span.file, first->span.line);
    else if (first->span.file)
        pack_error_prefix(error, "%s", first->span.file);
    if (faults.count == 1)
        pack_error_prefix(error, "%s has an error", what);
    else
        pack_error_prefix(error, "%s has %zu errors, the first being", what, faults.count);
    return PACK_INVALID;
}
