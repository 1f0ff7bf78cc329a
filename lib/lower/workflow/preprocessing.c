/* Lowers `preprocessing.image` and `preprocessing.audio`. */
#include "lower/workflow/lowering.h"

/* One number may stand for all channels. */
static double channel_value(const struct pack_node *list, size_t channel, double fallback)
{
    size_t count = pack_node_list_size(list);
    return pack_node_real(count ? list->items[channel % count] : list, fallback);
}

static struct pack_media_step lower_transform(const struct pack_node *node)
{
    const struct pack_node *size = pack_node_get(node, "size");
    double side = size ? pack_node_real(size, 0) : NAN;
    struct pack_media_step transform = {
        .width = pack_node_real(pack_node_get(size, "width"), side),
        .height = pack_node_real(pack_node_get(size, "height"), side),
        .include_thumbnail = pack_node_bool(pack_node_get(node, "include_thumbnail"), false),
    };
#define WORD(key) transform.key = pack_node_name_at(node, #key).text;
#define NUMBER(key) transform.key = pack_node_real(pack_node_get(node, #key), NAN);
    PACK_TRANSFORM_WORDS(WORD)
    PACK_TRANSFORM_NUMBERS(NUMBER)
    for (size_t channel = 0; channel < PACK_COUNT_OF(transform.mean); channel++) {
        transform.mean[channel] = channel_value(pack_node_get(node, "mean"), channel, 0);
        transform.std[channel] = channel_value(pack_node_get(node, "std"), channel, 1);
    }
    return transform;
}

static struct pack_media_result lower_result(struct pack_lowering *lowering,
                                             const struct pack_node *node)
{
    const char *name = pack_node_text_at(node, "name"),
               *content = pack_node_text_at(node, "content");
    struct pack_contract *contract = PACK_NEW(lowering->arena, struct pack_contract);
    *contract = pack_lower_contract(lowering, pack_node_get(node, "contract"));
    return (struct pack_media_result){
        .name = name ? name : "",
        .content = content ? content : "",
        .dtype = pack_dtype_from_name(pack_node_text_at(node, "dtype")),
        .type = contract->type,
        .contract = contract,
        .pad_value = pack_node_real(pack_node_get(node, "pad_value"), NAN),
    };
}

const struct pack_preprocessing *pack_lower_preprocessing(struct pack_lowering *lowering,
                                                          const struct pack_node *node)
{
    if (!node)
        return NULL;
    struct pack_preprocessing *program = PACK_NEW(lowering->arena, struct pack_preprocessing);
    const struct pack_node *transforms = pack_node_get(node, "transforms"),
                           *results = pack_node_get(node, "outputs");
    PACK_EACH_ITEM (transform, transforms)
        PACK_APPEND(lowering->arena, program->transforms, lower_transform(transform));
    PACK_EACH_ITEM (result, results)
        PACK_APPEND(lowering->arena, program->results, lower_result(lowering, result));
    return program;
}
