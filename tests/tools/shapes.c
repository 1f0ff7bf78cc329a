/* shapes: for the `model.onnx` of each folder named on a line of standard input, prints a line of
 * JSON with what the dry run infers of its outputs. An unknown is null. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "infer/infer.h"

static void print_numbers(const char *key, const struct pack_num *numbers, int count)
{
    printf(", \"%s\": %s", key, count == PACK_UNKNOWN ? "null" : "[");
    for (int i = 0; i < count; i++) {
        fputs(i ? ", " : "", stdout);
        if (numbers[i].origin)
            printf("%" PRId64, numbers[i].value);
        else
            fputs("null", stdout);
    }
    fputs(count == PACK_UNKNOWN ? "" : "]", stdout);
}

static void print_output(const struct pack_dry_tensor *output)
{
    bool has_integers = output->elements && !pack_dry_is_real(output);
    printf("{\"dtype\": %d", output->dtype);
    print_numbers("shape", output->dims, output->rank);
    print_numbers("elements", output->elements, has_integers ? output->count : PACK_UNKNOWN);
    print_numbers("range", (struct pack_num[]){output->least, output->most}, 2);
    putchar('}');
}

static enum pack_status print_graph(struct pack_arena *arena, void *path, struct pack_error *error)
{
    struct pack_store *store;
    PACK_TRY(pack_store_open(arena, path, NULL, &store, error));
    const struct pack_graph *graph =
        pack_graph_read(pack_file_find(pack_store_root(store), "model.onnx"));
    PACK_TRY(pack_problem_status(&graph->problem, error));
    const struct pack_evaluation *result =
        pack_infer_declared(pack_infer_prepare(graph, pack_ort_newest()));
    putchar('[');
    for (size_t i = 0; i < graph->main->outputs.count; i++) {
        fputs(i ? ", " : "", stdout);
        print_output(&result->outputs[i]);
    }
    puts("]");
    return PACK_OK;
}

int main(void)
{
    struct pack_error error;
    for (char path[4096]; fgets(path, sizeof path, stdin);) {
        path[strcspn(path, "\n")] = '\0';
        if (pack_arena_run(print_graph, path, &error) != PACK_OK) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
    }
    return 0;
}
