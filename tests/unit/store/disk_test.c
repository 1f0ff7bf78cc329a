/* The file system: whatever a pack holds, nothing outside it is opened and nothing blocks. */
#include <unistd.h>

#include "discover/inventory.h"
#include "store/limits.h"
#include "store/stream.h"
#include "support/findings.h"

static struct pack_file *open_root(const char *path)
{
    struct pack_store *store;
    assert_ok(pack_open(test_arena, path, &store, &test_error));
    return pack_store_root(store);
}

static const struct {
    const char *relative;
    enum pack_file_kind kind;
    const char *path;
} lookups[] = {
    {"./a//b/../b/file", PACK_FILE_REGULAR, "a/b/file"},
    {"", PACK_FILE_DIRECTORY, "."},
    {"short/file", PACK_FILE_REGULAR, "short/file"},
    {"short/../b/file", PACK_FILE_REGULAR, "a/b/file"},
    {"absolute", PACK_FILE_REGULAR, "absolute"},
    {"absent/../a", PACK_FILE_MISSING, "absent/../a"},
    {"a/b/file/more", PACK_FILE_MISSING, "a/b/file/more"},
    {"A/b/file", PACK_FILE_MISSING, "A/b/file"},
    {"../secret", PACK_FILE_OUTSIDE, "../secret"},
    {"a/../../pack/a", PACK_FILE_OUTSIDE, "a/../../pack/a"},
    {"/a", PACK_FILE_OUTSIDE, "/a"},
    {"out", PACK_FILE_OUTSIDE, "out"},
    {"up/secret", PACK_FILE_OUTSIDE, "up/secret"},
    {"a/top/../secret", PACK_FILE_OUTSIDE, "a/top/../secret"},
    {"sibling", PACK_FILE_OUTSIDE, "sibling"},
    {"loop", PACK_FILE_DANGLING, "loop"},
    {"nowhere", PACK_FILE_DANGLING, "nowhere"},
    {"pipe", PACK_FILE_SPECIAL, "pipe"},
};

TEST(paths_are_resolved_as_the_system_would_and_confined)
{
    const char *around = test_directory(), *pack = test_path(around, "pack");
    test_write(around, "secret", "secret");
    test_write(around, "pack2/file", "beside");
    test_write(around, "pack/a/b/file", "inside");
    test_shell(pack,
               "ln -s a/b short && ln -s \"$PWD/a/b/file\" absolute && ln -s ../secret out && "
               "ln -s .. up && ln -s .. a/top && ln -s ../pack2/file sibling && "
               "ln -s loop loop && ln -s gone nowhere && mkfifo pipe");
    struct pack_file *root = open_root(pack);
    for (size_t i = 0; i < PACK_COUNT_OF(lookups); i++) {
        struct pack_file *file = pack_file_find(root, lookups[i].relative);
        ck_assert_msg(file->kind == lookups[i].kind, "%s is of kind %d", file->path, file->kind);
        ck_assert_str_eq(file->path, lookups[i].path);
        ck_assert_ptr_eq(pack_file_find(root, lookups[i].relative), file);
        struct pack_problem problem = {0};
        struct pack_slice text;
        ck_assert_int_eq(pack_file_read(test_arena, file, 100, &text, &problem),
                         file->kind == PACK_FILE_REGULAR);
    }
}

static const struct {
    const char *command, *rule, *text;
} replacements[] = {
    {"true", "file-missing", "does not exist"},
    {"mkfifo $F", "file-not-regular", "named pipe"},
    {"mkdir $F", "file-not-regular", "directory"},
    {"ln -s $F $F", "file-dangling-link", "loop"},
    {"ln -s gone $F", "file-dangling-link", "`gone`"},
    {"ln -s ../beyond $F", "file-outside", "`../beyond`"},
    {"printf 'version https://git-lfs.github.com/spec/v1\\r\\noid sha256:%064d\\r\\nsize "
     "2097152\\r\\n' 7 > $F",
     "file-lfs-pointer", "2097152 bytes (2.0 MiB)"},
};
static const char *const replaced[] = {"model.onnx", "model.onnx.data", "inference_metadata.yaml"};

TEST_EACH(something_else_in_place_of_a_file, PACK_COUNT_OF(replacements) * PACK_COUNT_OF(replaced))
{
    size_t how = _i / PACK_COUNT_OF(replaced);
    const char *name = replaced[_i % PACK_COUNT_OF(replaced)], *pack = test_copy(EXAMPLE_PACK);
    test_shell(pack, pack_format(test_arena, "F=%s; rm $F && %s", name, replacements[how].command));
    if (how == 0 && pack_ends_with(name, ".yaml"))
        expect_only(test_validate(pack, NULL), "layout-no-genai-config", 0, NULL);
    else
        expect_only(test_validate(pack, NULL), replacements[how].rule, 0, replacements[how].text);
}

TEST(folder_that_is_gone_is_one_finding)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_shell(pack, "mv policies polices");
    const struct pack_diag *diag =
        expect_only(test_validate(pack, NULL), "file-missing", 0, "nor does `policies/`");
    ck_assert_uint_eq(diag->more, 4);
    ck_assert_str_eq(diag->help, "did you mean `polices/start.onnx`?");
}

TEST(file_that_is_named_already_is_not_suggested)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_replace(pack, "inference_metadata.yaml", NULL, "policies/stop.onnx",
                 "policies/stars.onnx");
    test_shell(pack, "rm policies/stop.onnx");
    ck_assert_ptr_null(expect_only(test_validate(pack, NULL), "file-missing", 0, NULL)->help);
}

TEST(unreadable_file_and_folder)
{
    enum {
        NOBODY = 65534
    };
    const char *pack = test_copy(EXAMPLE_PACK);
    test_shell(pack, "mkdir private && chmod -R a+rX . && chmod 0 model.onnx.data private");
    uid_t user = geteuid();
    ck_assert_int_eq(seteuid(user ? user : NOBODY), 0); /* root can read anything */
    const struct pack_sink *sink = test_validate(pack, NULL);
    ck_assert_int_eq(seteuid(user), 0);
    expect_finding(sink, "file-unreadable", 0, "model.onnx.data");
    expect_finding(sink, "file-unreadable", 0, "`private`: the folder cannot be listed");
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), 1);
}

TEST(file_that_shrinks_or_is_replaced_while_it_is_read)
{
    const char *pack = test_directory();
    test_resize(pack, "data", 100000);
    struct pack_file *file = pack_file_find(open_root(pack), "data");
    struct pack_stream *stream = pack_stream_open(test_arena, file);
    char byte;
    ck_assert(pack_stream_read(stream, &byte, 1));
    test_resize(pack, "data", 5000);
    ck_assert(pack_stream_skip(stream, 50000));
    ck_assert(!pack_stream_read(stream, &byte, 1));
    assert_contains(pack_stream_failure(stream), "shrank");
    test_shell(pack, "rm data && mkfifo data");
    assert_contains(pack_stream_failure(pack_stream_open(test_arena, file)), "replaced");
}

TEST(stream_gives_the_same_bytes_however_it_is_read)
{
    enum {
        SIZE = 600000
    };
    uint64_t seed = 1;
    char *bytes = pack_alloc(test_arena, SIZE, 1), *copy = pack_alloc(test_arena, SIZE, 1);
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] = (char)test_random(&seed);
    struct pack_file *file =
        pack_store_add(pack_store_in_memory(test_arena), "a/b", (struct pack_slice){bytes, SIZE});
    struct pack_stream *stream = pack_stream_open(test_arena, file);
    for (size_t at = 0; at < SIZE; at = (size_t)pack_stream_position(stream)) {
        size_t count = test_random(&seed) % (1u << test_random(&seed) % 16);
        count = count < SIZE - at ? count : SIZE - at;
        uint64_t action = test_random(&seed) % 3;
        if (action == 0) {
            ck_assert(pack_stream_skip(stream, count));
        } else if (action == 1) {
            ck_assert(pack_stream_read(stream, copy, count) && !memcmp(copy, bytes + at, count));
        } else {
            struct pack_slice seen = pack_stream_peek(stream, count);
            ck_assert(seen.length >= count && !memcmp(seen.data, bytes + at, seen.length));
        }
    }
    ck_assert(!pack_stream_skip(stream, 1));
    ck_assert_ptr_null(pack_stream_failure(stream));
}

TEST(listing_is_in_byte_order_without_clutter)
{
    const char *pack = test_directory();
    test_shell(pack, "mkdir .git && touch b B .DS_Store ._b .cache \"$(printf 'caf\\351')\"");
    struct pack_files files = pack_file_list(open_root(pack));
    ck_assert_uint_eq(files.count, 4);
    ck_assert_str_eq(files.items[0]->name, ".cache");
    ck_assert_str_eq(files.items[1]->name, "B");
    ck_assert_str_eq(files.items[3]->name, "caf\351");
}

TEST(pipe_as_the_pack_is_refused_unopened)
{
    const char *around = test_directory();
    test_shell(around, "mkfifo model.tar");
    struct pack_store *store;
    ck_assert_int_eq(pack_open(test_arena, test_path(around, "model.tar"), &store, &test_error),
                     PACK_FAILED);
    assert_contains(test_error.message, "named pipe");
}

TEST(folders_nested_beyond_the_limit)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    struct pack_buffer path = {.arena = test_arena};
    for (int depth = 0; depth < PACK_MAX_PATH_DEPTH; depth++)
        pack_buffer_puts(&path, "d/");
    test_write(pack, pack_format(test_arena, "%snote.txt", path.data), "");
    expect_clean(test_validate(pack, NULL));
    test_write(pack, pack_format(test_arena, "%sd/note.txt", path.data), "");
    expect_only(test_validate(pack, NULL), "limit-exceeded", 0, "limit of 64");
}
