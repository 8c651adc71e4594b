#include "base/names.h"

bool sc_names_contain(const GPtrArray *names, const char *text)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, text, g_str_equal, NULL);
}

void sc_names_add(GPtrArray *names, const char *text)
{
    if (!sc_names_contain(names, text))
        g_ptr_array_add(names, g_strdup(text));
}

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
