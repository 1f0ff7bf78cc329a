/* The commands, and the options that they all take. */
#include "command.h"

#include <errno.h>

const struct command *const all_commands[] = {
    &components_command, &validate_command, &inspect_command, &run_command,      &tokenize_command,
    &diff_command,       &fix_command,      &explain_command, &selftest_command, NULL,
};

const struct option_spec common_options[] = {
    {"color", "WHEN", "use colour; auto honours NO_COLOR", "auto always never"},
    {"help", NULL, "show this help", NULL},
    {0},
};

const struct option_spec program_options[] = {
    {"selftest", NULL, "run the known-answer checks; also spelt --self-test", NULL},
    {"version", NULL, "show the version", NULL},
    {0},
};

void flush_output(struct invocation *call)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && !call->write_error)
        call->write_error = errno ? errno : EIO;
}
