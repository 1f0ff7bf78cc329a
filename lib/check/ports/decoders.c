/* The ports of the decoders that no manifest describes. */
#include "check/ports/ports.h"
#include "diag/rules/decoder.def"

void pack_check_decoders(struct pack_check *check)
{
    static const struct pack_port_rules rules = {
        .missing = &pack_rule_decoder_port_missing,
        .unfed = &pack_rule_decoder_unfed_input,
        .state = &pack_rule_decoder_state_mismatch,
    };
    PACK_EACH (program, check->loaded_unit->programs) {
        if (!(*program)->manifest && !(*program)->workflow && (*program)->claims.count)
            pack_check_ports(check, *program, &rules);
    }
}
