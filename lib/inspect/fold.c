#include "inspect/fold.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 9
};

/* The layer's number stands apart, as in `layers.3.fc1`; failing that, take the first one. */
static size_t find_number(const char *name)
{
    size_t first = strcspn(name, PACK_DIGITS);
    for (size_t at = first; name[at]; at += strcspn(name + at, PACK_DIGITS)) {
        if (at == 0 || strchr("._/-", name[at - 1]))
            return at;
        at += strspn(name + at, PACK_DIGITS);
    }
    return first;
}

static size_t find_last_number(const char *name)
{
    size_t last = strcspn(name, PACK_DIGITS);
    for (size_t at = last; name[at]; at += strcspn(name + at, PACK_DIGITS)) {
        last = at;
        at += strspn(name + at, PACK_DIGITS);
    }
    return last;
}

void pack_folds_add(struct pack_folds *folds, const char *name, const char *detail)
{
    struct pack_arena *arena = folds->arena;
    size_t start = folds->on_last_number ? find_last_number(name) : find_number(name);
    size_t length = strspn(name + start, PACK_DIGITS);
    if (length > LONGEST_NUMBER || (length > 1 && name[start] == '0'))
        length = 0;
    const char *key = pack_format(arena, "%zu %.*s%s\n%s", length ? start + 1 : 0, (int)start, name,
                                  name + start + length, detail);
    struct pack_fold *fold = pack_map_get(&folds->index, key);
    if (!fold) {
        fold = PACK_NEW(arena, struct pack_fold);
        *fold = (struct pack_fold){name, detail, start, .length = length};
        pack_map_put(arena, &folds->index, key, fold);
        PACK_APPEND(arena, *folds, fold);
    }
    if (length)
        PACK_APPEND(arena, fold->numbers, strtoull(name + start, NULL, 10));
}

static void sort_distinct(struct pack_fold *fold)
{
    PACK_SORT(fold->numbers, pack_uint64_compare);
    size_t kept = 0;
    PACK_EACH (number, fold->numbers) {
        if (!kept || fold->numbers.items[kept - 1] != *number)
            fold->numbers.items[kept++] = *number;
    }
    fold->numbers.count = kept;
}

/* How many of the numbers, from the first, are `step` apart. */
static size_t run_length(const uint64_t *numbers, size_t count, uint64_t step)
{
    size_t length = 1;
    while (length < count && numbers[length] - numbers[length - 1] == step)
        length++;
    return length;
}

const char *pack_fold_name(struct pack_arena *arena, struct pack_fold *fold)
{
    sort_distinct(fold);
    const uint64_t *numbers = fold->numbers.items;
    size_t count = fold->numbers.count;
    if (count < 2)
        return fold->name;
    struct pack_buffer text = {.arena = arena};
    pack_buffer_printf(&text, "%.*s{", (int)fold->start, fold->name);
    uint64_t step = numbers[1] - numbers[0];
    if (step > 1 && count > 3 && run_length(numbers, count, step) == count) {
        pack_buffer_printf(&text, "%" PRIu64 "..%" PRIu64 "..%" PRIu64, numbers[0],
                           numbers[count - 1], step);
    } else {
        for (size_t at = 0, run; at < count; at += run) {
            run = run_length(numbers + at, count - at, 1);
            pack_buffer_printf(&text, "%s%" PRIu64, at ? "," : "", numbers[at]);
            if (run > 1)
                pack_buffer_printf(&text, "..%" PRIu64, numbers[at + run - 1]);
        }
    }
    pack_buffer_printf(&text, "}%s", fold->name + fold->start + fold->length);
    return pack_buffer_text(&text);
}

const char *pack_folds_join(const struct pack_folds *folds, size_t most, const char *separator)
{
    struct pack_buffer text = {.arena = folds->arena};
    size_t shown = folds->count <= most + 1 ? folds->count : most;
    for (size_t i = 0; i < shown; i++)
        pack_buffer_printf(&text, "%s%s", i ? separator : "",
                           pack_fold_name(folds->arena, folds->items[i]));
    if (shown < folds->count)
        pack_buffer_printf(&text, "%s%zu more", separator, folds->count - shown);
    return pack_buffer_text(&text);
}
