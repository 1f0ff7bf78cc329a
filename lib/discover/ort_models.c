/* Models in ONNX Runtime's own `.ort` format. Beside another component, one is taken for a
 * conversion of that. */
#include "discover/layouts.h"

void pack_discover_ort_models(struct pack_inventory *inventory, struct pack_folder *folder)
{
    if (folder->parts.count)
        return;
    struct pack_files entries = pack_file_list(folder->directory);
    PACK_EACH (entry, entries) {
        if (pack_file_has_suffix(*entry, ".ort") && !pack_is_named(inventory, *entry))
            pack_part_hold(inventory,
                           pack_part_found(inventory, folder, "onnx", pack_file_stem(*entry)),
                           *entry);
    }
}
