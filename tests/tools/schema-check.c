/* schema-check NAME: checks the JSON on standard input against schemas/NAME. Silent on success. */
#include <stdio.h>

#include "doc/document.h"
#include "doc/schema.h"

static enum pack_status check_input(struct pack_arena *arena, void *name, struct pack_error *error)
{
    struct pack_buffer input = {.arena = arena};
    char chunk[4096];
    for (size_t count; (count = fread(chunk, 1, sizeof chunk, stdin));)
        pack_buffer_add(&input, chunk, count);
    struct pack_document document =
        pack_json_parse(arena, "input", (struct pack_slice){input.data, input.length});
    PACK_TRY(pack_problem_status(&document.problem, error));
    return pack_schema_require(arena, name, document.root, error);
}

int main(int argc, char **argv)
{
    struct pack_error error = {"usage: schema-check NAME <FILE"};
    if (argc == 2 && pack_arena_run(check_input, argv[1], &error) == PACK_OK)
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
