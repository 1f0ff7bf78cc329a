/* Lowers the steps of a workflow. The document reader has bounded their nesting. */
#include "format/metadata/limits.h"
#include "lower/workflow/lowering.h"

#include "diag/rules/limit.def"

static void lower_step(struct pack_lowering *lowering, const struct pack_node *node,
                       struct pack_step *step);

static struct pack_ref lower_ref(const struct pack_node *map, const char *key)
{
    return (struct pack_ref){.name = pack_node_name_at(map, key)};
}

static struct pack_bindings lower_bindings(struct pack_lowering *lowering,
                                           const struct pack_node *map)
{
    struct pack_bindings bindings = {0};
    struct pack_entries entries = pack_lower_entries(lowering, map);
    PACK_RESERVE(lowering->arena, bindings, entries.count);
    PACK_EACH (entry, entries)
        bindings.items[bindings.count++] =
            (struct pack_binding){.port = entry->key, .ref.name = pack_node_name(entry->value)};
    return bindings;
}

static struct pack_invoke lower_invoke(struct pack_lowering *lowering, const struct pack_node *node)
{
    return (struct pack_invoke){
        .component_name = pack_node_name_at(node, "component"),
        .inputs = lower_bindings(lowering, pack_node_get(node, "inputs")),
        .outputs = lower_bindings(lowering, pack_node_get(node, "outputs")),
    };
}

static void lower_loop(struct pack_lowering *lowering, const struct pack_node *node,
                       struct pack_loop *loop)
{
    const struct pack_node *iteration = pack_node_get(node, "iteration");
    const struct pack_node *carried = pack_node_get(node, "carried");
    loop->setup = pack_lower_steps(lowering, pack_node_get(node, "setup"));
    loop->body = pack_lower_steps(lowering, pack_node_get(node, "steps"));
    loop->continue_when = lower_ref(node, "continue_when");
    loop->max_iterations = lower_ref(node, "max_iterations");
    loop->iteration = lower_ref(iteration, "value");
    loop->iteration_contract = pack_lower_contract(lowering, pack_node_get(iteration, "contract"));
    loop->until_eos = pack_streq(pack_node_text_at(node, "termination"), "generation_eos");
    PACK_RESERVE(lowering->arena, loop->carries, pack_node_list_size(carried));
    PACK_EACH_ITEM (item, carried) {
        const struct pack_node *carry = item;
        loop->carries.items[loop->carries.count++] = (struct pack_carry){
            .self = lower_ref(carry, "cell"),
            .initial = lower_ref(carry, "initial"),
            .next = lower_ref(carry, "next"),
            .node = carry,
        };
    }
}

static void lower_arm(struct pack_lowering *lowering, struct pack_branch *branch,
                      struct pack_name key, const struct pack_node *node)
{
    struct pack_step *step = PACK_NEW(lowering->arena, struct pack_step);
    lower_step(lowering, node, step);
    PACK_APPEND(lowering->arena, branch->arms, (struct pack_arm){key, step});
}

static struct pack_phi lower_phi(struct pack_lowering *lowering, const struct pack_branch *branch,
                                 const struct pack_map *arm_index,
                                 const struct pack_named_node *entry)
{
    struct pack_phi phi = {.self.name = entry->key, .node = entry->value};
    size_t arms = branch->arms.count;
    phi.sources = PACK_NEW_ARRAY(lowering->arena, struct pack_ref, arms);
    struct pack_entries cases = pack_lower_entries(lowering, pack_node_get(phi.node, "cases"));
    PACK_EACH (source, cases) {
        const struct pack_arm *arm = pack_map_get(arm_index, source->key.text);
        if (arm)
            phi.sources[arm - branch->arms.items].name = pack_node_name(source->value);
    }
    if (arms > 0 && !branch->arms.items[arms - 1].key.text)
        phi.sources[arms - 1] = lower_ref(phi.node, "default");
    return phi;
}

static void lower_phis(struct pack_lowering *lowering, const struct pack_node *node,
                       struct pack_branch *branch)
{
    struct pack_entries phis = pack_lower_entries(lowering, node);
    lowering->phi_sources += phis.count * branch->arms.count;
    if (phis.count > 0 && lowering->phi_sources > PACK_MAX_PHI_SOURCES) {
        pack_report(lowering->sink, &pack_rule_limit_exceeded, node->span,
                    "the outputs of branches have more than %d sources", PACK_MAX_PHI_SOURCES);
        PACK_EACH (entry, phis)
            pack_map_add(lowering->arena, &lowering->program->unread_names, entry->key.text);
        return;
    }
    struct pack_map arm_index = {0};
    PACK_EACH (arm, branch->arms) {
        if (arm->key.text)
            pack_map_put(lowering->arena, &arm_index, arm->key.text, arm);
    }
    PACK_EACH (entry, phis)
        PACK_APPEND(lowering->arena, branch->phis, lower_phi(lowering, branch, &arm_index, entry));
}

static void lower_branch(struct pack_lowering *lowering, const struct pack_node *node,
                         struct pack_branch *branch)
{
    branch->predicate = lower_ref(node, "predicate");
    struct pack_entries cases = pack_lower_entries(lowering, pack_node_get(node, "cases"));
    PACK_EACH (entry, cases)
        lower_arm(lowering, branch, entry->key, entry->value);
    const struct pack_node *fallback = pack_node_get(node, "default");
    if (fallback)
        lower_arm(lowering, branch, (struct pack_name){.span = fallback->span}, fallback);
    lower_phis(lowering, pack_node_get(node, "outputs"), branch);
}

static struct pack_emit lower_emit(const struct pack_node *node)
{
    static const char *const modes[] = {
        [PACK_EMIT_REPLACE] = "replace",   [PACK_EMIT_APPEND] = "append",
        [PACK_EMIT_EVENT] = "event",       [PACK_EMIT_RETRACT] = "retract",
        [PACK_EMIT_FINALIZE] = "finalize", NULL,
    };
    return (struct pack_emit){
        .output_name = pack_node_name_at(node, "output"),
        .stream = pack_node_name_at(node, "stream"),
        .mode = (enum pack_emit_mode)pack_lower_choice(node, "mode", modes),
        .value = lower_ref(node, "value"),
        .when = lower_ref(node, "when"),
        .valid_length = lower_ref(node, "valid_length"),
        .axis = pack_lower_count(node, "axis"),
    };
}

static void lower_step(struct pack_lowering *lowering, const struct pack_node *node,
                       struct pack_step *step)
{
    static const char *const kinds[] = {
        [PACK_STEP_BROKEN] = "",
        [PACK_STEP_SEQUENCE] = "sequence",
        [PACK_STEP_INVOKE] = "invoke",
        [PACK_STEP_LOOP] = "loop",
        [PACK_STEP_BRANCH] = "branch",
        [PACK_STEP_EMIT] = "emit",
        NULL,
    };
    step->kind = (enum pack_step_kind)pack_lower_choice(node, "kind", kinds);
    step->span = node->span;
    step->node = node;
    switch (step->kind) {
    case PACK_STEP_BROKEN:
        break;
    case PACK_STEP_SEQUENCE:
        step->sequence = pack_lower_steps(lowering, pack_node_get(node, "steps"));
        break;
    case PACK_STEP_INVOKE:
        step->invoke = lower_invoke(lowering, node);
        break;
    case PACK_STEP_LOOP:
        lower_loop(lowering, node, &step->loop);
        break;
    case PACK_STEP_BRANCH:
        lower_branch(lowering, node, &step->branch);
        break;
    case PACK_STEP_EMIT:
        step->emit = lower_emit(node);
        break;
    }
}

struct pack_steps pack_lower_steps(struct pack_lowering *lowering, const struct pack_node *list)
{
    struct pack_steps steps = {0};
    PACK_RESERVE(lowering->arena, steps, pack_node_list_size(list));
    for (; steps.count < pack_node_list_size(list); steps.count++)
        lower_step(lowering, list->items[steps.count], &steps.items[steps.count]);
    return steps;
}
