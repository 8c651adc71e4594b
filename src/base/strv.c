#include "base/strv.h"

#include <glib.h>

bool sc_strv_add(char ***strv, const char *text)
{
    guint count = *strv ? g_strv_length(*strv) : 0;

    if (count && g_strv_contains((const char *const *)*strv, text))
        return false;
    *strv = g_renew(char *, *strv, count + 2);
    (*strv)[count] = g_strdup(text);
    (*strv)[count + 1] = NULL;
    return true;
}
