/* Examines a safetensors file once, whoever asks for it. */
#include "format/weights/safetensors.h"

#include "check/visit.h"
#include "check/weights/weights.h"
#include "diag/rules/weights.def"

static void check_alignment(struct pack_check *check, const struct pack_safetensors *header,
                            struct pack_span span)
{
    PACK_EACH (tensor, header->tensors) {
        unsigned width = pack_dtype_bits(tensor->type.dtype) / 8;
        if (width > 1 && tensor->length && tensor->offset % width) {
            pack_report(check->sink, &pack_rule_weights_misaligned, span,
                        "`%s`: tensor `%s` does not start at a multiple of %u bytes",
                        header->file->path, tensor->name, width);
            return;
        }
    }
}

const struct pack_safetensors *pack_require_safetensors(struct pack_check *check,
                                                        struct pack_file *file,
                                                        struct pack_span claim, const char *what)
{
    static const char key;
    if (!pack_require_file(check, file, claim, what))
        return NULL;
    const struct pack_safetensors *header = pack_safetensors_read(file);
    if (!pack_require_no_problem(check, file, &header->problem, claim,
                                 header->is_cut ? &pack_rule_weights_cut
                                                : &pack_rule_weights_malformed))
        return NULL;
    if (!pack_check_first_visit(check, file, &key))
        return header;
    struct pack_span span = claim.file ? claim : PACK_FILE_SPAN(file->path);
    if (header->irregularity)
        pack_report(check->sink, &pack_rule_weights_irregular, span, "`%s`: %s", file->path,
                    header->irregularity);
    check_alignment(check, header, span);
    pack_count_checked(check->sink, "safetensors_files", 1);
    pack_count_checked(check->sink, "tensors", header->tensors.count);
    pack_check_stored_numbers(check, file, header->tensors.items, header->tensors.count, span);
    return header;
}
