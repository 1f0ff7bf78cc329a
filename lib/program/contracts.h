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

/* The places where a contract states its rank, and one of its dimensions; else its own. */
struct pack_span pack_contract_rank_span(const struct pack_contract *contract);
struct pack_span pack_contract_axis_span(const struct pack_contract *contract, int axis);

#endif
