/* A processor's config in each form, and the shapes that follow from it. */
#include "checked.h"
#include "format/processor/audio.h"
#include "format/processor/image.h"

static void examine(struct pack_check *check, struct pack_store *store, struct pack_slice input)
{
    struct pack_file *file = pack_store_add(store, "processor_config.json", input);
    pack_audio_features_from_transforms(check->arena, file);
    pack_audio_features_from_settings(check->arena, file);
    struct pack_image_processor processor = {
        file, .transforms = pack_transforms_read(check->arena, file, PACK_MEDIUM_IMAGE),
        .patch_size = 14, .merge_size = 2};
    for (processor.family = PACK_VISION_PHI3; processor.family <= PACK_VISION_QWEN;
         processor.family++)
        pack_image_plan(check->arena, &processor, 480, 640);
}
