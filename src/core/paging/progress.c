#include "paging/progress.h"

#include <string.h>

#include "paging/rows.h"
#include "json/rows.h"

/* Rows are remembered in two generations of this many, so that memory stays flat. */
#define REMEMBERED_ROWS 10000

struct ScListProgress {
    GHashTable *pages;
    GHashTable *recent, *older;
    GArray *last_page; /* its rows' marks */
    bool has_twins;    /* one page had two equal rows, so an equal row need not be the same one */
    gint64 before;
    gint64 rows; /* different ones, before any filter */
    gint64 total, least_total;
    bool total_moved;
};

static GHashTable *marks_new(void)
{
    return g_hash_table_new(NULL, NULL);
}

ScListProgress *sc_list_progress_new(gint64 before)
{
    ScListProgress *progress = g_new(ScListProgress, 1);

    *progress = (ScListProgress){
        marks_new(),      marks_new(), marks_new(),      g_array_new(false, false, sizeof(gint64)),
        .before = before, .total = -1, .least_total = -1};
    return progress;
}

void sc_list_progress_free(ScListProgress *progress)
{
    if (!progress)
        return;
    g_hash_table_unref(progress->pages);
    g_hash_table_unref(progress->recent);
    g_hash_table_unref(progress->older);
    g_array_unref(progress->last_page);
    g_free(progress);
}

static void *key_at(const GArray *marks, guint index)
{
    return GSIZE_TO_POINTER(g_array_index(marks, gint64, index));
}

bool sc_list_progress_has_page(const ScListProgress *progress, const ScRecipe *recipe,
                               ScAnswer *answer, const ScJson *rows)
{
    return g_hash_table_contains(progress->pages,
                                 GSIZE_TO_POINTER(sc_page_fingerprint(recipe, answer, rows)));
}

static bool has_row(const ScListProgress *progress, const void *key)
{
    return g_hash_table_contains(progress->recent, key) ||
           g_hash_table_contains(progress->older, key);
}

bool sc_list_progress_has_rows(const ScListProgress *progress, const ScRecipe *recipe,
                               ScAnswer *answer, const ScJson *rows)
{
    g_autoptr(GArray) marks = sc_page_row_marks(recipe, answer, rows);
    guint known = 0;

    while (known < marks->len && has_row(progress, key_at(marks, known)))
        known++;
    return known == marks->len && !progress->has_twins;
}

static bool has_twins(const GArray *marks)
{
    g_autoptr(GHashTable) different = marks_new();

    for (guint i = 0; i < marks->len; i++)
        g_hash_table_add(different, key_at(marks, i));
    return g_hash_table_size(different) < marks->len;
}

/* A page that grows, as under "Show more", starts with all that it had before. */
static guint repeated_start(const ScListProgress *progress, const GArray *marks)
{
    const GArray *last = progress->last_page;
    guint count = 0;

    if (last->len && marks->len > last->len &&
        memcmp(marks->data, last->data, last->len * sizeof(gint64)) == 0)
        return last->len;
    while (!progress->has_twins && count < marks->len && has_row(progress, key_at(marks, count)))
        count++;
    return count;
}

static void remember(ScListProgress *progress, GArray *marks)
{
    if (g_hash_table_size(progress->recent) >= REMEMBERED_ROWS) {
        g_hash_table_unref(progress->older);
        progress->older = progress->recent;
        progress->recent = marks_new();
    }
    for (guint i = 0; i < marks->len; i++)
        g_hash_table_add(progress->recent, key_at(marks, i));
    g_array_unref(progress->last_page);
    progress->last_page = g_array_ref(marks);
}

ScJson *sc_list_progress_add(ScListProgress *progress, const ScRecipe *recipe, ScAnswer *answer,
                             const ScExtraction *extraction)
{
    const ScJson *rows = extraction->data;
    g_autoptr(GArray) marks = sc_page_row_marks(recipe, answer, rows);
    ScJson *fresh = sc_json_new_array();

    progress->has_twins |= has_twins(marks);
    for (guint i = repeated_start(progress, marks); i < marks->len; i++) {
        if (!recipe->key || progress->has_twins || !has_row(progress, key_at(marks, i)))
            sc_json_append(fresh, sc_rows_at(rows, i));
    }
    progress->rows += (gint64)MAX(extraction->rows_answered, marks->len) -
                      (gint64)(marks->len - sc_json_length(fresh));
    g_hash_table_add(progress->pages, GSIZE_TO_POINTER(sc_page_fingerprint(recipe, answer, rows)));
    remember(progress, marks);
    return fresh;
}

gint64 sc_list_progress_note_total(ScListProgress *progress, gint64 total)
{
    gint64 earlier = progress->total;

    if (total < 0)
        return 0;
    progress->total_moved |= earlier >= 0 && earlier != total;
    progress->total = total;
    progress->least_total = earlier < 0 ? total : MIN(progress->least_total, total);
    return MAX(earlier - total, 0);
}

gint64 sc_list_progress_total(const ScListProgress *progress)
{
    return progress->total;
}

gint64 sc_list_progress_missing(const ScListProgress *progress)
{
    return progress->before < 0 ? 0
                                : MAX(progress->least_total - progress->before - progress->rows, 0);
}

bool sc_list_progress_reached_total(const ScListProgress *progress)
{
    return progress->before >= 0 && !progress->total_moved &&
           progress->before + progress->rows == progress->total;
}

static gssize find_row(const ScJson *rows, const ScJson *row, const char *key)
{
    const ScJson *name = key ? sc_json_get(row, key) : NULL;

    for (size_t i = sc_rows_count(rows); i-- > 0;) {
        const ScJson *other = sc_rows_at(rows, i);

        if (name ? sc_json_equal(name, sc_json_get(other, key)) : sc_json_equal(row, other))
            return (gssize)i;
    }
    return -1;
}

gssize sc_rows_count_slipped(const ScJson *before, const ScJson *again, const char *key)
{
    size_t count = sc_rows_count(again);

    for (size_t i = count; i-- > 0;) {
        gssize earlier = find_row(before, sc_rows_at(again, i), key);

        /* With no key, a last row that was edited looks like one that has come in. */
        if (earlier >= 0)
            return key || (size_t)earlier > i ? (gssize)(count - 1 - i) : 0;
    }
    return -1;
}

ScJson *sc_list_progress_add_slipped(ScListProgress *progress, const ScRecipe *recipe,
                                     ScAnswer *answer, const ScJson *rows, size_t count,
                                     const ScJson *following)
{
    g_autoptr(GArray) marks = sc_page_row_marks(recipe, answer, rows);
    ScJson *fresh = sc_json_new_array();

    for (guint i = marks->len - (guint)count; i < marks->len; i++) {
        if (has_row(progress, key_at(marks, i)) ||
            find_row(following, sc_rows_at(rows, i), recipe->key) >= 0)
            continue;
        g_hash_table_add(progress->recent, key_at(marks, i));
        sc_json_append(fresh, sc_rows_at(rows, i));
    }
    return fresh;
}
