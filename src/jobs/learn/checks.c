/* The checks that `save` makes. It has only one example, so it proves that the site reads the query
 * and the page number by asking for other values. */
#include "base/text.h"
#include "contract/verification.h"
#include "learn/teaching.h"
#include "json/rows.h"

#define MIN_TERM_LETTERS 4
#define WORD_SEPARATORS " ,.:;()/-"

static bool is_term(const char *word)
{
    for (const char *at = word; *at; at = g_utf8_next_char(at)) {
        if (!g_unichar_isalpha(g_utf8_get_char(at)))
            return false;
    }
    return g_utf8_strlen(word, -1) >= MIN_TERM_LETTERS;
}

/* Returns another word to search for, or NULL. It is taken from the last row, so that the site
 * should know it, and is if possible one that some rows lack. */
static char *another_term(const ScJson *rows, const char *query)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(sc_rows_at(rows, sc_rows_count(rows) - 1));
    g_autofree char *common = NULL;

    for (guint i = 0; i < texts->len; i++) {
        g_auto(GStrv) words = g_strsplit_set(texts->pdata[i], WORD_SEPARATORS, -1);

        for (char **word = words; *word && !strstr(texts->pdata[i], "://"); word++) {
            if (!is_term(*word) || sc_text_contains_folded(query, *word))
                continue;
            if (sc_rows_mentioning(rows, *word) < sc_rows_count(rows))
                return g_strdup(*word);
            if (!common)
                common = g_strdup(*word);
        }
    }
    return g_steal_pointer(&common);
}

static bool refuse(const char *check, const char *input, const char *others, GError **error)
{
    sc_fail(error, SC_ERROR_DRIFT,
            "%s failed: the site gives the same rows for %s, so it seems to ignore the %s; "
            "nothing was saved",
            check, others, input);
    return sc_advise(error,
                     "check that the address is the one the site itself uses for a %s, and that "
                     "the items are its results; --skip-semantic-verification saves it anyway",
                     input);
}

static bool check_query(ScTeaching *teaching, const char *query, GError **error)
{
    ScOperation *op = teaching->op;
    const ScJson *rows = teaching->reading->data[0];
    g_autofree char *term = another_term(rows, query);
    g_autoptr(ScTrial) trial = term ? sc_teaching_try_value(teaching, SC_INPUT_QUERY, term) : NULL;
    const ScJson *others = sc_trial_data(trial, NULL);
    bool changed = teaching->nonsense_found_nothing || (others && !sc_json_equal(rows, others));
    bool nonsense_ignored =
        op->unproven_params &&
        g_strv_contains((const char *const *)op->unproven_params, SC_INPUT_QUERY);

    if (!changed && nonsense_ignored)
        return refuse("query_honored", SC_INPUT_QUERY, "a nonsense term", error);

    sc_verification_require(op, "query_honored", changed ? "passed" : "not_tested");
    sc_verification_require(op, "lexical_query_consistency",
                            sc_rows_mentioning(rows, query) ? "passed" : "not_tested");
    return true;
}

/* Asks for the page before this one where there is one, because many sites answer a page past the
 * end with the last page again. */
static bool check_page(ScTeaching *teaching, gint64 page, GError **error)
{
    const ScReading *reading = teaching->reading;
    g_autofree char *other = g_strdup_printf("%" G_GINT64_FORMAT, page > 1 ? page - 1 : page + 1);
    g_autoptr(ScTrial) trial = sc_teaching_try_value(teaching, SC_INPUT_PAGE, other);
    const ScJson *others = sc_trial_data(trial, NULL);
    bool same = sc_rows_same(reading->data[0], others);
    g_autofree char *what = g_strconcat("page ", other, NULL);

    if (same && (page > 1 || sc_answer_has_more(teaching->op, reading->answers[0],
                                                sc_rows_count(reading->data[0]))))
        return refuse("pagination_honored", SC_INPUT_PAGE, what, error);

    sc_verification_require(teaching->op, "pagination_honored",
                            others && !same ? "passed" : "not_tested");
    return true;
}

static bool check_rows_found(const ScTeaching *teaching, GError **error)
{
    const ScJson *rows = teaching->reading->data[0];
    g_auto(GStrv) fields = sc_recipe_field_names(teaching->op->recipe);

    if (!sc_rows_count(rows)) {
        sc_fail(error, SC_ERROR_DRIFT, "the page has no rows to save a recipe from");
        return sc_advise(error,
                         "give an address that has results; `sitecall inspect URL` lists them");
    }
    for (char **field = fields; field && *field; field++) {
        if (!sc_rows_having(rows, *field)) {
            sc_fail(error, SC_ERROR_DRIFT, "none of the %zu rows has the field \"%s\"",
                    sc_rows_count(rows), *field);
            return sc_advise(error, "`sitecall inspect URL` lists the fields that the rows have");
        }
    }
    return true;
}

bool sc_teaching_check_inputs(ScTeaching *teaching, GError **error)
{
    const ScJson *inputs = teaching->plan->runs[0].examples;
    const char *query = sc_json_scalar_text(sc_json_get(inputs, SC_INPUT_QUERY));
    const char *page = sc_json_scalar_text(sc_json_get(inputs, SC_INPUT_PAGE));

    if (!check_rows_found(teaching, error))
        return false;

    g_clear_pointer(&teaching->op->verification, sc_json_unref);
    if (teaching->plan->skips_checks)
        return true;

    sc_verification_require(teaching->op, "non_empty", NULL);
    sc_verification_require(teaching->op, "required_fields", NULL);
    return (!query || check_query(teaching, query, error)) &&
           (!page || check_page(teaching, g_ascii_strtoll(page, NULL, 10), error));
}
