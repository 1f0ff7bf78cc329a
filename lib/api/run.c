/* One request, on a pack or a session. */
#include "api/save.h"
#include "api/session.h"
#include "base/clock.h"
#include "render/run/formats.h"
#include "run/executor.h"
#include "run/files/expect.h"

static enum pack_status check_request(struct pack_api_call *call)
{
    const struct pack_options *options = call->options;
    const struct pack_request *request = &options->request;
    if (request->prompts.count && request->token_rows.count)
        return pack_fail(call->error, PACK_FAILED,
                         "give " PACK_OPTION(prompt) " or " PACK_OPTION(tokens) ", not both");
    bool has_content = request->prompts.count || request->token_rows.count ||
                       request->inputs.count || request->image.data || request->audio.data ||
                       options->has_request_file;
    if (!has_content && !request->smoke)
        return pack_fail(call->error, PACK_FAILED, "give %s TEXT, %s IDS, %s FILE or %s",
                         PACK_OPTION(prompt), PACK_OPTION(tokens), PACK_OPTION(request),
                         PACK_OPTION(smoke));
    if (request->smoke && (has_content || request->adapters.count || options->expected_file))
        return pack_fail(
            call->error, PACK_FAILED,
            "%s makes up its own inputs, and takes no request, adapter or expected result",
            PACK_OPTION(smoke));
    return options->output_dir ? pack_prepare_output_directory(call, options->output_dir) : PACK_OK;
}

/* The message names the first error; the answer has them all, with their places. */
static void add_refusal(struct pack_api_call *call, const struct pack_validation *validation,
                        struct pack_run_report *report)
{
    struct pack_validation shown = *validation;
    shown.sink = (struct pack_sink){.arena = call->arena};
    PACK_EACH (diag, report->result.refusals)
        PACK_APPEND(call->arena, shown.sink.diags, (struct pack_diag *)*diag);
    struct pack_outcome *outcome = PACK_NEW(call->arena, struct pack_outcome);
    *outcome = pack_outcome_of(call->arena, &shown, &(struct pack_filter){0},
                               call->options->option_prefix);
    pack_call_add_diagnostics(call, outcome);
    report->refusal = outcome;
}

static void add_array(struct pack_api_call *call, const char *name,
                      const struct pack_tensor *tensor)
{
    PACK_APPEND(call->arena, call->answer->outputs,
                (struct pack_array){name, pack_dtype_name(tensor->dtype), tensor->dims,
                                    (size_t)tensor->rank, tensor->data});
}

static void add_records(struct pack_api_call *call, const struct pack_result *result)
{
    PACK_EACH (row, result->generations)
        PACK_APPEND(call->arena, call->answer->token_lists,
                    (struct pack_tokens){row->tokens.items, row->tokens.count, row->text.data,
                                         row->text.length});
    PACK_EACH (output, result->outputs) {
        const char *name = output->output->name.text;
        if (output->whole)
            add_array(call, name, output->whole);
        for (size_t row = 0; !output->whole && row < output->rows.count; row++)
            add_array(call, name, output->rows.items[row]);
    }
}

static enum pack_status save_and_compare(struct pack_api_call *call, struct pack_run_report *report)
{
    struct pack_options *options = call->options;
    if (options->output_dir) {
        struct pack_strings *written = PACK_NEW(call->arena, struct pack_strings);
        report->written = written;
        PACK_TRY(pack_call_progress(call, "saving"));
        PACK_TRY(pack_save_outputs(call, options->output_dir, &report->result, written));
    }
    if (!options->expected_file)
        return PACK_OK;
    PACK_TRY_IN(
        pack_expectation_check(call->arena, &options->expectation, &report->result, call->error),
        call->error, "the result differs from %s", options->expected_file);
    return PACK_OK;
}

/* `opening` is the time that it took to make the executor. */
static enum pack_status serve(struct pack_api_call *call, struct pack_executor *executor,
                              double opening)
{
    struct pack_run_report *report = PACK_NEW(call->arena, struct pack_run_report);
    struct pack_result *result = &report->result;
    struct pack_run_observer observer = {call, pack_call_notify, .streams = true};
    enum pack_status status = pack_executor_run(call->arena, executor, &call->options->request,
                                                &observer, result, call->error);
    result->timing.load += opening;
    result->timing.total += opening;
    if (status == PACK_OK) {
        add_records(call, result);
        status = save_and_compare(call, report);
    } else if (result->refusals.count > 0) {
        add_refusal(call, executor->validation, report);
    } else if (result->smoke.count == 0) {
        return status;
    }
    if (status != PACK_OK)
        report->failure = pack_strdup(call->arena, call->error->message);
    pack_call_answer(call, pack_run_formats, report);
    return status;
}

static enum pack_status run_once(struct pack_api_call *call)
{
    PACK_TRY(check_request(call));
    double start = pack_clock_seconds();
    struct pack_executor *executor;
    PACK_TRY(pack_call_executor(call, call->arena, call->pack, &executor));
    return serve(call, executor, pack_clock_seconds() - start);
}

enum pack_status pack_handle_run(struct pack_handle *pack, struct pack_options *options,
                                 struct pack_answer **out_answer, struct pack_error *error)
{
    struct pack_api_call call = {run_once, options, pack, .needs = 1};
    return pack_call(&call, out_answer, error);
}

static enum pack_status run_again(struct pack_api_call *call)
{
    PACK_TRY(check_request(call));
    pack_options_attach(call->options, call->session->executor);
    return serve(call, call->session->executor, 0);
}

enum pack_status pack_session_run(struct pack_session *session, struct pack_options *options,
                                  struct pack_answer **out_answer, struct pack_error *error)
{
    struct pack_api_call call = {run_again, options, .session = session, .needs = 1};
    return pack_call(&call, out_answer, error);
}
