/* usage: generate-docs man|completions PROGRAM DIRECTORY */
#include <errno.h>
#include <string.h>

#include "generate.h"

struct request {
    const char *kind, *directory;
    struct page page;
};

static enum pack_status write_named(const struct request *request, const char *name,
                                    void (*write)(const struct page *), struct pack_error *error)
{
    struct page page = request->page;
    const char *path = pack_format(page.arena, "%s/%s", request->directory, name);
    page.file = fopen(path, "w");
    if (!page.file)
        return pack_fail(error, PACK_FAILED, "%s: %s", path, strerror(errno));
    write(&page);
    bool failed = ferror(page.file);
    if (fclose(page.file) != 0 || failed)
        return pack_fail(error, PACK_FAILED, "%s: %s", path, strerror(errno));
    return PACK_OK;
}

/* The file's name is the program's, between `prefix` and `suffix`. */
static enum pack_status write_file(const struct request *request, const char *prefix,
                                   const char *suffix, void (*write)(const struct page *),
                                   struct pack_error *error)
{
    const struct page *page = &request->page;
    return write_named(request, pack_format(page->arena, "%s%s%s", prefix, page->program, suffix),
                       write, error);
}

static enum pack_status generate(struct pack_arena *arena, void *context, struct pack_error *error)
{
    struct request *request = context;
    request->page.arena = arena;
    if (pack_streq(request->kind, "completions")) {
        PACK_TRY(write_file(request, "", ".bash", write_bash, error));
        PACK_TRY(write_file(request, "_", "", write_zsh, error));
        return write_file(request, "", ".fish", write_fish, error);
    }
    PACK_TRY(write_file(request, "", ".1", write_program_page, error));
    PACK_TRY(write_file(request, "", "-config.5", write_config_page, error));
    PACK_TRY(write_file(request, "", "-rules.7", write_rules_page, error));
    PACK_TRY(write_named(request, "libpack.3", write_library_page, error));
    for (const struct command *const *command = all_commands; *command; command++) {
        request->page.command = *command;
        PACK_TRY(write_file(request, "", pack_format(arena, "-%s.1", (*command)->name),
                            write_command_page, error));
    }
    return PACK_OK;
}

int main(int argc, char **argv)
{
    if (argc != 4 || !pack_is_one_of(argv[1], "man completions")) {
        fputs("usage: generate-docs man|completions PROGRAM DIRECTORY\n", stderr);
        return PACK_FAILED;
    }
    struct request request = {argv[1], argv[3], {.program = argv[2]}};
    struct pack_error error;
    enum pack_status status = pack_arena_run(generate, &request, &error);
    if (status != PACK_OK)
        fprintf(stderr, "generate-docs: %s\n", error.message);
    return (int)status;
}
