/* Components that take token ids beside their embeddings, which must describe the same tokens. */
#include "check/declarations/origins.h"

#include "diag/rules/component.def"

/* The only declared input with this role, or NULL. */
static const struct pack_port *port_with_role(const struct pack_stage *stage, const char *role)
{
    const struct pack_port *found = NULL;
    PACK_EACH (pair, stage->roles) {
        const struct pack_port *port = pack_map_get(&stage->inputs.index, pair->key.text);
        if (!port || !pack_streq(pair->value.text, role))
            continue;
        if (found)
            return NULL;
        found = port;
    }
    return found;
}

static bool same_padding(const struct pack_pairs *left, const struct pack_pairs *right)
{
    for (size_t i = 0; left->count == right->count && i < left->count; i++) {
        if (!pack_streq(left->items[i].key.text, right->items[i].key.text) ||
            !pack_streq(left->items[i].value.text, right->items[i].value.text))
            return false;
    }
    return left->count == right->count;
}

static const char *mismatch_of(const struct pack_contract *tokens,
                               const struct pack_contract *embeddings)
{
    enum pack_dtype dtype = tokens->type.dtype;
    if (dtype && (!pack_dtype_is_integer(dtype) || pack_dtype_bits(dtype) < 32))
        return "be an integer type of 32 or 64 bits";
    if (tokens->type.rank != PACK_UNKNOWN && embeddings->type.rank != PACK_UNKNOWN &&
        (tokens->type.rank != embeddings->type.rank - 1 ||
         !pack_declaration_same_axes(&tokens->type, &embeddings->type, tokens->type.rank)))
        return "have the shape of the embeddings without their last axis";
    if (!pack_declaration_same_layout(tokens, embeddings) ||
        !same_padding(&tokens->padding, &embeddings->padding))
        return "have the layout and padding of the embeddings";
    return NULL;
}

/* The token port, if the component is sound. */
static const struct pack_port *check_component(struct pack_check *check,
                                               const struct pack_stage *stage)
{
    const struct pack_port *tokens = port_with_role(stage, "token_ids");
    const struct pack_port *embeddings = port_with_role(stage, "inputs_embeds");
    const char *demand =
        !pack_streq(stage->contract_version.text, "1") ? "have version `1`"
        : stage->implementation != PACK_IMPL_ONNX      ? "be an `onnx` component"
        : !tokens || !embeddings
            ? "declare exactly one input with the role `token_ids`, and one with `inputs_embeds`"
            : NULL;
    if (demand) {
        pack_report(check->sink, &pack_rule_component_token_context, stage->contract_id.span,
                    "token-context component `%s` must %s", stage->name.text, demand);
        return NULL;
    }
    demand = mismatch_of(&tokens->contract, &embeddings->contract);
    if (demand && !PACK_IS_BLAMED(check->sink, &tokens->contract))
        pack_report(check->sink, &pack_rule_component_token_context, tokens->name.span,
                    "port `%s` of token-context component `%s` is %s, but must %s",
                    tokens->name.text, stage->name.text,
                    pack_type_format(check->arena, &tokens->contract.type), demand);
    return tokens;
}

static bool holds_tokens(struct pack_tracer *tracer, const struct pack_value *value)
{
    if (value->kind == PACK_VALUE_INPUT)
        return PACK_IS_BLAMED(tracer->check->sink, value->input) ||
               pack_streq(value->input->role.text, "prompt_tokens");
    if (value->kind != PACK_VALUE_RESULT)
        return false;
    const struct pack_stage *maker = value->step->invoke.component;
    tracer->steps += maker ? maker->roles.count : 0;
    return !maker || PACK_IS_BLAMED(tracer->check->sink, maker) ||
           tracer->steps > PACK_MAX_TRACE_STEPS ||
           pack_streq(pack_pairs_get(&maker->roles, value->binding->port.text), "token_ids");
}

static void check_source(struct pack_tracer *tracer, const struct pack_binding *binding)
{
    struct pack_origins origins = pack_trace_origins(tracer, binding->ref.value);
    PACK_EACH (origin, origins) {
        if (holds_tokens(tracer, *origin))
            continue;
        struct pack_diag *diag = pack_report(
            tracer->check->sink, &pack_rule_component_token_context, binding->ref.name.span,
            "port `%s` takes token ids, but `%s` is neither a `prompt_tokens` input nor the output "
            "of a port with the role `token_ids`",
            binding->port.text, (*origin)->name.text);
        pack_diag_relate(tracer->check->sink, diag, (*origin)->name.span, "defined here");
        return;
    }
}

void pack_check_declared_token_context(struct pack_check *check)
{
    struct pack_map token_ports = {0};
    struct pack_tracer tracer = {.check = check};
    PACK_EACH (stage, check->program->components) {
        if (pack_streq(stage->contract_id.text, "onnx-genai.token-context") &&
            !pack_declaration_is_faulty(check, stage))
            pack_map_put(check->arena, &token_ports, stage->name.text,
                         check_component(check, stage));
    }
    PACK_EACH (step, check->program->invokes) {
        const struct pack_invoke *invoke = &(*step)->invoke;
        const struct pack_port *port = pack_map_get(&token_ports, invoke->component_name.text);
        for (size_t i = 0; port && i < invoke->inputs.count; i++) {
            if (invoke->inputs.items[i].declared == port)
                check_source(&tracer, &invoke->inputs.items[i]);
        }
    }
}
