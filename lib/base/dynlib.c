#include "base/dynlib.h"

#include <dlfcn.h>
#include <string.h>

enum pack_status pack_dynlib_load(const char *library, const char *const *names, size_t count,
                                  void *table, struct pack_error *error)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!handle) {
        const char *reason = dlerror();
        return pack_fail(error, PACK_FAILED, "%s", reason ? reason : "cannot load a library");
    }
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(handle, names[i]);
        if (!function)
            return pack_fail(error, PACK_FAILED, "%s has no function %s", library, names[i]);
        memcpy((char *)table + i * sizeof function, &function, sizeof function);
    }
    return PACK_OK;
}
