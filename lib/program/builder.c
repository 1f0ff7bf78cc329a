#include "program/builder.h"

static struct pack_name named(const struct pack_program_builder *builder, const char *text)
{
    return (struct pack_name){text, builder->span};
}

static struct pack_ref ref(const struct pack_program_builder *builder, const char *text)
{
    return (struct pack_ref){.name = named(builder, text)};
}

static struct pack_contract contract(const struct pack_program_builder *builder,
                                     struct pack_type type, bool has_rows)
{
    return (struct pack_contract){
        .type = type,
        .dtype = named(builder, pack_dtype_name(type.dtype)),
        .span = builder->span,
        .layout = has_rows ? PACK_LAYOUT_ALIGNED : PACK_LAYOUT_SHARED,
        .axis = has_rows ? 0 : PACK_UNKNOWN,
        .factor = 1,
    };
}

static struct pack_step *add_step(struct pack_program_builder *builder, enum pack_step_kind kind)
{
    struct pack_step *step = PACK_PUSH(builder->arena, *builder->steps);
    step->kind = kind;
    step->span = builder->span;
    return step;
}

struct pack_program_builder *pack_build_begin(enum pack_program_kind kind,
                                              struct pack_file *directory, struct pack_span span)
{
    struct pack_arena *arena = pack_store_arena(directory->store);
    struct pack_geometry *geometry = pack_geometry_create(arena);
    struct pack_program *program = PACK_NEW(arena, struct pack_program);
    *program = (struct pack_program){
        .arena = arena,
        .kind = kind,
        .directory = directory,
        .context_length = PACK_UNKNOWN,
        .geometry = geometry,
        .start_id = PACK_UNKNOWN,
    };
    struct pack_program_builder *builder = PACK_NEW(arena, struct pack_program_builder);
    *builder = (struct pack_program_builder){arena, program, geometry, span, &program->steps};
    return builder;
}

/* Names clash only where a manifest gives one port two uses, which the checks report. */
struct pack_program *pack_build_finish(struct pack_program_builder *builder)
{
    struct pack_sink sink = {.arena = builder->arena};
    pack_program_resolve(builder->program, &sink);
    PACK_EACH (diag, sink.diags) {
        if ((*diag)->severity == PACK_ERROR)
            pack_build_obstacle(builder, PACK_INVALID, "the graphs' ports make no program: %s",
                                (*diag)->message);
    }
    return builder->program;
}

void pack_build_obstacle(struct pack_program_builder *builder, enum pack_status status,
                         const char *format, ...)
{
    if (builder->program->obstacle.status != PACK_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    builder->program->obstacle =
        (struct pack_obstacle){status, pack_vformat(builder->arena, format, arguments)};
    va_end(arguments);
}

void pack_build_limit(struct pack_program_builder *builder, int64_t length)
{
    int64_t *limit = &builder->program->context_length;
    if (length > 0 && (*limit == PACK_UNKNOWN || length < *limit))
        *limit = length;
}

struct pack_input *pack_build_input(struct pack_program_builder *builder, const char *name,
                                    const char *role, struct pack_type type)
{
    struct pack_input *input = PACK_PUSH(builder->arena, builder->program->inputs);
    *input = (struct pack_input){
        .self = ref(builder, name),
        .contract =
            contract(builder, type, role && pack_streq(pack_type_symbol(&type, 0), "batch")),
        .role = named(builder, role),
        .source = role ? PACK_SOURCE_REQUEST : PACK_SOURCE_APPLICATION,
        .required = true,
    };
    return input;
}

struct pack_emit *pack_build_output(struct pack_program_builder *builder, const char *name,
                                    const char *value, struct pack_type type, bool has_rows)
{
    PACK_APPEND(builder->arena, builder->program->outputs,
                (struct pack_output){.name = named(builder, name),
                                     .contract = contract(builder, type, has_rows)});
    struct pack_emit *emit = &add_step(builder, PACK_STEP_EMIT)->emit;
    *emit = (struct pack_emit){
        .output_name = named(builder, name), .value = ref(builder, value), .axis = PACK_UNKNOWN};
    return emit;
}

struct pack_stage *pack_build_graph(struct pack_program_builder *builder, struct pack_name name,
                                    const struct pack_file *file, const struct pack_graph *graph)
{
    struct pack_stage *stage = PACK_PUSH(builder->arena, builder->program->components);
    stage->name = name;
    stage->artifact =
        (struct pack_name){pack_file_relative(builder->program->directory, file), name.span};
    stage->graph = graph;
    return stage;
}

struct pack_invoke *pack_build_invoke(struct pack_program_builder *builder,
                                      struct pack_name component)
{
    struct pack_step *step = add_step(builder, PACK_STEP_INVOKE);
    step->span = component.span;
    step->invoke.component_name = component;
    return &step->invoke;
}

void pack_build_bind(struct pack_program_builder *builder, struct pack_bindings *bindings,
                     const char *port, const char *value)
{
    PACK_APPEND(builder->arena, *bindings,
                (struct pack_binding){.port = named(builder, port), .ref = ref(builder, value)});
}

static void bind_ports(struct pack_program_builder *builder, struct pack_bindings *bindings,
                       const char *ports, const char *const *values)
{
    struct pack_strings names = pack_words(builder->arena, ports);
    for (size_t i = 0; i < names.count && values[i]; i++)
        pack_build_bind(builder, bindings, names.items[i], values[i]);
}

struct pack_stage *pack_build_host(struct pack_program_builder *builder,
                                   enum pack_builtin_kind kind, const char *name,
                                   const char *const *inputs, const char *const *outputs)
{
    const struct pack_builtin_spec *spec = pack_builtin_spec(kind);
    struct pack_stage *stage = PACK_PUSH(builder->arena, builder->program->components);
    stage->name = named(builder, pack_format(builder->arena, "host.%s", name));
    stage->implementation = PACK_IMPL_BUILTIN;
    stage->builtin = kind;
    stage->abi = named(builder, spec->abi);
    struct pack_invoke *invoke = pack_build_invoke(builder, stage->name);
    bind_ports(builder, &invoke->inputs, spec->inputs, inputs);
    bind_ports(builder, &invoke->outputs, spec->outputs, outputs);
    return stage;
}

struct pack_stage *pack_build_value(struct pack_program_builder *builder,
                                    enum pack_builtin_kind kind, const char *name,
                                    const char *const *inputs, struct pack_type type)
{
    struct pack_stage *stage = pack_build_host(builder, kind, name, inputs, PACK_VALUES(name));
    PACK_APPEND(builder->arena, stage->outputs,
                (struct pack_port){named(builder, "value"), contract(builder, type, false)});
    return stage;
}

struct pack_loop *pack_build_loop(struct pack_program_builder *builder, const char *counter,
                                  const char *trips, const char *condition)
{
    struct pack_loop *loop = &add_step(builder, PACK_STEP_LOOP)->loop;
    loop->continue_when = ref(builder, condition);
    loop->max_iterations = ref(builder, trips);
    loop->iteration = ref(builder, counter);
    loop->iteration_contract =
        contract(builder, pack_type_parse(builder->arena, "int64[1]"), false);
    return loop;
}

struct pack_cell *pack_build_carry(struct pack_program_builder *builder, struct pack_loop *loop,
                                   const char *name, const char *initial, const char *next)
{
    PACK_APPEND(builder->arena, loop->carries,
                (struct pack_carry){.self = ref(builder, name), .next = ref(builder, next)});
    struct pack_cell *cell = PACK_PUSH(builder->arena, builder->program->cells);
    *cell = (struct pack_cell){
        .name = named(builder, name),
        .initializer = named(builder, initial),
        .contract = contract(builder, PACK_TYPE_UNKNOWN, false),
        .axis = PACK_UNKNOWN,
    };
    return cell;
}

void pack_build_share(struct pack_program_builder *builder, struct pack_cell *cell,
                      struct pack_name component, const struct pack_state *state)
{
    struct pack_program *program = builder->program;
    if (!program->groups.count)
        PACK_APPEND(builder->arena, program->groups,
                    (struct pack_group){.name = named(builder, "cache"),
                                        .aliasing = named(builder, "required"),
                                        .sequence_axis = PACK_UNKNOWN});
    cell->group_name = program->groups.items[0].name;
    struct pack_alias alias = {
        .component_name = component,
        .cell_name = cell->name,
        .input = state->input,
        .output = state->output,
        .layer = state->layer,
    };
    PACK_APPEND(builder->arena, program->groups.items[0].aliases, alias);
}

struct pack_branch *pack_build_branch(struct pack_program_builder *builder, const char *predicate)
{
    struct pack_branch *branch = &add_step(builder, PACK_STEP_BRANCH)->branch;
    branch->predicate = ref(builder, predicate);
    for (int arm = 0; arm < 2; arm++) {
        struct pack_step *sequence = PACK_NEW(builder->arena, struct pack_step);
        *sequence = (struct pack_step){.kind = PACK_STEP_SEQUENCE, .span = builder->span};
        PACK_APPEND(builder->arena, branch->arms,
                    (struct pack_arm){named(builder, arm ? "true" : "false"), sequence});
    }
    return branch;
}

struct pack_steps *pack_build_arm(struct pack_branch *branch, bool arm)
{
    return &branch->arms.items[arm].step->sequence;
}

void pack_build_join(struct pack_program_builder *builder, struct pack_branch *branch,
                     const char *name, const char *if_false, const char *if_true)
{
    struct pack_phi *phi = PACK_PUSH(builder->arena, branch->phis);
    phi->self = ref(builder, name);
    phi->sources = PACK_NEW_ARRAY(builder->arena, struct pack_ref, 2);
    phi->sources[0] = ref(builder, if_false);
    phi->sources[1] = ref(builder, if_true);
}
