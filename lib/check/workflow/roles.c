/* The roles of ports, against what else is known of those ports. */
#include "check/workflow/claims.h"

#include "diag/rules/abi.def"

static const struct role_facts {
    const char *role;
    const char *usual_names; /* of ports that have it */
    bool integer, real;      /* the dtypes that make sense */
} port_roles[] = {
    {"token_ids", "input_ids token_ids", true, false},
    {"attention_mask", "attention_mask", true, true},
    {"position_ids", "position_ids", true, false},
    {"logits", "logits", false, true},
    {"inputs_embeds", "inputs_embeds", false, true},
    {"hidden_states", "", false, true},
    {"encoder_hidden_states", "", false, true},
    {"audio_features", "", false, true},
};

static const struct role_facts *facts_of(const char *role)
{
    for (size_t i = 0; i < PACK_COUNT_OF(port_roles); i++) {
        if (pack_streq(role, port_roles[i].role))
            return &port_roles[i];
    }
    return NULL;
}

static const char *role_by_name(const char *port)
{
    for (size_t i = 0; i < PACK_COUNT_OF(port_roles); i++) {
        if (port[0] && pack_is_one_of(port, port_roles[i].usual_names))
            return port_roles[i].role;
    }
    return NULL;
}

/* Quantised graphs keep real numbers in integers of up to 16 bits. */
static bool dtype_suits(const struct role_facts *facts, enum pack_dtype dtype)
{
    if (facts->integer && facts->real)
        return true;
    if (facts->integer)
        return pack_dtype_is_integer(dtype);
    return dtype != PACK_BOOL && !(pack_dtype_is_integer(dtype) && pack_dtype_bits(dtype) > 16);
}

static const char *why_unsuited(struct pack_workflow_checker *checker,
                                const struct pack_stage *stage, const char *port,
                                const struct role_facts *facts)
{
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
        const struct pack_alias *alias =
            pack_map_get(&pack_workflow_side(checker, stage, side)->aliases, port);
        if (alias && !PACK_IS_BLAMED(checker->sink, alias) && alias->role.text)
            return pack_format(checker->arena, "it holds the cache `%s`", alias->cell_name.text);
        const struct pack_site *site = pack_site_of_port(checker, stage, side, port);
        int64_t dtype = site ? pack_claim_settled(site->claims.dtype) : PACK_UNKNOWN;
        if (dtype != PACK_UNKNOWN && !dtype_suits(facts, (enum pack_dtype)dtype))
            return pack_format(checker->arena, "it is %s", pack_dtype_name((enum pack_dtype)dtype));
    }
    return NULL;
}

static void check_roles(struct pack_workflow_checker *checker, const struct pack_stage *stage)
{
    PACK_EACH (pair, stage->roles) {
        const struct role_facts *facts = facts_of(pair->value.text);
        if (!facts || !pack_stage_has_port(stage, PACK_DIRECTIONS, pair->key.text))
            continue;
        const char *reason = why_unsuited(checker, stage, pair->key.text, facts);
        const char *named = role_by_name(pair->key.text);
        if (!reason && (!named || named == facts->role))
            continue;
        struct pack_diag *diag = pack_report_cause(
            checker->sink, pack_cause_in(checker->sink, "roles", stage),
            &pack_rule_abi_role_mismatch, pair->value.span,
            "port `%s` of `%s` has the role `%s`, but %s", pair->key.text, stage->name.text,
            facts->role,
            reason ? reason : pack_format(checker->arena, "its name says `%s`", named));
        if (reason || facts->integer)
            PACK_BLAME(checker->sink, stage);
        else /* encoders do call their hidden states `logits` */
            diag->severity = PACK_WARNING;
    }
}

void pack_check_workflow_roles(struct pack_workflow_checker *checker)
{
    PACK_EACH (stage, checker->program->components)
        check_roles(checker, stage);
}
