/* Every tensor contract that a program declares. */
#ifndef PACK_PROGRAM_CONTRACTS_H
#define PACK_PROGRAM_CONTRACTS_H

#include "program/program.h"

struct pack_contract_list {
    struct pack_named_contract {
        struct pack_contract *contract;
        const char *kind; /* of its owner: "input", "cell", ... */
        struct pack_name name;
    } * items;
    size_t count, capacity;
};

struct pack_contract_list pack_program_contracts(const struct pack_program *program);

#endif
