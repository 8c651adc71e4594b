/* What many unit tests need. They run with the project's root as their folder. */
#pragma once

#include "json/json.h"

/* Parses JSON that is known to be good, in which ' stands for ". */
ScJson *test_json(const char *text);

/* Asserts that the value, written compactly, is `expected`, in which ' stands for ". */
#define assert_json(json, expected)                                              \
    G_STMT_START                                                                 \
    {                                                                            \
        g_autofree char *written_ = sc_json_to_string(json);                     \
        g_autofree char *expected_ = g_strdelimit(g_strdup(expected), "'", '"'); \
        g_assert_cmpstr(written_, ==, expected_);                                \
    }                                                                            \
    G_STMT_END

/* Asserts that `text` holds `part`. */
#define assert_contains(text, part) test_assert_contains(text, part, G_STRLOC)
void test_assert_contains(const char *text, const char *part, const char *place);

/* The path of outside data in ../shared. If it is absent: NULL, and the test is marked skipped. */
char *test_shared_path(const char *relative_path);

/* The bytes of a file that must exist. */
GBytes *test_read_file(const char *path);

/* An empty folder of the running test's own, the same on each call, and removed after it. It
 * comes with a key, so that a home in it leaves the user's own key alone. */
const char *test_folder(void);

/* Takes a list of GBytes, and returns them end to end. */
GBytes *test_join(GPtrArray *pieces);
