/* Pages in the layouts that sites commonly use, and the tables that the proof finds in them. */
#pragma once

#include "proof/propose.h"

#define TEST_PAGE_URL "https://site.test/list"

extern const char test_link_board[], test_shop_grid[], test_utility_cards[], test_hashed_jobs[],
    test_plain_table[], test_glossary[], test_search_results[], test_news_by_day[],
    test_product_page[];

/* `body` between a large menu, a sidebar and a footer. In it, {{N:piece}} is the piece N times (N
 * has two digits), in which ^ is the repeat's number, ~ a title and ` a sentence, different each
 * time. Repeats may nest once, as ((N:piece)). */
char *test_layout_text(const char *body);
ScDocument *test_layout(const char *body);

/* Returns the tables that pass for these whole pages, which are the answers to q=otter, q=heron and
 * nonsense. The list ends with NULL. `wants` is JSON in which ' stands for ", or NULL. */
GPtrArray *test_page_tables(const char *const *pages, const char *wants, GError **error);

/* Does the same for bodies, which it lays out first. */
GPtrArray *test_layout_tables(const char *const *bodies, const char *wants, GError **error);

/* Returns the best of those tables, and asserts that there is one. */
ScTable *test_best_table(const char *const *bodies, const char *wants);

#define PAGES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* "items: name=spec; name=spec" */
char *test_describe_table(const ScTable *table);

/* "name=value; " for each cell of a row of the first page. */
char *test_describe_row(const ScTable *table, guint row);
