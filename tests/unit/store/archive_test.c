/* Archives give what their directories give, and write nothing but a temporary copy. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/number.h"
#include "store/archive.h"
#include "store/digest.h"
#include "store/limits.h"
#include "support/findings.h"

static const struct {
    const char *name, *command;
} formats[] = {
    {"a.tar", "tar --format=pax -cf a.tar pack"},
    {"a.tar.gz", "tar -C pack -czf a.tar.gz ."},
    {"a.tar.xz", "tar -S -I 'xz -0' -cf a.tar.xz ./pack"},
    {"a.tar.zst", "tar -S --format=pax --zstd -cf a.tar.zst pack"},
    {"a.zip", "zip -qry1 a.zip pack"},
    {"unnamed", "tar -czf unnamed pack"},
};

static struct pack_store *open_store(const char *path)
{
    struct pack_store *store;
    assert_ok(pack_open(test_arena, path, &store, &test_error));
    return store;
}

static void describe_tree(struct pack_buffer *text, struct pack_file *directory)
{
    struct pack_files entries = pack_file_list(directory);
    PACK_EACH (item, entries) {
        struct pack_file *file = *item;
        struct pack_problem problem = {0};
        const char *digest =
            file->kind == PACK_FILE_REGULAR ? pack_digest_file(file, PACK_SHA1, &problem) : "";
        pack_buffer_printf(text, "%s %d %" PRIu64 " %.8s\n", file->path, file->kind, file->size,
                           digest ? digest : problem.message);
        if (!file->link)
            describe_tree(text, file);
    }
}

/* Every file with its digest, then the components, then the findings. */
static const char *describe(const char *path)
{
    struct pack_buffer text = {.arena = test_arena};
    struct pack_store *store = open_store(path);
    describe_tree(&text, pack_store_root(store));
    static const struct pack_validate_options options;
    const struct pack_validation *result = pack_validate_store(store, path, &options);
    PACK_EACH (part, result->inventory->parts)
        pack_buffer_printf(&text, "%s %d %" PRIu64 "\n", (*part)->name, (*part)->status,
                           (*part)->total_bytes);
    PACK_EACH (diag, result->sink.diags)
        pack_buffer_printf(&text, "%s %s\n", (*diag)->rule->id, (*diag)->message);
    return text.data;
}

static const char *example_in_a_folder(void)
{
    const char *around = test_directory();
    test_shell(EXAMPLE_PACK,
               pack_format(test_arena, "cp -R --no-preserve=mode . '%s/pack'", around));
    return around;
}

static const char *const changes[] = {
    "truncate -s -9 model.onnx.data",
    "rm -f policies/stop.onnx",
    "mkdir -p extra && ln -f model.onnx extra/model.onnx",
    "mv policies real && ln -s real policies",
    "mv tokenizer.json words.json && ln -s words.json tokenizer.json",
    "ln -sf loop loop",
    "mkdir -p empty/nested",
    "truncate -s 700000 sparse.bin && echo middle >> sparse.bin && truncate -s 1500000 sparse.bin",
    "seq 90000 > long.csv",
    "mkdir -p 'mod\xc3\xa8le v2' && echo > 'mod\xc3\xa8le v2/x.gguf'",
    "echo > $(printf %0200d 1).txt",
};

TEST_EACH(directory_and_archive_agree, 3 * PACK_COUNT_OF(formats))
{
    const char *around = example_in_a_folder(), *pack = test_path(around, "pack");
    uint64_t seed = (uint64_t)_i + 1;
    struct pack_buffer script = {.arena = test_arena};
    for (size_t i = 0; i < PACK_COUNT_OF(changes); i++) {
        if (test_random(&seed) % 2)
            pack_buffer_printf(&script, "%s && ", changes[i]);
    }
    size_t format = _i % PACK_COUNT_OF(formats);
    pack_buffer_printf(&script, "cd .. && %s", formats[format].command);
    test_shell(pack, script.data);
    ck_assert_str_eq(describe(test_path(around, formats[format].name)), describe(pack));
}

TEST_EACH(cut_archive_is_an_error, PACK_COUNT_OF(formats))
{
    const char *around = example_in_a_folder();
    test_shell(around, pack_format(test_arena, "%s && truncate -s 60000 %s", formats[_i].command,
                                   formats[_i].name));
    expect_only(test_validate(test_path(around, formats[_i].name), NULL), "archive-unreadable", 0,
                formats[_i].name);
}

TEST(tar_cut_inside_an_entry_that_is_skipped)
{
    const char *around = test_directory();
    test_shell(around, "truncate -s 3M x.bin && tar -cf a.tar x.bin && truncate -s 2M a.tar");
    expect_only(test_validate(test_path(around, "a.tar"), NULL), "archive-unreadable", 0, NULL);
}

TEST(zip_with_a_wrong_checksum)
{
    const char *around = example_in_a_folder();
    test_shell(around, "zip -qr0 a.zip pack");
    test_replace(around, "a.zip", NULL, "pre_adapter", "pre_adaptor");
    expect_only(test_validate(test_path(around, "a.zip"), NULL), "archive-unreadable", 0, "CRC");
}

TEST(gzip_checksum_is_compared_under_deep_and_before_unpacking)
{
    const char *around = example_in_a_folder(), *archive = test_path(around, "a.tgz"), *path;
    const struct pack_validate_options deep = {.deep = true};
    test_shell(around, "tar -czf a.tgz pack");
    expect_clean(test_validate(archive, &deep));
    struct pack_slice bytes = test_read(around, "a.tgz");
    ((char *)bytes.data)[bytes.length - 6] ^= 1;
    test_write_bytes(around, "a.tgz", bytes);
    expect_only(test_validate(archive, &deep), "archive-unreadable", 0, "gzip checksum");
    ck_assert_int_eq(pack_file_real_path(pack_store_root(open_store(archive)), &path, &test_error),
                     PACK_INVALID);
}

TEST(zip_checksum_of_a_payload_is_compared_under_deep)
{
    const char *around = example_in_a_folder(), *archive = test_path(around, "a.zip");
    test_write(around, "pack/film.mp4", "first frame");
    test_shell(around, "truncate -s 1M pack/film.mp4 && echo last frame >> pack/film.mp4 && "
                       "zip -qr0 a.zip pack");
    test_replace(around, "a.zip", NULL, "last frame", "lost frame");
    expect_clean(test_validate(archive, NULL));
    expect_only(test_validate(archive, &(struct pack_validate_options){.deep = true}),
                "archive-unreadable", 0, "film.mp4");
}

static void expect_undecodable(const char *path, const char *cause)
{
    struct pack_store *store;
    ck_assert_int_eq(pack_open(test_arena, path, &store, &test_error), PACK_UNSUPPORTED);
    assert_contains(test_error.message, cause);
}

TEST(what_cannot_be_decoded_is_no_fault_of_the_pack)
{
    const char *around = example_in_a_folder();
    test_shell(around, "zip -qr0 -P word secret.zip pack && zip -q a.zip pack/tokenizer.json && "
                       "tar -c pack | zstd -q1 --long=31 > a.tar.zst");
    expect_undecodable(test_path(around, "secret.zip"), "encrypted");
    expect_undecodable(test_path(around, "a.tar.zst"), "--long=31");

    const char deflate64 = 9;
    struct pack_slice zip = test_read(around, "a.zip");
    ((char *)zip.data)[8] = deflate64;
    ((char *)zip.data)[pack_text_find(zip, 0, pack_text_of("PK\1\2")) + 10] = deflate64;
    test_write_bytes(around, "a.zip", zip);
    expect_undecodable(test_path(around, "a.zip"), "deflation-64");
}

TEST(windows_zip_with_backslashes_and_code_page_437)
{
    const char *around = example_in_a_folder();
    test_shell(around, "mv pack modXle && zip -qr0 a.zip modXle");
    struct pack_slice zip = test_read(around, "a.zip");
    for (size_t at = 0; (at = pack_text_find(zip, at, pack_text_of("modXle/"))) != SIZE_MAX;) {
        char *name = (char *)zip.data + at;
        size_t length = pack_little_endian(name - (memcmp(name - 30, "PK\3\4", 4) ? 18 : 4), 2);
        for (size_t i = 0; i < length; i++)
            name[i] = (char)(name[i] == '/' ? '\\' : name[i] == 'X' ? '\x8a' : name[i]);
    }
    test_write_bytes(around, "a.zip", zip);
    expect_clean(test_validate(test_path(around, "a.zip"), NULL));
    ck_assert_str_eq(pack_store_root(open_store(test_path(around, "a.zip")))->name,
                     "mod\xc3\xa8le");
}

static const struct {
    const char *name, *command;
    size_t most_passes;
} backwards[] = {
    {"a.tar", "tar -cf a.tar $(ls -r parts/*)", 0},
    {"a.zip", "zip -q0 a.zip $(ls -r parts/*)", 0},
    {"a.zip", "zip -q1 a.zip $(ls -r parts/*)", 140}, /* each of these seeks to its entry */
    {"a.tar.zst", "tar -S --zstd -cf a.tar.zst $(ls -r parts/*)", 3},
};

TEST_EACH(entries_read_against_their_order_take_few_passes, PACK_COUNT_OF(backwards))
{
    const char *around = test_directory();
    test_shell(around, "mkdir parts && for i in $(seq 100 239); do seq $i 3000 > parts/$i && "
                       "truncate -s 300K parts/$i && echo $i >> parts/$i; done");
    test_shell(around, backwards[_i].command);
    struct pack_store *store = open_store(test_path(around, backwards[_i].name));
    struct pack_buffer packed = {.arena = test_arena}, plain = {.arena = test_arena};
    describe_tree(&packed, pack_store_root(store));
    describe_tree(&plain, pack_store_root(open_store(test_path(around, "parts"))));
    ck_assert(pack_streq(packed.data, plain.data));
    ck_assert_uint_le(store->archive->passes, backwards[_i].most_passes);
}

TEST(text_beyond_memory_takes_no_further_pass_and_leaves_no_file)
{
    const char *around = test_directory();
    test_shell(around, "mkdir tmp && yes '[1, 2]' | head -c 40M > 0.json && "
                       "for i in 1 2 3 4 5; do ln 0.json $i.json; done && "
                       "tar --hard-dereference -I 'zstd -1' -cf a.tar.zst *.json");
    setenv("TMPDIR", test_path(around, "tmp"), 1);
    struct pack_store *store = open_store(test_path(around, "a.tar.zst"));
    test_shell(around, "rmdir tmp");
    struct pack_problem problem = {0};
    struct pack_slice last;
    ck_assert(pack_file_read(test_arena, pack_file_find(pack_store_root(store), "5.json"),
                             UINT64_MAX, &last, &problem));
    ck_assert(pack_text_equal(last, test_read(around, "5.json")));
    ck_assert_uint_gt(store->archive->spool.in_file, 0);
    ck_assert_uint_eq(store->archive->passes, 0);
}

TEST(last_of_repeated_entries_counts_and_clutter_is_no_second_folder)
{
    const char *around = example_in_a_folder();
    test_shell(around, "mv pack/model.onnx good && echo bad > pack/model.onnx && "
                       "mkdir -p __MACOSX/pack && echo > __MACOSX/pack/._model.onnx && "
                       "tar -cf a.tar pack __MACOSX && mv good pack/model.onnx && "
                       "tar -rf a.tar pack/model.onnx");
    expect_clean(test_validate(test_path(around, "a.tar"), NULL));
    ck_assert_str_eq(pack_store_root(open_store(test_path(around, "a.tar")))->name, "pack");
}

TEST(large_files_take_one_pass)
{
    const char *around = example_in_a_folder();
    test_shell(around, "truncate -s 2M pack/model.onnx.data && yes '' | head -300000 | "
                       "tee -a pack/tokenizer.json >> pack/inference_metadata.yaml && "
                       "tar -czf a.tgz pack");
    struct pack_store *store = open_store(test_path(around, "a.tgz"));
    static const struct pack_validate_options options;
    ck_assert_uint_eq(pack_sink_count(&pack_validate_store(store, "", &options)->sink, PACK_ERROR),
                      0);
    ck_assert_uint_eq(store->archive->passes, 0);
    ck_assert_uint_lt(store->archive->spool.in_memory, 3 * PACK_MIB / 2);
}

static const char *const escapes[] = {
    "tar -P --transform 's,^note,../note,' -cf a.tar pack note",
    "tar -P --transform 's,^note,pack/../../note,' -cf a.tar pack note",
    "tar -P -cf a.tar pack \"$PWD/note\"",
    "ln -s ../note pack/link && tar -cf a.tar pack",
    "ln -sf \"$PWD/note\" pack/model.onnx.data && tar -cf a.tar pack",
    "ln note pack/z && tar -P --xform 's,^note,../note,RS;s,^note,pack/y,' -cf a.tar note pack",
};

TEST_EACH(entry_that_leads_outside_is_an_error_and_nothing_is_written, PACK_COUNT_OF(escapes))
{
    const char *around = example_in_a_folder(), *archive = test_path(around, "a.tar");
    test_write(around, "note", "text");
    test_shell(around, pack_format(test_arena, "mkdir tmp && (%s) 2>/dev/null", escapes[_i]));
    bool is_named = strstr(escapes[_i], "model.onnx.data");
    expect_only(test_validate(archive, NULL), is_named ? "file-outside" : "archive-entry-outside",
                0, "note");
    setenv("TMPDIR", test_path(around, "tmp"), 1);
    const char *path;
    ck_assert_int_eq(pack_file_real_path(pack_store_root(open_store(archive)), &path, &test_error),
                     PACK_INVALID);
    test_shell(around, "rmdir tmp");
}

TEST(unpacked_copy_is_whole_and_goes_with_the_arena)
{
    const char *around = example_in_a_folder(), *archive = test_path(around, "a.tgz"), *path;
    test_shell(around, "mkdir tmp && ln -s policies pack/alias && ln -s model.onnx pack/link && "
                       "ln pack/tokenizer.json pack/hard && truncate -s 1M pack/hole && "
                       "tar -Sczf a.tgz pack");
    setenv("TMPDIR", test_path(around, "tmp"), 1);
    struct pack_arena *arena = pack_arena_child(test_arena);
    struct pack_store *store;
    assert_ok(pack_open(arena, archive, &store, &test_error));
    test_shell(around, "test -z \"$(ls tmp)\"");
    assert_ok(
        pack_file_real_path(pack_file_find(pack_store_root(store), "link"), &path, &test_error));
    ck_assert_int_eq(access(path, R_OK), 0);
    test_shell(around, "diff -r pack tmp/pack-*");
    pack_arena_destroy(arena);
    test_shell(around, "rmdir tmp");
}

TEST(removal_is_final_and_a_bad_place_is_named)
{
    const char *around = example_in_a_folder(), *archive = test_path(around, "a.tar"), *path;
    test_shell(around, "mkdir tmp && tar -cf a.tar pack");
    setenv("TMPDIR", test_path(around, "tmp"), 1);
    struct pack_store *early = open_store(archive), *late = open_store(archive);
    assert_ok(pack_file_real_path(pack_store_root(late), &path, &test_error));
    pack_store_remove_temporary(late);
    pack_store_remove_temporary(early);
    ck_assert_int_eq(pack_file_real_path(pack_store_root(early), &path, &test_error), PACK_FAILED);
    test_shell(around, "rmdir tmp");
    ck_assert_int_eq(pack_file_real_path(pack_store_root(open_store(archive)), &path, &test_error),
                     PACK_FAILED);
    assert_contains(test_error.message, "TMPDIR");
}

static void add_tar_header(struct pack_buffer *tar, const char *name, uint64_t size)
{
    char header[512] = {0};
    snprintf(header, 100, "%s", name);
    snprintf(header + 124, 13, "%012" PRIo64, size);
    snprintf(header + 148, 10, "        0");
    snprintf(header + 257, 8, "ustar  ");
    unsigned sum = 0;
    for (size_t i = 0; i < sizeof header; i++)
        sum += (unsigned char)header[i];
    snprintf(header + 148, 7, "%06o", sum & 0777777);
    pack_buffer_add(tar, header, sizeof header);
}

TEST(expansion_beyond_the_limit_is_refused_at_the_header)
{
    const char *around = test_directory();
    struct pack_buffer tar = {.arena = test_arena};
    add_tar_header(&tar, "model.onnx", (PACK_MAX_EXPANSION_GIB + 1) * PACK_GIB);
    test_write_bytes(around, "a.tar", (struct pack_slice){tar.data, tar.length});
    expect_only(test_validate(test_path(around, "a.tar"), NULL), "limit-exceeded", 0, "expands");
}

TEST(many_entries_get_a_smaller_allowance)
{
    const char *around = test_directory();
    struct pack_buffer tar = {.arena = test_arena};
    for (size_t i = 0; i < PACK_MAX_FEW_ENTRIES; i++)
        add_tar_header(&tar, "again", 0);
    add_tar_header(&tar, "last", 2 * PACK_GIB);
    test_write_bytes(around, "a.tar", (struct pack_slice){tar.data, tar.length});
    expect_only(test_validate(test_path(around, "a.tar"), NULL), "limit-exceeded", 0,
                "more than 2500 entries");
}

TEST(entries_beyond_the_limit)
{
    const char *around = test_directory();
    struct pack_buffer tar = {.arena = test_arena};
    add_tar_header(&tar, "again", 0);
    while (tar.length <= (size_t)512 * PACK_MAX_ENTRIES)
        pack_buffer_add(&tar, pack_strndup(test_arena, tar.data, tar.length), tar.length);
    test_write_bytes(around, "a.tar", (struct pack_slice){tar.data, tar.length});
    expect_only(test_validate(test_path(around, "a.tar"), NULL), "limit-exceeded", 0, "100000");
}
