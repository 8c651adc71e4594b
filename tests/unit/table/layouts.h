/* Pages in the layouts that sites commonly use, for the tests of suggestions. */
#pragma once

#include "html/document.h"
#include "table/candidate.h"

#define TEST_PAGE_URL "https://site.test/list"

/* `body` between a large menu, a sidebar and a footer. In it, {{N:piece}} is the piece N times (N
 * has two digits), in which ^ is the repeat's number, ~ a title and ` a sentence, different each
 * time. Repeats may nest once, as ((N:piece)). */
ScDocument *test_layout(const char *body);

/* Returns the same page at another address. */
ScDocument *test_layout_at(const char *url, const char *body);

/* "items: name=spec; name=spec" */
char *test_describe_candidate(const ScCandidate *candidate);
