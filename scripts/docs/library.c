/* libpack(3). */
#include "roff.h"

struct item {
    const char *name, *meaning;
};

#define SWITCH(name, field, help) {#name " (true or false)", help},
#define INTEGER(name, field, least, most, help) {#name " (whole number)", help},
#define REAL(name, field, least, most, help) {#name " (number)", help},
#define TEXT(name, field, help) {#name, help},
#define LIST(name, taker, help) {#name " (list)", help},
#define PROMPT(name, taker, help) {#name " (list; text or bytes)", help},
#define CONTENTS(name, taker, help) {#name " (path or bytes)", help},

static const struct item options[] = {
#include "api/options.def"
    {0},
};

static const struct item functions[] = {
    {"pack_handle_open, pack_handle_free",
     "open a pack once for any number of calls, which share what they have read"},
    {"pack_handle_components, pack_handle_validate, pack_handle_inspect",
     "do the job of the command of that name"},
    {"pack_handle_tokenize, pack_handle_run, pack_handle_diff, pack_handle_fix",
     "likewise. Only the last can modify a pack, under the option `write`"},
    {"pack_session_open, pack_session_run, pack_session_free",
     "load the graphs once, and serve any number of requests from them"},
    {"pack_handle_remove_temporary", "remove what a run has unpacked, before an abrupt end"},
    {"pack_validate_paths", "validate many packs, several at a time"},
    {"pack_explain, pack_selftest", "describe rules; check the installation"},
    {"pack_options_create, pack_options_free, pack_options_name",
     "make a set of options; list the names that this release has"},
    {"pack_options_set, pack_options_set_bytes, pack_options_read",
     "set an option from text, memory or a stream"},
    {"pack_options_add_input", "give a run an input tensor"},
    {"pack_options_load", "lay a settings file beneath the options"},
    {"pack_options_listen", "receive progress, notes and generated text as they come. In the phase "
                            "`fetching`, `done` counts bytes"},
    {"pack_options_cancel", "from any thread, make the call that has these options fail soon"},
    {"pack_answer_component, pack_answer_diagnostic",
     "read the records of an answer by index, up to a NULL"},
    {"pack_answer_tokens, pack_answer_output", "likewise, for generations and output tensors"},
    {"pack_answer_write, pack_answer_render, pack_answer_free",
     "write an answer in a format, to a stream or into memory"},
    {"pack_components_open, pack_components_error, pack_components_free",
     "list the components of a path in one step"},
    {"pack_components_count, pack_components_at", "read that list"},
    {0},
};

static const struct item formats[] = {
    {"text, json", "as the command prints them"},
    {"remarks", "what the command adds on standard error; often nothing"},
    {"sarif, github, junit", "of a validation"},
    {"dot, mermaid", "of an inspection"},
    {"table", "of tokens"},
    {"outputs", "of a run: its text without the generations, for a host that has streamed those"},
    {"markdown", "of a comparison"},
    {0},
};

static void items(const struct page *page, const struct item *item)
{
    for (; item->name; item++)
        entry(page, item->name, item->meaning);
}

void write_library_page(const struct page *page)
{
    begin(page, "libpack", 3, "list, validate, inspect, compare and run ONNX model packs");
    section(page, "SYNOPSIS");
    prose(page, "`#include <pack.h>`\n\n"
                "Build with `pkg-config --cflags --libs libpack`, or with `find_package(pack)` and "
                "the target `pack::pack` in CMake.");
    section(page, "DESCRIPTION");
    prose(
        page,
        "The library does all that the command does. A host opens a pack, makes calls on it with "
        "a set of options, and reads or writes out their answers. The header states the contract "
        "of each function.\n\n"
        "It never exits, works in any locale, and prints only to a stream that it is given. "
        "Objects may be freed in any order. A pack, with its sessions and answers, belongs to one "
        "thread at a time; separate packs may be used from separate threads.\n\n"
        "ONNX Runtime is loaded into the host's process by the first run, which sets "
        "`ORT_DISABLE_TELEMETRY` in the environment. A crash inside it ends that process.");
    section(page, "FUNCTIONS");
    items(page, functions);
    section(page, "OPTIONS");
    prose(page, "An option has the name of the command's flag, with underscores. A call reads "
                "those that concern it. A list grows each time that it is set.");
    items(page, options);
    section(page, "FORMATS");
    items(page, formats);
    section(page, "RETURN VALUES");
    prose(page, "A call returns the exit code that the command would: `PACK_OK`, `PACK_INVALID` "
                "when the pack is at fault, `PACK_FAILED` for a wrong or cancelled call or trouble "
                "with the machine, or `PACK_UNSUPPORTED`. Whatever that is, it may leave an answer "
                "to be freed. If it leaves none, the error says why.");
    section(page, "EXAMPLES");
    prose(page, "Validate a pack, and print the report.");
    verbatim(page, "struct pack_handle *pack;\n"
                   "struct pack_answer *answer = NULL;\n"
                   "struct pack_error error;\n"
                   "if (pack_handle_open(\"model\", &pack, &error) == PACK_OK)\n"
                   "    pack_handle_validate(pack, NULL, &answer, &error);\n"
                   "if (answer)\n"
                   "    pack_answer_write(answer, \"text\", 0, stdout, NULL);\n"
                   "else\n"
                   "    fprintf(stderr, \"%s\\n\", error.message);\n"
                   "pack_answer_free(answer);\n"
                   "pack_handle_free(pack);");
    see_also(page, "libpack");
}
