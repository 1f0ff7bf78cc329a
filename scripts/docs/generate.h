/* The manual and the shell completions, written from the command and rule tables at build time. */
#ifndef PACK_SCRIPTS_DOCS_GENERATE_H
#define PACK_SCRIPTS_DOCS_GENERATE_H

#include "../../cmd/help.h"

struct page {
    struct pack_arena *arena;
    FILE *file;
    const char *program;           /* what the command is installed as */
    const struct command *command; /* of a command's page */
};

void write_program_page(const struct page *page);
void write_command_page(const struct page *page);
void write_rules_page(const struct page *page);
void write_config_page(const struct page *page);
void write_library_page(const struct page *page);

void write_bash(const struct page *page);
void write_zsh(const struct page *page);
void write_fish(const struct page *page);

#endif
