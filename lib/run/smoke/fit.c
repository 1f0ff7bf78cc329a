/* Finds sizes that a graph accepts. Its dry run names the first node that objects, with the sizes
 * that the offending number came from, and those are changed until the objection is gone. */
#include "infer/infer.h"
#include "run/smoke/inputs.h"
#include "runtime/target.h"

enum {
    MOST_EVALUATIONS = 600,
    LARGEST_SIZE = 1 << 20,
    KNOWN_ELEMENTS = 64,
    MOST_SUSPECTS = 8,
};

struct suspects {
    struct pack_axis_size *items[MOST_SUSPECTS];
    size_t count;
};

/* What outlives an evaluation of its first failure. */
struct objection {
    uint64_t place; /* of the node in the file; UINT64_MAX if there is no objection */
    int order;      /* the sign of found - expected; 0 if either is unknown */
    struct suspects found, expected;
};

struct search {
    struct pack_arena *arena;
    struct pack_made_inputs *inputs;
    const struct pack_infer_plan *plan;
    size_t evaluations;
    struct objection standing;
};

static struct pack_dry_tensor *dry_input(struct pack_arena *arena,
                                         const struct pack_made_inputs *inputs,
                                         const struct pack_made_input *input)
{
    struct pack_dry_tensor *tensor = PACK_NEW(arena, struct pack_dry_tensor);
    struct pack_num *dims = PACK_NEW_ARRAY(arena, struct pack_num, (size_t)input->rank);
    *tensor = (struct pack_dry_tensor){
        .dtype = input->port->type.dtype, .rank = input->rank, .dims = dims};
    for (int axis = 0; axis < input->rank; axis++)
        dims[axis] = pack_num_given(arena, input->sizes[axis]->value, input->sizes[axis]);
    int64_t count = pack_dry_length(tensor);
    if (count < 1 || count > KNOWN_ELEMENTS || pack_dry_is_real(tensor))
        return tensor;
    struct pack_num *elements = PACK_NEW_ARRAY(arena, struct pack_num, (size_t)count);
    struct pack_tensor *values = pack_tensor_create(arena, tensor->dtype, 1, &count);
    pack_made_fill(inputs, input, values);
    for (size_t i = 0; i < values->count; i++)
        elements[i] = PACK_NUM(pack_tensor_int(values, i));
    tensor->elements = elements;
    tensor->count = (int)count;
    pack_dry_settle(arena, tensor);
    return tensor;
}

/* The batch is suspected only if nothing else is. */
static struct suspects suspects_of(struct pack_num number)
{
    struct pack_origin_list origins = pack_num_origins(number);
    struct suspects suspects = {0};
    for (int batch = 0; batch < 2 && suspects.count == 0; batch++) {
        for (size_t i = 0; i < origins.count && suspects.count < MOST_SUSPECTS; i++) {
            struct pack_axis_size *size = (struct pack_axis_size *)origins.items[i]->tag;
            if (origins.items[i]->kind == PACK_ORIGIN_GIVEN && size->is_open &&
                size->is_batch == batch)
                suspects.items[suspects.count++] = size;
        }
    }
    return suspects;
}

static struct objection evaluate(struct search *search)
{
    struct pack_arena *scratch = pack_arena_child(search->arena);
    const struct pack_graph_ports *ports = &search->inputs->graph->main->inputs;
    const struct pack_dry_tensor **fed =
        PACK_NEW_ARRAY(scratch, const struct pack_dry_tensor *, ports->count);
    PACK_EACH (input, *search->inputs)
        fed[input->port - ports->items] = dry_input(scratch, search->inputs, input);
    struct pack_evaluation evaluation = pack_infer_evaluate(scratch, search->plan, fed);
    struct objection objection = {.place = UINT64_MAX};
    const struct pack_failure *failure =
        evaluation.failures.count ? evaluation.failures.items : NULL;
    if (failure && failure->node)
        objection = (struct objection){failure->node->extent.offset,
                                       pack_num_less(failure->expected, failure->found) -
                                           pack_num_less(failure->found, failure->expected),
                                       suspects_of(failure->found), suspects_of(failure->expected)};
    pack_arena_destroy(scratch);
    search->evaluations++;
    return objection;
}

static struct objection try_size(struct search *search, const struct suspects *suspects,
                                 int64_t value)
{
    for (size_t i = 0; i < suspects->count; i++)
        suspects->items[i]->value = value;
    return evaluate(search);
}

/* Whether the objection is gone, or its number has grown past the other. `excess` is the order that
 * shows the latter. */
static bool is_enough(struct search *search, const struct suspects *suspects, int excess,
                      int64_t value)
{
    struct objection objection = try_size(search, suspects, value);
    return objection.place > search->standing.place ||
           (objection.place == search->standing.place && objection.order == excess);
}

/* It looks outward from the present size, since a size of 1 often passes by broadcasting. */
static int64_t least_enough(struct search *search, const struct suspects *suspects, int excess)
{
    int64_t low = suspects->items[0]->value;
    while (low > 0 && is_enough(search, suspects, excess, low))
        low /= 2;
    int64_t high = 2 * low + 1;
    for (; high < LARGEST_SIZE && !is_enough(search, suspects, excess, high); high *= 2)
        low = high;
    while (high < LARGEST_SIZE && low + 1 < high) {
        int64_t middle = low + (high - low) / 2;
        if (is_enough(search, suspects, excess, middle))
            high = middle;
        else
            low = middle;
    }
    return high;
}

/* Gives the suspects one new size, or leaves them as they were. */
static bool resize(struct search *search, const struct suspects *suspects, int excess)
{
    /* For what must be a multiple of a stride, a patch or a window. */
    static const int64_t usual[] = {1,  2,  3,   4,   8,   12,  16,  28,  32,
                                    64, 80, 128, 224, 256, 336, 512, 1024};
    if (suspects->count == 0)
        return false;
    int64_t before[MOST_SUSPECTS];
    for (size_t i = 0; i < suspects->count; i++)
        before[i] = suspects->items[i]->value;
    int64_t computed = least_enough(search, suspects, excess);
    for (size_t i = 0; i <= PACK_COUNT_OF(usual); i++) {
        struct objection next = try_size(search, suspects, i ? usual[i - 1] : computed);
        if (next.place > search->standing.place) {
            search->standing = next;
            return true;
        }
    }
    for (size_t i = 0; i < suspects->count; i++)
        suspects->items[i]->value = before[i];
    return false;
}

/* Together, as the sides of an image go, and then one by one. */
static bool resize_any(struct search *search, struct suspects suspects, int excess)
{
    if (resize(search, &suspects, excess))
        return true;
    for (size_t i = 0;
         suspects.count > 1 && i < suspects.count && search->evaluations < MOST_EVALUATIONS; i++) {
        if (resize(search, &(struct suspects){{suspects.items[i]}, 1}, excess))
            return true;
    }
    return false;
}

void pack_made_inputs_fit(struct pack_arena *arena, struct pack_made_inputs *inputs)
{
    struct search search = {arena, inputs,
                            .plan = pack_infer_prepare(inputs->graph, pack_target_ort(NULL))};
    search.standing = evaluate(&search);
    while (search.standing.place != UINT64_MAX && search.evaluations < MOST_EVALUATIONS) {
        if (!resize_any(&search, search.standing.found, 1) &&
            !resize_any(&search, search.standing.expected, -1))
            return;
    }
}
