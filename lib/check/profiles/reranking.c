/* The reranking task: one score for a query and a document. */
#include "check/profiles/profile.h"

static bool is_one_number(const struct pack_type *type)
{
    for (int axis = 0; axis < type->rank; axis++) {
        int64_t size = pack_type_extent(type, axis);
        if (size != PACK_UNKNOWN && size != 1)
            return false;
    }
    return pack_dtype_is_float(type->dtype) && type->rank <= 2;
}

/* Each entry of the list names an input that takes a file's bytes from the application. */
static void check_images(const struct pack_profile *profile, const char *path)
{
    PACK_EACH_ITEM (name, pack_node_path(profile->node, path)) {
        const struct pack_input *input = pack_profile_input(profile, name, path);
        if (input && (input->source != PACK_SOURCE_APPLICATION ||
                      input->contract.type.dtype != PACK_UINT8 || input->contract.type.rank != 1))
            pack_profile_refuse(
                profile, name->span,
                "puts an image in `%s`, so that must be a uint8 vector from the application",
                name->text);
    }
}

void pack_check_reranking(const struct pack_profile *profile)
{
    const struct pack_output *score = pack_profile_require_output(profile, "score");
    if (score && !is_one_number(&score->contract.type))
        pack_profile_refuse(profile, score->contract.span,
                            "needs one float as its score, but `%s` is %s", score->name.text,
                            pack_type_format(profile->check->arena, &score->contract.type));
    pack_profile_forbid_keys(profile, pack_streq(profile->version, "1")
                                          ? "pooling decoding reranking"
                                          : "pooling decoding");
    pack_profile_require_text_inputs(profile, NULL);
    check_images(profile, "reranking.query_images");
    check_images(profile, "reranking.document_images");
}
