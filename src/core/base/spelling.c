#include "base/spelling.h"

#include <stdbool.h>
#include <string.h>

#define MAX_COMPARED_BYTES 64
#define CHARACTERS_PER_SLIP 4
#define MIN_ABBREVIATION 3

/* The number of edits (insert, delete, replace, swap) between two texts, ignoring ASCII case. */
static size_t count_edits(const char *one, const char *other)
{
    g_autofree char *left = g_ascii_strdown(one, (gssize)strnlen(one, MAX_COMPARED_BYTES));
    g_autofree char *right = g_ascii_strdown(other, (gssize)strnlen(other, MAX_COMPARED_BYTES));
    size_t rows = strlen(left);
    size_t columns = strlen(right);
    guint8 edits[MAX_COMPARED_BYTES + 1][MAX_COMPARED_BYTES + 1] = {{0}};

    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = (guint8)(i + j);
                continue;
            }

            int best = edits[i - 1][j - 1] + (left[i - 1] != right[j - 1]);

            best = MIN(best, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = (guint8)best;
        }
    }
    return edits[rows][columns];
}

char *sc_did_you_mean(const char *typed, const char *const *names)
{
    size_t length = strlen(typed);
    size_t tolerance = (length + CHARACTERS_PER_SLIP / 2) / CHARACTERS_PER_SLIP;
    const char *nearest = NULL;
    size_t nearest_distance = tolerance + 1;

    for (; names && *names; names++) {
        size_t distance = count_edits(typed, *names);
        bool is_cut_short = length >= MIN_ABBREVIATION && g_str_has_prefix(*names, typed);
        bool is_spelled_out = **names && g_str_has_prefix(typed, *names);

        /* Either counts as just near enough, so that a real slip of the keys comes first. */
        if (is_cut_short || is_spelled_out)
            distance = MIN(distance, tolerance);
        if (distance < nearest_distance) {
            nearest = *names;
            nearest_distance = distance;
        }
    }
    return nearest ? g_strdup_printf("; did you mean \"%s\"?", nearest) : g_strdup("");
}
