#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

ScJson *test_json(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    g_autoptr(GError) error = NULL;
    ScJson *json = sc_json_parse(quoted, -1, &error);

    g_assert_no_error(error);
    return json;
}

void test_assert_contains(const char *text, const char *part, const char *place)
{
    if (!text || !strstr(text, part))
        g_error("%s: \"%s\" is not in \"%s\"", place, part, text ? text : "(null)");
}

char *test_shared_path(const char *relative_path)
{
    g_autofree char *path = g_build_filename("..", "shared", relative_path, NULL);

    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);

    g_autofree char *reason = g_strdup_printf("%s is absent", path);

    g_test_skip(reason);
    return NULL;
}

GBytes *test_read_file(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *contents = NULL;
    gsize length = 0;

    g_file_get_contents(path, &contents, &length, &error);
    g_assert_no_error(error);
    return g_bytes_new_take(contents, length);
}

static char *folder;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

static void remove_folder(G_GNUC_UNUSED void *unused)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&folder, g_free);
}

const char *test_folder(void)
{
    if (!folder) {
        folder = g_dir_make_tmp("sitecall-test-XXXXXX", NULL);
        g_setenv("SITECALL_KEY", "a-key-for-tests-only-0123456789", TRUE);
        g_test_queue_destroy(remove_folder, NULL);
    }
    return folder;
}

GBytes *test_join(GPtrArray *pieces)
{
    GByteArray *joined = g_byte_array_new();

    for (guint i = 0; i < pieces->len; i++)
        g_byte_array_append(joined, g_bytes_get_data(pieces->pdata[i], NULL),
                            (guint)g_bytes_get_size(pieces->pdata[i]));
    g_ptr_array_unref(pieces);
    return g_byte_array_free_to_bytes(joined);
}
