/* Sessions of ONNX Runtime, and the tensors that go in and out. */
#include "run/ort/ort.h"

#include <ctype.h>
#include <string.h>

#include "base/clock.h"

enum {
    FIRST_VERSION_CONTINUING_PROMPTS = 20,
    FIRST_VERSION_WITH_DATA_FOLDER = 21,
};

struct pack_backend_session {
    struct pack_backend *backend;
    OrtSession *handle;
    const struct pack_interrupt *interrupt;
};

const char *pack_backend_version(const struct pack_backend *backend)
{
    return backend->version;
}

const char *pack_backend_provider(struct pack_arena *arena, const struct pack_backend *backend)
{
    char *name = pack_strdup(arena, backend->provider ? backend->provider : "cpu");
    char *suffix = strstr(name, "ExecutionProvider");
    if (suffix)
        *suffix = '\0';
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return name;
}

bool pack_backend_continues_prompts(const struct pack_backend *backend)
{
    return !backend->provider && backend->minor_version >= FIRST_VERSION_CONTINUING_PROMPTS;
}

bool pack_backend_takes_edits(const struct pack_backend *backend)
{
    return backend->minor_version >= FIRST_VERSION_WITH_DATA_FOLDER;
}

static void attach(const OrtApi *api, struct pack_tensor *tensor, OrtValue *value)
{
    tensor->handle = value;
    tensor->release_handle = (void (*)(void *))api->ReleaseValue;
}

/* Views of the tensors' own memory, each made once. An absent tensor gives NULL. */
static enum pack_status view_all(const struct pack_backend *backend, struct pack_arena *scratch,
                                 struct pack_tensor *const *tensors, size_t count,
                                 OrtValue ***out_values, struct pack_error *error)
{
    const OrtApi *api = backend->api;
    OrtValue **values = *out_values = PACK_NEW_ARRAY(scratch, OrtValue *, count);
    for (size_t i = 0; i < count; i++) {
        struct pack_tensor *tensor = tensors[i];
        if (tensor && !tensor->handle) {
            ORT_TRY(CreateTensorWithDataAsOrtValue(
                backend->memory, tensor->data, pack_tensor_bytes(tensor), tensor->dims,
                (size_t)tensor->rank, (ONNXTensorElementDataType)tensor->dtype, &values[i]));
            attach(api, tensor, values[i]);
        }
        values[i] = tensor ? tensor->handle : NULL;
    }
    return PACK_OK;
}

static enum pack_status add_provider(const struct pack_backend *backend, struct pack_arena *scratch,
                                     OrtSessionOptions *options, struct pack_error *error)
{
    const OrtApi *api = backend->api;
    if (pack_starts_with(backend->provider, "CUDA")) {
        OrtCUDAProviderOptionsV2 *cuda;
        ORT_TRY(CreateCUDAProviderOptions(&cuda));
        ORT_DEFER(scratch, CUDAProviderOptions, cuda);
        ORT_TRY(SessionOptionsAppendExecutionProvider_CUDA_V2(options, cuda));
    } else {
        ORT_TRY(SessionOptionsAppendExecutionProvider(options, backend->provider, NULL, NULL, 0));
    }
    return PACK_OK;
}

static enum pack_status add_data(const struct pack_backend *backend, struct pack_arena *scratch,
                                 const struct pack_model *model, OrtSessionOptions *options,
                                 struct pack_error *error)
{
    const OrtApi *api = backend->api;
    if (model->source.data_folder) {
        if (!pack_backend_takes_edits(backend))
            return pack_fail(
                error, PACK_FAILED,
                "adapters and linked weights need ONNX Runtime 1.%d, and this is 1.%ld",
                FIRST_VERSION_WITH_DATA_FOLDER, backend->minor_version);
        ORT_TRY(AddSessionConfigEntry(options,
                                      "session.model_external_initializers_file_folder_path",
                                      model->source.data_folder));
    }
    if (model->tensors.count == 0)
        return PACK_OK;
    OrtValue **values;
    PACK_TRY(
        view_all(backend, scratch, model->tensors.items, model->tensors.count, &values, error));
    ORT_TRY(AddExternalInitializers(options, model->tensor_names.items,
                                    (const OrtValue *const *)values, model->tensors.count));
    return PACK_OK;
}

static enum pack_status configure(const struct pack_backend *backend, struct pack_arena *scratch,
                                  const struct pack_model *model, OrtSessionOptions *options,
                                  struct pack_error *error)
{
    const OrtApi *api = backend->api;
    ORT_TRY(DisablePerSessionThreads(options));
    ORT_TRY(SetSessionLogSeverityLevel(options, ORT_LOGGING_LEVEL_FATAL));
    /* A pattern is kept for every input shape, and decoding never repeats one. */
    ORT_TRY(DisableMemPattern(options));
    /* The CPU widens float16 weights as it loads them. Folding their transposes and packing them
     * would copy them all twice more, for a few percent of a step. */
    if (model->large_half_weights && !backend->provider) {
        ORT_TRY(AddSessionConfigEntry(options, "session.disable_prepacking", "1"));
        ORT_TRY(AddSessionConfigEntry(options, "optimization.disable_specified_optimizers",
                                      "ConstantFolding"));
    }
    if (backend->provider)
        PACK_TRY(add_provider(backend, scratch, options, error));
    return add_data(backend, scratch, model, options, error);
}

enum pack_status pack_backend_open(struct pack_arena *arena, struct pack_backend *backend,
                                   const struct pack_model *model,
                                   struct pack_backend_session **out_session,
                                   struct pack_error *error)
{
    const OrtApi *api = backend->api;
    struct pack_arena *scratch = pack_arena_child(arena);
    struct pack_backend_session *session = PACK_NEW(arena, struct pack_backend_session);
    session->backend = backend;
    session->interrupt = model->interrupt;
    OrtSessionOptions *options;
    ORT_TRY(CreateSessionOptions(&options));
    ORT_DEFER(scratch, SessionOptions, options);
    PACK_TRY(configure(backend, scratch, model, options, error));

    const OrtEnv *environment = backend->environment;
    OrtStatus *result =
        model->source.path
            ? api->CreateSession(environment, model->source.path, options, &session->handle)
            : api->CreateSessionFromArray(environment, model->source.bytes.data,
                                          model->source.bytes.length, options, &session->handle);
    pack_arena_destroy(scratch);
    PACK_TRY(pack_ort_check(api, result, PACK_INVALID, error));
    ORT_DEFER(arena, Session, session->handle);
    *out_session = session;
    return PACK_OK;
}

static enum pack_status read_shape(const OrtApi *api, const OrtTensorTypeAndShapeInfo *info,
                                   struct pack_tensor *tensor, struct pack_error *error)
{
    ONNXTensorElementDataType number;
    size_t rank;
    ORT_TRY(GetTensorElementType(info, &number));
    ORT_TRY(GetDimensionsCount(info, &rank));
    tensor->dtype = pack_dtype_from_onnx(number);
    if (pack_dtype_bits(tensor->dtype) < 8)
        return pack_fail(error, PACK_UNSUPPORTED, "a run cannot hold tensors of %s",
                         pack_dtype_name(tensor->dtype));
    if (rank > PACK_MAX_RANK)
        return pack_fail(error, PACK_UNSUPPORTED, "it has %zu axes, and the limit is %d", rank,
                         PACK_MAX_RANK);
    tensor->rank = (int)rank;
    ORT_TRY(GetDimensions(info, tensor->dims, rank));
    if (!pack_shape_count(tensor->rank, tensor->dims, &tensor->count))
        return pack_fail(error, PACK_INVALID, "its shape overflows");
    return PACK_OK;
}

/* Points a tensor at the value that it has been given. */
static enum pack_status describe(const OrtApi *api, struct pack_tensor *tensor,
                                 struct pack_error *error)
{
    int is_tensor = 0;
    if (tensor->handle)
        ORT_TRY(IsTensor(tensor->handle, &is_tensor));
    if (!is_tensor)
        return pack_fail(error, PACK_UNSUPPORTED, "it is not a tensor");
    OrtTensorTypeAndShapeInfo *info;
    ORT_TRY(GetTensorTypeAndShape(tensor->handle, &info));
    enum pack_status status = read_shape(api, info, tensor, error);
    api->ReleaseTensorTypeAndShapeInfo(info);
    if (status == PACK_OK && tensor->count > 0)
        ORT_TRY(GetTensorMutableData(tensor->handle, &tensor->data));
    return status;
}

/* A graph whose input is also its output hands back memory that the result does not own. */
static void unshare(struct pack_arena *arena, const struct pack_feed *inputs,
                    struct pack_tensor **output)
{
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->tensors[i]->data == (*output)->data) {
            struct pack_tensor *copy = pack_tensor_copy(arena, *output);
            pack_tensor_release(*output);
            *output = copy;
            return;
        }
    }
}

enum pack_status pack_backend_run(struct pack_arena *arena, struct pack_arena *scratch,
                                  struct pack_backend_session *session,
                                  const struct pack_feed *inputs, const struct pack_feed *outputs,
                                  double *seconds, struct pack_error *error)
{
    const struct pack_backend *backend = session->backend;
    const OrtApi *api = backend->api;
    OrtValue **given, **results;
    PACK_TRY(view_all(backend, scratch, inputs->tensors, inputs->count, &given, error));
    PACK_TRY(view_all(backend, scratch, outputs->tensors, outputs->count, &results, error));
    /* Nothing may be allocated between the call and the moment each result has an owner. */
    bool *fresh = PACK_NEW_ARRAY(scratch, bool, outputs->count);
    for (size_t i = 0; i < outputs->count; i++) {
        fresh[i] = !outputs->tensors[i];
        if (fresh[i])
            outputs->tensors[i] = pack_tensor_shell(arena);
    }

    double start = pack_clock_seconds();
    OrtStatus *result = api->Run(session->handle, session->interrupt->options, inputs->names,
                                 (const OrtValue *const *)given, inputs->count, outputs->names,
                                 outputs->count, results);
    *seconds += pack_clock_seconds() - start;
    for (size_t i = 0; i < outputs->count; i++) {
        if (fresh[i])
            attach(api, outputs->tensors[i], results[i]);
    }
    enum pack_status outcome = pack_ort_check(api, result, PACK_INVALID, error);
    PACK_TRY(pack_interrupt_status(session->interrupt, error));
    PACK_TRY(outcome);

    for (size_t i = 0; i < outputs->count; i++) {
        if (!fresh[i])
            continue;
        PACK_TRY_IN(describe(api, outputs->tensors[i], error), error, "output port `%s`",
                    outputs->names[i]);
        unshare(arena, inputs, &outputs->tensors[i]);
    }
    return PACK_OK;
}
