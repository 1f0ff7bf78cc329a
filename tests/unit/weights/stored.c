#include "stored.h"

void write_json(const char *directory, const char *name, const char *text)
{
    test_write(directory, name, test_requote(text));
}

struct pack_check *check_of(const char *directory)
{
    static const struct pack_validate_options options;
    struct pack_store *store;
    assert_ok(pack_store_open(test_arena, directory, NULL, &store, &test_error));
    struct pack_check *check = PACK_NEW(test_arena, struct pack_check);
    *check = (struct pack_check){.arena = test_arena,
                                 .sink = PACK_NEW(test_arena, struct pack_sink),
                                 .options = &options,
                                 .inventory = pack_discover_units(store)};
    check->sink->arena = test_arena;
    return check;
}

struct pack_file *file_of(const struct pack_check *check, const char *name)
{
    return pack_file_find(pack_store_root(check->inventory->store), name);
}
