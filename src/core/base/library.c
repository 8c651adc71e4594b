#include "base/library.h"

#include <dlfcn.h>

bool sc_library_open(const char *file, const char *const *names, void *functions, GError **error)
{
    void **addresses = functions;

    if (addresses[g_strv_length((char **)names) - 1])
        return true;

    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    size_t found = 0;

    while (library && names[found] && (addresses[found] = dlsym(library, names[found])))
        found++;
    if (!names[found])
        return true;
    sc_fail(error, SC_ERROR_FAILED, "%s cannot be loaded: %s", file, dlerror());
    return sc_advise(error, "install the package that has %s", file);
}
