/* Prints the median milliseconds that parsing a page takes, then those that ranking it takes. */
#include <stdio.h>
#include <stdlib.h>

#include "proof/propose.h"

#define ROUNDS 7
#define CANDIDATES 10 /* as many as `inspect` shows */

static int compare_times(const void *one, const void *other)
{
    double first = *(const double *)one, second = *(const double *)other;

    return (first > second) - (first < second);
}

static double median(double *times)
{
    qsort(times, ROUNDS, sizeof *times, compare_times);
    return times[ROUNDS / 2];
}

static bool measure(GBytes *page, double *parsing, double *ranking, GError **error)
{
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(ScAnswer) answer = sc_answer_new_page(page, "https://site.test/");
    const ScDocument *document = sc_answer_document(answer, error);

    if (!document)
        return false;
    sc_document_visible(document);
    *parsing = g_timer_elapsed(timer, NULL) * 1000;
    g_timer_start(timer);
    g_ptr_array_unref(sc_propose_lists(answer, CANDIDATES));
    *ranking = g_timer_elapsed(timer, NULL) * 1000;
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = argc == 2 ? g_mapped_file_new(argv[1], FALSE, &error) : NULL;
    g_autoptr(GBytes) page = file ? g_mapped_file_get_bytes(file) : NULL;
    double parsing[ROUNDS], ranking[ROUNDS];

    for (int i = 0; i < ROUNDS; i++) {
        if (!page || !measure(page, &parsing[i], &ranking[i], &error)) {
            fprintf(stderr, "%s\n", error ? error->message : "usage: bench_ranking PAGE");
            return EXIT_FAILURE;
        }
    }
    printf("%.3f %.3f\n", median(parsing), median(ranking));
    return EXIT_SUCCESS;
}
