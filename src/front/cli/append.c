#include "cli/append.h"

#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/console.h"
#include "spec/site.h"
#include "store/kept.h"

/* Returns NULL unless the output is a file. */
static char *name_run(const ScJson *arguments, struct stat *file)
{
    if (!sc_json_get(arguments, "each") || fstat(STDOUT_FILENO, file) != 0 ||
        !S_ISREG(file->st_mode))
        return NULL;

    g_autofree char *spelled = sc_json_to_canonical(arguments);

    return g_strdup_printf("output %ju %ju %s", (uintmax_t)file->st_dev, (uintmax_t)file->st_ino,
                           spelled);
}

/* Returns false for names that no operation has, which would not be safe in a path. */
static bool find_place(ScRuntime *runtime, const ScJson *arguments, const char *name,
                       ScKeptName *place)
{
    *place = (ScKeptName){sc_json_get_string(arguments, "site"),
                          sc_json_get_string(arguments, "op"), name};
    return name && place->site && place->operation && sc_site_name_check(place->site, NULL) &&
           sc_operation_name_check(place->operation, NULL) && sc_runtime_store(runtime, NULL);
}

void sc_append_begin(ScRuntime *runtime, const ScJson *arguments)
{
    struct stat file;
    g_autofree char *name = name_run(arguments, &file);
    ScKeptName place;

    if (!find_place(runtime, arguments, name, &place))
        return;

    g_autoptr(ScJson) earlier = sc_kept_get_json(runtime->store, &place);
    g_autoptr(ScJson) size = sc_json_new_integer(file.st_size);
    gint64 start = sc_json_integer(earlier, G_MAXINT64);

    if (start < file.st_size)
        sc_console_pass_over(start);
    else
        sc_kept_put_json(runtime->store, &place, size, NULL);
}

void sc_append_end(ScRuntime *runtime, const ScJson *arguments, const ScJson *result)
{
    struct stat file;
    g_autofree char *name = name_run(arguments, &file);
    ScKeptName place;

    if (!sc_json_get_boolean(result, "resumable") && sc_json_get(result, "count") &&
        find_place(runtime, arguments, name, &place))
        sc_kept_remove(runtime->store, &place);
}
