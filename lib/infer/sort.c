#include "infer/sort.h"

struct visit {
    enum {
        UNSEEN,
        OPEN,
        DONE
    } state;
    size_t pending; /* its next dependency, counted from 1; or 0 */
};

/* Depth first, with a stack of its own, since a chain may be as long as a graph. */
struct pack_sorted pack_sort_by_need(struct pack_arena *arena, size_t count,
                                     struct pack_dependencies dependencies)
{
    struct visit *visits = PACK_NEW_ARRAY(arena, struct visit, count);
    size_t *following = PACK_NEW_ARRAY(arena, size_t, dependencies.count);
    for (size_t i = dependencies.count; i > 0; i--) {
        struct visit *visit = &visits[dependencies.items[i - 1].item];
        following[i - 1] = visit->pending;
        visit->pending = i;
    }
    size_t *order = PACK_NEW_ARRAY(arena, size_t, count), done = 0, on_cycle = count;
    size_t *stack = PACK_NEW_ARRAY(arena, size_t, count);
    for (size_t start = 0; start < count; start++) {
        stack[0] = start;
        for (size_t depth = visits[start].state == UNSEEN; depth > 0;) {
            struct visit *top = &visits[stack[depth - 1]];
            top->state = top->pending ? OPEN : DONE;
            if (top->state == DONE) {
                order[done++] = stack[--depth];
                continue;
            }
            size_t needed = dependencies.items[top->pending - 1].needed;
            top->pending = following[top->pending - 1];
            if (visits[needed].state == UNSEEN)
                stack[depth++] = needed;
            else if (visits[needed].state == OPEN && on_cycle == count)
                on_cycle = needed;
        }
    }
    return (struct pack_sorted){order, on_cycle};
}
