/* What a deep validation reads of a graph: the numbers of its weights, and recorded checksums. */
#include <string.h>
#include <strings.h>

#include "check/graph/checker.h"
#include "check/weights/weights.h"
#include "diag/rules/file.def"
#include "store/digest.h"

enum {
    SHA1_DIGITS = 40,
    SHA256_DIGITS = 64
};

/* The format's checksum is the SHA-1 of the whole file. Writers that record one per tensor mean
 * something of their own. */
static void check_checksum(struct pack_graph_checker *checker, struct pack_file *file,
                           const struct pack_tensor_list *tensors)
{
    const char *recorded = NULL;
    bool uniform = true;
    PACK_EACH (tensor, *tensors) {
        const char *checksum = (*tensor)->location ? (*tensor)->checksum : NULL;
        if (checksum && recorded && strcasecmp(checksum, recorded) != 0)
            uniform = false;
        if (checksum && !recorded)
            recorded = checksum;
    }
    if (!recorded)
        return;
    size_t digits = strlen(recorded);
    if (!uniform || (digits != SHA1_DIGITS && digits != SHA256_DIGITS)) {
        pack_not_checked(checker->sink, "some checksums of external data",
                         "they are not one SHA-1 or SHA-256 of a whole file");
        return;
    }
    struct pack_problem problem = {0};
    const char *actual =
        pack_digest_file(file, digits == SHA1_DIGITS ? PACK_SHA1 : PACK_SHA256, &problem);
    pack_report_problem(checker->sink, &pack_rule_file_unreadable, &problem, checker->span);
    pack_count_checked(checker->sink, "digests", 1);
    if (actual && strcasecmp(actual, recorded) != 0)
        PACK_GRAPH_REPORT(checker, graph_external_checksum,
                          "it records the checksum %s for `%s`, whose digest is %s", recorded,
                          file->path, actual);
}

void pack_check_graph_payloads(struct pack_graph_checker *checker, struct pack_file *file,
                               const struct pack_tensor_list *tensors)
{
    if (!tensors->count || !pack_check_reads_payloads(checker->check))
        return;
    struct pack_payloads payloads = {0};
    PACK_EACH (item, *tensors) {
        const struct pack_graph_tensor *tensor = *item;
        uint64_t elements, bytes;
        const bool is_matrix = pack_graph_initializer(checker->graph, tensor->name) &&
                               pack_is_weight_matrix(tensor->name, &tensor->type);
        /* A lone infinity or NaN is a constant that the graph computes with, not a weight. */
        if ((pack_check_can_scan(checker->check, tensor->type.dtype) || is_matrix) &&
            pack_type_elements(&tensor->type, &elements) && elements > 1 &&
            pack_type_bytes(&tensor->type, &bytes) && bytes == tensor->extent.length)
            PACK_APPEND(checker->scratch, payloads,
                        (struct pack_payload){.name = tensor->name,
                                              .dtype = tensor->type.dtype,
                                              .offset = tensor->extent.offset,
                                              .length = bytes,
                                              .is_matrix = is_matrix});
    }
    pack_check_finite(checker->check, file, &payloads, checker->span, true);
    check_checksum(checker, file, tensors);
}
