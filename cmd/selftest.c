/* pack --selftest: known answers, from packs that it builds itself. */
#include "ask.h"

static enum pack_status run(struct invocation *call)
{
    return print_answer(call, "text", pack_selftest(call->options, &call->answer, call->error));
}

const struct command selftest_command = {
    .name = "selftest",
    .operands = "",
    .summary = "check this installation against known answers",
    .description =
        "Builds small packs under TMPDIR, lists, validates and runs them with the same code as any "
        "other pack, and compares the results with known answers. Some packs are broken on "
        "purpose, "
        "to show that the checks can fail. It needs no pack, device, network or source tree.\n\n"
        "Without ONNX Runtime the checks of `run` are skipped, and it says so. The exit code is 1 "
        "if any check fails.\n\n"
        "The flags --selftest and --self-test, alone or after `components`, do the same.",
    .options = (const struct option_spec[]){{0}},
    .examples = (const char *const[]){"Check an installation", "", NULL},
    .run = run,
};
