#include "controls/labelled.h"

#include <string.h>

#include "base/text.h"

/* How well a label fits a field, from the worst. */
typedef enum {
    FIT_NONE,
    FIT_PART,
    FIT_NAME,
    FIT_LABEL
} Fit;

static char *plain(const char *text)
{
    g_autofree char *collapsed = sc_text_collapse(text ? text : "", -1);
    char *folded = sc_text_fold(collapsed);

    for (size_t end = strlen(folded); end && strchr(":*. ", folded[end - 1]); end--)
        folded[end - 1] = '\0';
    return folded;
}

static Fit fit_of_text(const char *text, const char *wanted, Fit whole)
{
    g_autofree char *folded = plain(text);

    if (!*wanted)
        return FIT_NONE;
    if (g_str_equal(folded, wanted))
        return whole;
    return sc_text_has_word(folded, wanted) ? FIT_PART : FIT_NONE;
}

static Fit fit_of(const ScJson *field, const char *wanted)
{
    const ScJson *names = sc_json_get(field, "names");
    Fit fit = MAX(fit_of_text(sc_json_get_string(field, "label"), wanted, FIT_LABEL),
                  fit_of_text(sc_json_get_string(field, "name"), wanted, FIT_NAME));

    for (size_t i = 0; i < sc_json_length(names); i++)
        fit = MAX(fit, fit_of_text(sc_json_string(sc_json_at(names, i)), wanted, FIT_NAME));
    return fit;
}

/* A label may stand before both a menu and a text, of which only one takes the value. */
static bool can_take(const ScJson *field, const char *value)
{
    return !sc_json_get(field, "options") || sc_control_is(field, "checkbox") ||
           sc_control_option(field, value);
}

/* Returns those of the fields that one of the fills fits best, and adds how well to `total`. */
static GPtrArray *best_fits(const GPtrArray *fields, const ScJson *fills, size_t index,
                            guint *total)
{
    g_autofree char *wanted = plain(sc_json_key_at(fills, index));
    g_autofree char *value = sc_json_to_text(sc_json_at(fills, index));
    GPtrArray *best = g_ptr_array_new();
    guint highest = 0;

    for (guint i = 0; i < fields->len; i++) {
        Fit fit = fit_of(fields->pdata[i], wanted);
        guint rank =
            4 * fit + 2 * sc_control_is_shown(fields->pdata[i]) + can_take(fields->pdata[i], value);

        if (fit == FIT_NONE || rank < highest)
            continue;
        if (rank > highest)
            g_ptr_array_set_size(best, 0);
        highest = rank;
        g_ptr_array_add(best, fields->pdata[i]);
    }
    *total += highest;
    return best;
}

/* Returns how well all the labels fit the form of `member`, or 0 if one does not. */
static guint fit_of_form(const ScJson *page, const ScJson *member, const ScJson *fills)
{
    g_autoptr(GPtrArray) fields = sc_controls_beside(page, member, sc_reaches_field);
    guint total = 0;

    for (size_t i = 0; i < sc_json_length(fills); i++) {
        g_autoptr(GPtrArray) fits = best_fits(fields, fills, i, &total);

        if (!fits->len)
            return 0;
    }
    return total;
}

/* Returns the fields of the forms that the labels fit best, or all if they fit no one form. */
static GPtrArray *fields_to_search(const ScJson *page, const ScJson *fills)
{
    g_autoptr(GPtrArray) all = sc_controls_where(page, sc_reaches_field);
    GPtrArray *best = g_ptr_array_new();
    guint highest = 0, fit = 0;

    for (guint i = 0; i < all->len; i++) {
        if (i == 0 || !sc_controls_share_form(all->pdata[i - 1], all->pdata[i]))
            fit = fit_of_form(page, all->pdata[i], fills);
        if (fit > highest)
            g_ptr_array_set_size(best, 0);
        highest = MAX(highest, fit);
        if (fit == highest)
            g_ptr_array_add(best, all->pdata[i]);
    }
    return best;
}

static void refuse_label(const ScJson *page, const char *label, const GPtrArray *fits,
                         GError **error)
{
    g_autofree char *list =
        fits->len ? sc_controls_describe(fits) : sc_controls_describe_fields(page);

    if (fits->len)
        sc_fail(error, SC_ERROR_INPUT, "\"%s\" fits %u fields: %s", label, fits->len, list);
    else
        sc_fail(error, SC_ERROR_INPUT, "\"%s\" fits no field; the page has: %s", label, list);
    sc_advise(error,
              "give --fill a name that only one of these has; if the form must be opened first, "
              "give its address, or --steps that open it");
}

/* Fields with no <form> are grouped by a guess, so only real forms can be told to differ. */
static bool check_one_form(const ScJson *page, const GPtrArray *found, const ScJson *field,
                           const char *label, GError **error)
{
    const ScJson *first = found->len ? found->pdata[0] : field;
    bool is_twice = g_ptr_array_find((GPtrArray *)found, field, NULL);

    if (!is_twice && (sc_controls_share_form(first, field) ||
                      (!sc_control_method(page, first) && !sc_control_method(page, field))))
        return true;

    g_autofree char *list = sc_controls_describe_fields(page);

    return sc_fail(error, SC_ERROR_INPUT, "\"%s\" is %s; the page has: %s", label,
                   is_twice ? "a field that is filled already"
                            : "in another form than the fields before it",
                   list);
}

GPtrArray *sc_labelled_fields(const ScJson *page, const ScJson *fills, const ScJson *member,
                              bool *is_missing, GError **error)
{
    g_autoptr(GPtrArray) fields = member && sc_control_method(page, member)
                                      ? sc_controls_beside(page, member, sc_reaches_field)
                                      : fields_to_search(page, fills);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    guint total = 0;

    if (member)
        g_ptr_array_add(found, (void *)member);
    for (size_t i = 0; i < sc_json_length(fills); i++) {
        const char *label = sc_json_key_at(fills, i);
        g_autoptr(GPtrArray) fits = best_fits(fields, fills, i, &total);

        *is_missing = fits->len == 0;
        if (fits->len != 1) {
            refuse_label(page, label, fits, error);
            return NULL;
        }
        if (!check_one_form(page, found, fits->pdata[0], label, error))
            return NULL;
        g_ptr_array_add(found, fits->pdata[0]);
    }
    return g_steal_pointer(&found);
}
