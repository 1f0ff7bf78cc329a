#include "discover/provider.h"

#include <string.h>
#include <strings.h>

#include "format/package/manifest.h"

static bool names_provider(const char *stated, const char *wanted)
{
    size_t length = strlen(wanted);
    return stated && strncasecmp(stated, wanted, length) == 0 &&
           (!stated[length] || pack_streq(stated + length, "ExecutionProvider"));
}

static const char *name_of(const struct pack_inventory *inventory,
                           const struct pack_package_variant *variant)
{
    PACK_EACH (unit, inventory->units) {
        if ((*unit)->directory == variant->folder)
            return variant->folder->path;
    }
    PACK_EACH (part, inventory->parts) {
        if ((*part)->graph && (variant->graph ? (*part)->graph == variant->graph
                                              : (*part)->directory == variant->folder))
            return (*part)->name;
    }
    return NULL;
}

const char *pack_variant_for_provider(const struct pack_inventory *inventory, const char *provider)
{
    const struct pack_package_variant *chosen = NULL;
    PACK_EACH (manifest, inventory->packages) {
        PACK_EACH (variant, *pack_package_variants(*manifest)) {
            if (!names_provider(variant->provider, provider))
                continue;
            if (chosen)
                return NULL;
            chosen = variant;
        }
    }
    return chosen ? name_of(inventory, chosen) : NULL;
}
