#include "support/files.h"

#include <endian.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void test_shell(const char *directory, const char *command)
{
    const char *line = pack_format(test_arena, "cd '%s' && %s", directory, command);
    ck_assert_msg(system(line) == 0, "failed: %s", line);
}

static void remove_directory(void *path)
{
    char command[4200];
    snprintf(command, sizeof command, "chmod -R u+rwX '%s'; rm -rf '%s'", (char *)path,
             (char *)path);
    ck_assert_int_eq(system(command), 0);
}

const char *test_directory(void)
{
    const char *base = getenv("TMPDIR");
    char *path = pack_format(test_arena, "%s/pack-test-XXXXXX", base ? base : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(path));
    pack_arena_defer(test_arena, remove_directory, path);
    return path;
}

const char *test_copy(const char *source)
{
    const char *directory = test_directory();
    test_shell(source, pack_format(test_arena, "cp -R --no-preserve=mode . '%s'", directory));
    return directory;
}

const char *test_path(const char *directory, const char *name)
{
    return pack_format(test_arena, "%s/%s", directory, name);
}

static int create(const char *directory, const char *name, int flags)
{
    char *path = pack_format(test_arena, "%s/%s", directory, name);
    for (char *slash = path + strlen(directory) + 1; (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | flags, 0666);
    ck_assert_msg(descriptor >= 0, "cannot create %s", path);
    return descriptor;
}

void test_write_bytes(const char *directory, const char *name, struct pack_slice bytes)
{
    int descriptor = create(directory, name, O_TRUNC);
    ck_assert_int_eq(write(descriptor, bytes.data, bytes.length), (ssize_t)bytes.length);
    close(descriptor);
}

void test_write(const char *directory, const char *name, const char *text)
{
    test_write_bytes(directory, name, pack_text_of(text));
}

void test_resize(const char *directory, const char *name, uint64_t size)
{
    int descriptor = create(directory, name, 0);
    ck_assert_int_eq(ftruncate(descriptor, (off_t)size), 0);
    close(descriptor);
}

struct pack_slice test_read(const char *directory, const char *name)
{
    FILE *file = fopen(test_path(directory, name), "rb");
    ck_assert_msg(file != NULL, "cannot read %s/%s", directory, name);
    struct pack_buffer bytes = {.arena = test_arena};
    char chunk[8192];
    for (size_t count; (count = fread(chunk, 1, sizeof chunk, file)) > 0;)
        pack_buffer_add(&bytes, chunk, count);
    fclose(file);
    return (struct pack_slice){pack_buffer_text(&bytes), bytes.length};
}

static size_t find(struct pack_slice bytes, size_t from, const char *text)
{
    const char *at = memmem(bytes.data + from, bytes.length - from, text, strlen(text));
    ck_assert_msg(at != NULL, "the file has no `%s`", text);
    return (size_t)(at - bytes.data);
}

static uint32_t line_at(struct pack_slice bytes, size_t offset)
{
    uint32_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += bytes.data[i] == '\n';
    return line;
}

uint32_t test_line_of(const char *directory, const char *name, const char *anchor, const char *text)
{
    struct pack_slice bytes = test_read(directory, name);
    return line_at(bytes, find(bytes, anchor ? find(bytes, 0, anchor) : 0, text));
}

uint32_t test_replace(const char *directory, const char *name, const char *anchor, const char *old,
                      const char *replacement)
{
    struct pack_slice bytes = test_read(directory, name);
    size_t start = find(bytes, anchor ? find(bytes, 0, anchor) : 0, old), end = start + strlen(old);
    struct pack_buffer edited = {.arena = test_arena};
    pack_buffer_add(&edited, bytes.data, start);
    pack_buffer_puts(&edited, replacement);
    pack_buffer_add(&edited, bytes.data + end, bytes.length - end);
    test_write_bytes(directory, name, (struct pack_slice){edited.data, edited.length});
    return line_at(bytes, start);
}

void test_write_safetensors(const char *directory, const char *name, const char *header,
                            size_t bytes)
{
    struct pack_buffer out = {.arena = test_arena};
    uint64_t padded = (strlen(header) + 7) / 8 * 8, size = htole64(padded);
    pack_buffer_add(&out, &size, sizeof size);
    pack_buffer_printf(&out, "%-*s", (int)padded, test_requote(header));
    test_write_bytes(directory, name, (struct pack_slice){out.data, out.length});
    test_resize(directory, name, out.length + bytes);
}

const char *test_ranked_example(void)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_write_bytes(pack, "inference_metadata.yaml",
                     test_read("testdata/metadata", "ranked-example.yaml"));
    return pack;
}
