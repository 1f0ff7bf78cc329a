/* Adapters that lie in the pack without being declared: PEFT folders and `.onnx_adapter` files. */
#ifndef PACK_RUN_LORA_LISTED_H
#define PACK_RUN_LORA_LISTED_H

#include "run/backend.h"
#include "run/lora/selection.h"

/* Fills the deltas or the parameters of an adapter that has a `part`. All of it must find a place
 * in the graphs that the program invokes. */
enum pack_status pack_listed_adapter_load(struct pack_arena *arena,
                                          const struct pack_program *program,
                                          struct pack_adapter *adapter,
                                          struct pack_error *error) PACK_MUST_USE;

/* Puts in `feed` what the selected `.onnx_adapter` files have for the graph's inputs. It has room
 * for one more entry for each of those. */
enum pack_status pack_listed_adapter_feed(struct pack_arena *scratch,
                                          const struct pack_selection *selection,
                                          const struct pack_graph *graph, struct pack_feed *feed,
                                          struct pack_error *error) PACK_MUST_USE;

#endif
