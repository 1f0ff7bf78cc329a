/* An `.onnx_adapter`, in itself and against the graph that takes its parameters as inputs. */
#include "check/ports/ports.h"
#include "check/visit.h"
#include "check/weights/weights.h"
#include "diag/rules/lora.def"
#include "diag/rules/weights.def"

const struct pack_ort_adapter *pack_require_ort_adapter(struct pack_check *check,
                                                        struct pack_file *file,
                                                        struct pack_span claim, const char *what,
                                                        const struct pack_graph *graph)
{
    static const char key;
    if (!pack_require_file(check, file, claim, what))
        return NULL;
    const struct pack_ort_adapter *adapter = pack_ort_adapter_read(file);
    if (!pack_require_no_problem(check, file, &adapter->problem, claim,
                                 &pack_rule_weights_malformed))
        return NULL;
    struct pack_span span = claim.file ? claim : PACK_FILE_SPAN(file->path);
    if (pack_check_first_visit(check, file, &key)) {
        pack_count_checked(check->sink, "tensors", adapter->parameters.count);
        pack_check_stored_numbers(check, file, adapter->parameters.items, adapter->parameters.count,
                                  span);
    }
    if (!graph)
        return adapter;
    struct pack_batch batch = {.sink = check->sink};
    PACK_EACH (parameter, adapter->parameters)
        pack_check_parameter(&batch, &pack_rule_lora_parameter_mismatch, graph,
                             (struct pack_name){parameter->name, span}, &parameter->type,
                             file->path);
    return adapter;
}
