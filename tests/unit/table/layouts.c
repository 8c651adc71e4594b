#include "table/layouts.h"

#include <string.h>

static const char *const adjectives[] = {"Amber", "Brisk",   "Coastal", "Dusky",
                                         "Early", "Frosted", "Golden"};
static const char *const nouns[] = {"kettle", "lantern", "meadow", "notebook", "orchard", "pier",
                                    "quarry", "rooftop", "saddle", "thicket",  "umbrella"};

static const char frame[] =
    "<title>A site</title><header><nav><ul>{{40:<li><a href=/section/^>Section ^</a></li>}}</ul>"
    "</nav></header><div class=page>%s<div class=sidebar><h3>Popular</h3><ul>"
    "{{08:<li><a href=/popular/^>Most read, number ^</a><span>^ readers this week</span></li>}}"
    "</ul></div></div><div id=footer>{{04:<div class=column><h4>More ^</h4><ul>"
    "((09:<li><a href=/about/^>About us, part ^</a></li>))</ul></div>}}</div>";

static char *title_of(guint number)
{
    return g_strdup_printf("%s %s for sale", adjectives[number % G_N_ELEMENTS(adjectives)],
                           nouns[number % G_N_ELEMENTS(nouns)]);
}

static void expand(GString *page, const char *start, const char *end, guint number, guint *inner)
{
    for (const char *at = start; at < end; at++) {
        bool is_outer = strncmp(at, "{{", 2) == 0;
        g_autofree char *title = strchr("~`", *at) ? title_of(number) : NULL;

        if (is_outer || strncmp(at, "((", 2) == 0) {
            const char *close = strstr(at, is_outer ? "}}" : "))");
            guint count = (guint)g_ascii_strtoull(at + 2, NULL, 10), counted = 0;

            for (guint i = 1; i <= count; i++)
                expand(page, at + strlen("{{00:"), close, is_outer ? i : ++*inner, &counted);
            at = close + 1;
        } else if (*at == '^') {
            g_string_append_printf(page, "%u", number);
        } else if (*at == '~') {
            g_string_append(page, title);
        } else if (*at == '`') {
            g_string_append_printf(page, "Here is what people who know say about the %s.", title);
        } else {
            g_string_append_c(page, *at);
        }
    }
}

ScDocument *test_layout_at(const char *url, const char *body)
{
    g_autofree char *template = g_strdup_printf(frame, body);
    g_autoptr(GString) page = g_string_new("");
    guint inner = 0;

    expand(page, template, template + strlen(template), 0, &inner);
    return sc_document_parse_text(page->str, url, NULL);
}

ScDocument *test_layout(const char *body)
{
    return test_layout_at(TEST_PAGE_URL, body);
}

char *test_describe_candidate(const ScCandidate *candidate)
{
    GString *text = g_string_new(candidate->items);

    for (guint i = 0; i < candidate->fields->len; i++) {
        const ScCandidateField *field = candidate->fields->pdata[i];

        g_string_append_printf(text, "%s %s=%s", i ? ";" : ":", field->name, field->spec);
    }
    return g_string_free(text, FALSE);
}
