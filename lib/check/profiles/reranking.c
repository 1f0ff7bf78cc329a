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

void pack_check_reranking(const struct pack_profile *profile)
{
    const struct pack_output *score = pack_profile_require_output(profile, "score");
    if (score && !is_one_number(&score->contract.type))
        pack_profile_refuse(profile, score->contract.span,
                            "needs one float as its score, but `%s` is %s", score->name.text,
                            pack_type_format(profile->checker->arena, &score->contract.type));
    pack_profile_forbid_keys(profile, pack_streq(profile->version, "1")
                                          ? "pooling decoding reranking"
                                          : "pooling decoding");
    pack_profile_require_text_inputs(profile, NULL);
    pack_profile_require_media(profile, pack_node_path(profile->node, "reranking.query_images"),
                               "reranking.query_images");
    pack_profile_require_media(profile, pack_node_path(profile->node, "reranking.document_images"),
                               "reranking.document_images");
}
