/* The report of `verify` as JUnit XML. */
#include "health/verify.h"

#include "base/clock.h"
#include "base/text.h"

typedef struct {
    GString *cases;
    guint tests, failures, errors, skipped;
} Suite;

/* XML 1.0 cannot hold control characters, even as references. */
static void append_attribute(GString *xml, const char *name, const char *value)
{
    g_autofree char *text = g_utf8_make_valid(value ? value : "", -1);
    g_autoptr(GString) plain = g_string_new(NULL);

    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        g_string_append_unichar(
            plain, g_unichar_iscntrl(character) || (character | 1) == 0xffff ? ' ' : character);
    }

    g_autofree char *escaped = g_markup_escape_text(plain->str, -1);

    g_string_append_printf(xml, " %s=\"%s\"", name, escaped);
}

static char *name_of(const ScJson *row, const ScJson *entry)
{
    const char *kind = sc_json_get_string(entry, "case"),
               *purpose = sc_json_get_string(entry, "purpose");
    g_autofree char *arguments = sc_json_to_string(sc_json_get(entry, "args"));

    if (sc_text_equal(kind, "check"))
        return g_strconcat("check ", purpose ? purpose : arguments, NULL);
    return g_strdup(kind ? kind : sc_json_get(row, "preflight") ? "preflight" : "spec");
}

static void add_case(Suite *suite, const ScJson *row, const ScJson *entry)
{
    const char *outcome = sc_json_get_string(entry, "outcome"), *op = sc_json_get_string(row, "op");
    g_autofree char *class_name =
        g_strconcat(sc_json_get_string(row, "site"), op ? "." : NULL, op, NULL);
    g_autofree char *name = name_of(row, entry);
    gint64 ms = sc_json_get_integer(entry, "ms", 0);
    bool is_failure = sc_text_equal(outcome, "fail"),
         is_error = sc_text_equal(outcome, "inconclusive");

    suite->tests++;
    g_string_append(suite->cases, "    <testcase");
    append_attribute(suite->cases, "classname", class_name);
    append_attribute(suite->cases, "name", name);
    g_string_append_printf(suite->cases, " time=\"%d.%03d\"", (int)(ms / SC_SECOND_MS),
                           (int)(ms % SC_SECOND_MS));
    if (sc_text_equal(outcome, "pass") || sc_text_equal(outcome, "ready")) {
        g_string_append(suite->cases, "/>\n");
        return;
    }
    ++*(is_failure ? &suite->failures : is_error ? &suite->errors : &suite->skipped);
    g_string_append_printf(suite->cases, ">\n      <%s",
                           is_failure ? "failure"
                           : is_error ? "error"
                                      : "skipped");
    append_attribute(
        suite->cases, "message",
        sc_json_get_string(entry, sc_json_get(entry, "skipped") ? "skipped" : "reason"));
    g_string_append(suite->cases, "/>\n    </testcase>\n");
}

/* Returns the index of the first row of the next site. */
static size_t append_suite(GString *xml, const ScJson *results, size_t index)
{
    const char *site = sc_json_get_string(sc_json_at(results, index), "site");
    g_autoptr(GString) cases = g_string_new(NULL);
    Suite suite = {cases};

    for (; sc_text_equal(sc_json_get_string(sc_json_at(results, index), "site"), site); index++) {
        const ScJson *row = sc_json_at(results, index), *entries = sc_json_get(row, "cases");

        for (size_t i = 0; i < MAX(sc_json_length(entries), 1); i++)
            add_case(&suite, row, entries ? sc_json_at(entries, i) : row);
    }
    g_string_append(xml, "  <testsuite");
    append_attribute(xml, "name", site);
    g_string_append_printf(
        xml, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n%s  </testsuite>\n",
        suite.tests, suite.failures, suite.errors, suite.skipped, cases->str);
    return index;
}

char *sc_report_to_junit(const ScJson *report)
{
    const ScJson *results = sc_json_get(report, "results");
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");

    for (size_t i = 0; i < sc_json_length(results);)
        i = append_suite(xml, results, i);
    return g_string_free(g_string_append(xml, "</testsuites>\n"), FALSE);
}
