/* The life of a set of options. */
#include "api/options.h"

struct pack_options *pack_options_create(void)
{
    struct pack_options *options = pack_object_create(sizeof *options);
    if (options) {
        options->request = PACK_REQUEST_INIT;
        options->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    }
    return options;
}

void pack_options_free(struct pack_options *options)
{
    pack_object_release(options);
}

enum pack_status pack_options_change(struct pack_options *options, pack_job job, void *context,
                                     struct pack_error *out_error)
{
    struct pack_error error = {"there are no options to change"};
    if (!options)
        return pack_error_export(PACK_FAILED, &error, NULL, out_error);
    enum pack_status status = pack_object_enter(&options->object, job, context, &error);
    return pack_error_export(status, &error, options->option_prefix, out_error);
}

void pack_options_listen(struct pack_options *options, pack_listener listener, void *payload)
{
    if (!options)
        return;
    options->listener = listener;
    options->payload = payload;
}

void pack_options_cancel(struct pack_options *options)
{
    if (!options)
        return;
    pthread_mutex_lock(&options->lock);
    atomic_store(&options->cancelled, true);
    if (options->executor)
        pack_executor_cancel(options->executor);
    pthread_mutex_unlock(&options->lock);
}

void pack_options_attach(struct pack_options *options, struct pack_executor *executor)
{
    pthread_mutex_lock(&options->lock);
    options->executor = executor;
    pthread_mutex_unlock(&options->lock);
}

enum pack_status pack_options_status(const struct pack_options *options, struct pack_error *error)
{
    return atomic_load(&options->cancelled) ? pack_fail(error, PACK_FAILED, "cancelled") : PACK_OK;
}
