/* Finds ONNX Runtime's library, and loads it. */
#include "run/ort/ort.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/dynlib.h"
#include "base/option.h"

#define LIBRARY_NAME "libonnxruntime.so.1"

#ifndef PACK_ORT_LIBRARY /* the one that the build found */
#define PACK_ORT_LIBRARY NULL
#endif

enum {
    API_VERSION = 12 /* the first with AddExternalInitializers */
};

static enum pack_status adopt(struct pack_backend *backend, const OrtApiBase *base,
                              const char *library, struct pack_error *error)
{
    const char *version = backend->version = base->GetVersionString();
    const char *dot = strchr(version, '.');
    backend->minor_version = dot ? strtol(dot + 1, NULL, 10) : 0;
    const OrtFunction *table = base->GetApi(API_VERSION);
    if (!table)
        return pack_fail(error, PACK_FAILED, "%s is version %s, and 1.%d or later is needed",
                         library, version, API_VERSION);
    OrtApi *api = PACK_NEW(backend->arena, OrtApi);
#define FUNCTION(position, result, name, ...) api->name = (__typeof__(api->name))table[position];
#include "run/ort/functions.def"
#undef FUNCTION
    backend->api = api;
    return PACK_OK;
}

static enum pack_status load_from(struct pack_backend *backend, const char *library,
                                  struct pack_error *error)
{
    static const char *const names[] = {"OrtGetApiBase"};
    struct {
        PACK_DYNLIB_FIELD(OrtGetApiBase)
    } table;
    PACK_TRY(pack_dynlib_load(library, names, PACK_COUNT_OF(names), &table, error));
    return adopt(backend, table.OrtGetApiBase(), library, error);
}

/* The library of an installation, of the Python package, or of an environment that has that. */
static const char *find_in_folder(struct pack_arena *arena, const char *folder)
{
    struct pack_buffer pattern = {.arena = arena};
    for (const char *at = folder; *at; at++) {
        if (strchr("*?[{\\", *at))
            pack_buffer_putc(&pattern, '\\');
        pack_buffer_putc(&pattern, *at);
    }
    pack_buffer_puts(&pattern, "/{{,lib*/python*/*-packages/}onnxruntime/capi/,capi/,,lib/,lib64/}"
                               "libonnxruntime.so{,.[0-9]*}");
    glob_t found;
    char path[PATH_MAX] = "";
    if (glob(pattern.data, GLOB_BRACE, NULL, &found) == 0)
        snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return *path ? pack_strdup(arena, path) : NULL;
}

#ifdef PACK_ORT_LINKED
static enum pack_status search(struct pack_backend *backend, struct pack_error *error)
{
    return adopt(backend, OrtGetApiBase(), LIBRARY_NAME, error);
}
#else
/* Where this code is installed, as a command in `bin/`, a library in `lib/`, or a wheel's library.
 * NULL anywhere else. */
static const char *own_prefix(struct pack_arena *arena)
{
    static const char *const folders[] = {"/bin", "/lib", "/libexec/onnx-pack"};
    Dl_info symbol;
    struct link_map *object;
    char path[PATH_MAX];
    if (!dladdr1(folders, &symbol, (void **)&object, RTLD_DL_LINKMAP) ||
        !realpath(*object->l_name ? object->l_name : "/proc/self/exe", path))
        return NULL;
    *strrchr(path, '/') = '\0';
    for (size_t i = 0; i < PACK_COUNT_OF(folders); i++) {
        if (pack_ends_with(path, folders[i]))
            return pack_strndup(arena, path, strlen(path) - strlen(folders[i]));
    }
    return NULL;
}

/* The prefix of the Python whose packages a virtual environment shares, or NULL. */
static const char *shared_prefix(struct pack_arena *arena, const char *prefix)
{
    FILE *settings = fopen(pack_format(arena, "%s/pyvenv.cfg", prefix), "re");
    if (!settings)
        return NULL;
    char line[PATH_MAX];
    bool shares = false;
    while (!shares && fgets(line, sizeof line, settings))
        shares = pack_starts_with(line, "include-system-site-packages = true");
    fclose(settings);
    if (!shares || !realpath(pack_format(arena, "%s/bin/python", prefix), line))
        return NULL;
    return pack_format(arena, "%.*s/..", (int)(strrchr(line, '/') - line), line);
}

/* Reports the first candidate that exists, since that is the one that was meant to work. */
static enum pack_status search(struct pack_backend *backend, struct pack_error *error)
{
    struct pack_arena *arena = backend->arena;
    const char *prefix = own_prefix(arena);
    const char *shared = prefix ? shared_prefix(arena, prefix) : NULL;
    const char *candidates[] = {
        prefix ? pack_format(arena, "%s/lib/pack/" LIBRARY_NAME, prefix) : NULL,
        prefix ? find_in_folder(arena, prefix) : NULL,
        shared ? find_in_folder(arena, shared) : NULL,
        PACK_ORT_LIBRARY,
    };
    struct pack_error later;
    for (size_t i = 0; i < PACK_COUNT_OF(candidates); i++) {
        if (!candidates[i] || access(candidates[i], F_OK) != 0)
            continue;
        if (load_from(backend, candidates[i], error) == PACK_OK)
            return PACK_OK;
        error = &later;
    }
    return load_from(backend, LIBRARY_NAME, error);
}
#endif

static enum pack_status load_named(struct pack_backend *backend, const char *named,
                                   struct pack_error *error)
{
    struct stat status;
    bool exists = stat(named, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        const char *library = find_in_folder(backend->arena, named);
        if (!library)
            return pack_fail(error, PACK_FAILED,
                             "%s: the folder holds neither libonnxruntime.so nor the Python "
                             "package `onnxruntime`",
                             named);
        return load_from(backend, library, error);
    }
    /* Without a slash the loader would search its own folders, and not this one. */
    if (!strchr(named, '/') && (!*named || exists))
        named = pack_format(backend->arena, "./%s", named);
    return load_from(backend, named, error);
}

enum pack_status pack_ort_load(struct pack_backend *backend, struct pack_error *error)
{
#ifdef PACK_ORT_ABSENT
    return pack_fail(error, PACK_FAILED,
                     "this build has no inference backend: it was made with ORT=no; build it "
                     "again with ONNX Runtime to run packs");
#endif
    /* Microsoft's builds upload telemetry from their first event on, unless they find this set. */
    if (!pack_streq(getenv("ORT_DISABLE_TELEMETRY"), "1") &&
        setenv("ORT_DISABLE_TELEMETRY", "1", 1) != 0)
        return pack_fail(error, PACK_FAILED, "cannot switch off ONNX Runtime's telemetry");
    const char *named = backend->options.library;
    const char *source = PACK_OPTION(ort_lib);
    if (!named && !pack_is_blank(getenv("PACK_ORT_LIB"))) {
        named = backend->options.library = getenv("PACK_ORT_LIB");
        source = "$PACK_ORT_LIB";
    }
    if (named)
        PACK_TRY_IN(load_named(backend, named, error), error, "cannot load ONNX Runtime from %s",
                    source);
    else
        PACK_TRY_IN(search(backend, error), error,
                    "cannot load ONNX Runtime (install onnx-pack[run], or name its "
                    "library with " PACK_OPTION(ort_lib) " or $PACK_ORT_LIB)");
    return PACK_OK;
}
