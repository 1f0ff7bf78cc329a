/* The checks of a file's own functions. */
#ifndef PACK_CHECK_GRAPH_FUNCTIONS_H
#define PACK_CHECK_GRAPH_FUNCTIONS_H

#include "check/graph/checker.h"

void pack_check_graph_functions(struct pack_graph_checker *checker);

#endif
