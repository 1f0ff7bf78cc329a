/* What all sessions share: the library's errors, and the provider. */
#include "run/ort/ort.h"

#include <string.h>
#include <strings.h>

#include "run/ort/message.h"

#define PROVIDER_SUFFIX "ExecutionProvider"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* ONNX Runtime loses 32 bytes once, when it first looks at the processor. */
PACK_API const char *__lsan_default_suppressions(void)
{
    return "leak:cpuinfo_\n";
}

PACK_API const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
#endif

static bool mentions_any(const char *message, const char *const *phrases)
{
    for (; *phrases; phrases++) {
        if (strstr(message, *phrases))
            return true;
    }
    return false;
}

enum pack_status pack_ort_check(const OrtApi *api, OrtStatus *result, enum pack_status blame,
                                struct pack_error *error)
{
    /* These come under the general code for a failure. */
    static const char *const no_memory[] = {"bad_alloc", "Failed to allocate memory",
                                            "Cannot allocate memory", NULL};
    static const char *const too_new[] = {"Unsupported model IR version", "is under development",
                                          "is not a registered function/op", NULL};
    if (!result)
        return PACK_OK;
    const char *message = api->GetErrorMessage(result);
    if (mentions_any(message, no_memory))
        blame = PACK_FAILED;
    else if (api->GetErrorCode(result) == ORT_NOT_IMPLEMENTED || mentions_any(message, too_new))
        blame = PACK_UNSUPPORTED;
    pack_ort_explain(message, error);
    api->ReleaseStatus(result);
    return blame;
}

static bool names_provider(const char *wanted, const char *provider)
{
    size_t length = strlen(wanted);
    return strncasecmp(wanted, provider, length) == 0 &&
           (!provider[length] || pack_streq(provider + length, PROVIDER_SUFFIX));
}

struct provider_list {
    const OrtApi *api;
    char **names;
    int count;
};

static void release_providers(void *resource)
{
    const struct provider_list *list = resource;
    list->api->ReleaseStatus(list->api->ReleaseAvailableProviders(list->names, list->count));
}

static enum pack_status find_provider(struct pack_backend *backend, struct pack_error *error)
{
    const OrtApi *api = backend->api;
    const char *wanted = backend->options.provider;
    if (!wanted || names_provider(wanted, "CPU" PROVIDER_SUFFIX))
        return PACK_OK;
    struct provider_list *list = PACK_NEW(backend->arena, struct provider_list);
    list->api = api;
    ORT_TRY(GetAvailableProviders(&list->names, &list->count));
    pack_arena_defer(backend->arena, release_providers, list);
    struct pack_strings names = {0};
    for (int i = 0; i < list->count; i++) {
        if (names_provider(wanted, list->names[i])) {
            backend->provider = list->names[i];
            return PACK_OK;
        }
        PACK_APPEND(backend->arena, names, list->names[i]);
    }
    return pack_fail(error, PACK_FAILED, "this ONNX Runtime has no provider `%s`; it has %s",
                     wanted, pack_quote_list(backend->arena, &names, names.count));
}

struct pack_backend *pack_backend_load(struct pack_arena *arena,
                                       const struct pack_backend_options *options)
{
    struct pack_backend *backend = PACK_NEW(arena, struct pack_backend);
    /* Created now, so that the environment outlives every session of a later arena. */
    backend->arena = pack_arena_child(arena);
    if (options)
        backend->options = *options;
    backend->status = pack_ort_load(backend, &backend->failure);
    if (backend->status == PACK_OK)
        backend->status = find_provider(backend, &backend->failure);
    return backend;
}

enum pack_status pack_backend_status(const struct pack_backend *backend, struct pack_error *error)
{
    if (backend->status != PACK_OK)
        *error = backend->failure;
    return backend->status;
}

bool pack_backend_is_custom(const struct pack_backend *backend)
{
    return backend->status == PACK_OK && (backend->options.library || backend->provider);
}
