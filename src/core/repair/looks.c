#include "repair/looks.h"

#include <string.h>

#include "base/text.h"
#include "selector/likeness.h"
#include "selector/pattern.h"
#include "selector/sort.h"

#define MAX_MEASURED 60
#define MIN_VALUES_TO_JUDGE 3
#define STEM_CHARACTERS 5 /* so that a word's plural or its other cases count as the word */
#define LENGTH_SLACK 8    /* so that short values may differ by a few characters */

/* Whether a text starts with a number depends on its content, so amounts count as text here. */
static ScKind kind_of(const char *text)
{
    ScKind kind = sc_kind_of(text);

    return kind == SC_KIND_AMOUNT ? SC_KIND_TEXT : kind;
}

bool sc_looks_are(const ScJson *looks, ScKind kind)
{
    return sc_text_equal(sc_json_get_string(looks, "kind"), sc_kind_name(kind));
}

char *sc_digest_of(const char *text, gssize length)
{
    g_autofree char *squashed = sc_text_squash(text, length);

    return g_strdup(sc_digest(squashed, -1).text);
}

void sc_looks_add_digests(ScJson *looks, const char *key, const char *digests)
{
    g_autofree char *set = sc_digests_union(sc_json_get_string(looks, key), digests);

    sc_json_set_string(looks, key, *set ? set : NULL);
}

void sc_looks_add(ScJson *looks, const char *key, const char *text)
{
    g_autofree char *digest = sc_digest_of(text, -1);

    sc_looks_add_digests(looks, key, digest);
}

/* Returns the stem of the next run of letters, which a capital after a small letter ends, or NULL.
 */
static char *next_stem(const char **at, const char *end)
{
    g_autoptr(GString) stem = g_string_new(NULL);
    gunichar last = 0;

    for (guint count = 0; *at < end; *at = g_utf8_next_char(*at)) {
        gunichar character = g_utf8_get_char(*at);
        bool is_letter = g_unichar_isalpha(character) || g_unichar_ismark(character);

        if (count && (!is_letter || (g_unichar_isupper(character) && g_unichar_islower(last))))
            break;
        if (is_letter && count++ < STEM_CHARACTERS)
            g_string_append_unichar(stem, character);
        last = character;
    }
    return stem->len ? g_string_free(g_steal_pointer(&stem), FALSE) : NULL;
}

void sc_looks_add_words(ScJson *looks, const char *key, const char *text, gssize length)
{
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);

    for (char *stem; (stem = next_stem(&text, end)); g_free(stem)) {
        if (stem[1])
            sc_looks_add(looks, key, stem);
    }
}

bool sc_digests_meet(const char *one, const char *other)
{
    for (size_t i = 0, count = sc_digests_count(one); i < count; i++) {
        if (sc_digests_have(other, sc_digests_at(one, i)))
            return true;
    }
    return false;
}

void sc_looks_drop_common(ScJson *looks, const char *key, const GPtrArray *sets, guint uses)
{
    const char *set = sc_json_get_string(looks, key);
    g_autoptr(GString) kept = g_string_new(NULL);

    for (size_t i = 0; i < sc_digests_count(set); i++) {
        guint count = 0;

        for (guint k = 0; k < sets->len; k++)
            count += sc_digests_have(sets->pdata[k], sc_digests_at(set, i));
        if (count < uses)
            sc_digests_add(kept, sc_digests_at(set, i));
    }
    sc_json_remove(looks, key);
    sc_json_set_string(looks, key, kept->len ? kept->str : NULL);
}

void sc_looks_keep_shared(ScJson *looks, const char *key, const ScJson *other)
{
    g_autoptr(ScJson) lacked = sc_json_new_object();
    g_autoptr(GPtrArray) sets = g_ptr_array_new();

    sc_json_set(lacked, key, sc_json_get(looks, key));
    g_ptr_array_add(sets, (void *)sc_json_get_string(other, key));
    sc_looks_drop_common(lacked, key, sets, 1);
    sets->pdata[0] = (void *)sc_json_get_string(lacked, key);
    sc_looks_drop_common(looks, key, sets, 1);
}

/* Returns the stem of the first or the last word, unless a number stands further out. Of an address
 * only the path counts. */
static char *outer_stem(const char *text, bool is_last)
{
    const char *host = kind_of(text) == SC_KIND_LINK ? strstr(text, "//") : NULL;
    const char *at = host ? host + 2 + strcspn(host + 2, "/") : text, *end = at + strlen(at);
    const char *digit = strpbrk(at, G_CSET_DIGITS);
    char *stem = next_stem(&at, is_last || !digit ? end : digit);

    for (const char *next = at; is_last && stem; at = next) {
        char *later = next_stem(&next, end);

        if (!later)
            break;
        g_free(stem);
        stem = later;
    }
    if (is_last && strpbrk(at, G_CSET_DIGITS))
        g_clear_pointer(&stem, g_free);
    return stem;
}

/* Returns, borrowed, the text that at least four fifths of them are, or NULL. */
static const char *usual_text(const GPtrArray *texts)
{
    for (guint i = 0; 5 * i <= texts->len && i < texts->len; i++) {
        guint count = 0;

        for (guint k = i; k < texts->len; k++)
            count += sc_text_equal(texts->pdata[i], texts->pdata[k]);
        if (5 * count >= 4 * texts->len)
            return texts->pdata[i];
    }
    return NULL;
}

/* A word at one end of values that differ is the page's own, such as a unit or a label. */
static void measure_end(ScJson *looks, const char *key, const GPtrArray *distinct, bool is_last)
{
    g_autoptr(GPtrArray) stems = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; distinct->len >= MIN_VALUES_TO_JUDGE && i < distinct->len; i++)
        g_ptr_array_add(stems, outer_stem(distinct->pdata[i], is_last));
    if (usual_text(stems))
        sc_looks_add(looks, key, usual_text(stems));
}

/* The commonest kind comes first, and then each that a fifth of the values have. */
static void measure_kinds(ScJson *looks, const GPtrArray *values)
{
    g_autoptr(GPtrArray) forms = g_ptr_array_new_with_free_func(g_free);
    guint counts[SC_KIND_COUNT] = {0}, fractions = 0;
    ScKind commonest = SC_KIND_TEXT;

    for (guint i = 0; i < values->len; i++) {
        const char *text = values->pdata[i];
        ScKind kind = kind_of(text);

        counts[kind]++;
        commonest = counts[kind] > counts[commonest] ? kind : commonest;
        fractions += kind == SC_KIND_NUMBER && strchr(text, '.');
        g_ptr_array_add(forms, g_strdup_printf("%x", sc_text_form(text, strlen(text))));
    }
    sc_json_set_string(looks, "kind", sc_kind_name(commonest));
    for (ScKind kind = 0; kind < SC_KIND_COUNT; kind++) {
        if (kind != commonest && 5 * counts[kind] >= values->len)
            sc_json_set_string(looks, "otherKind", sc_kind_name(kind));
    }
    if (commonest == SC_KIND_TEXT && usual_text(forms))
        sc_looks_add(looks, "form", usual_text(forms));
    if (commonest == SC_KIND_LINK && *(const char *)values->pdata[0] == '/')
        sc_json_set_boolean(looks, "isRelative", true);
    if (2 * fractions > values->len)
        sc_json_set_boolean(looks, "isFractional", true);
}

ScJson *sc_looks_measure(const GPtrArray *texts)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    double lengths[MAX_MEASURED];

    for (guint i = 0; i < texts->len && values->len < MAX_MEASURED; i++) {
        if (!texts->pdata[i])
            continue;
        lengths[values->len] = (double)g_utf8_strlen(texts->pdata[i], -1);
        g_ptr_array_add(values, texts->pdata[i]);
        if (!g_ptr_array_find_with_equal_func(distinct, texts->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(distinct, texts->pdata[i]);
    }
    if (!values->len)
        return NULL;

    ScJson *looks = sc_json_new_object();

    measure_kinds(looks, values);
    sc_json_set_integer(looks, "length",
                        (gint64)sc_nth_highest(lengths, values->len, values->len / 2));
    if (values->len >= MIN_VALUES_TO_JUDGE && 4 * distinct->len > 3 * values->len)
        sc_json_set_boolean(looks, "isVaried", true);
    if (values->len >= MIN_VALUES_TO_JUDGE && 4 * distinct->len <= MAX(values->len, 4))
        sc_json_set_boolean(looks, "isRepetitive", true);
    if (!sc_looks_numeric(looks))
        measure_end(looks, "opens", distinct, false);
    if (sc_looks_are(looks, SC_KIND_TEXT))
        measure_end(looks, "closes", distinct, true);
    return looks;
}

bool sc_looks_share(const ScJson *one, const ScJson *other, const char *key)
{
    return sc_json_get(one, key) && sc_json_get(other, key) &&
           sc_json_equal(sc_json_get(one, key), sc_json_get(other, key));
}

bool sc_looks_numeric(const ScJson *looks)
{
    return sc_looks_are(looks, SC_KIND_NUMBER) || sc_looks_are(looks, SC_KIND_PRICE);
}

static bool differ_in(const ScJson *one, const ScJson *other, const char *key)
{
    return (sc_json_get(one, key) || sc_json_get(other, key)) && !sc_looks_share(one, other, key);
}

bool sc_looks_have_one_kind(const ScJson *learned, const ScJson *found)
{
    return sc_looks_share(learned, found, "kind") ||
           sc_text_equal(sc_json_get_string(learned, "kind"),
                         sc_json_get_string(found, "otherKind")) ||
           sc_text_equal(sc_json_get_string(found, "kind"),
                         sc_json_get_string(learned, "otherKind"));
}

bool sc_looks_agree(const ScJson *learned, const ScJson *found)
{
    gint64 length = sc_json_get_integer(learned, "length", 0) + LENGTH_SLACK;
    gint64 found_length = sc_json_get_integer(found, "length", 0) + LENGTH_SLACK;
    bool is_judged = sc_json_get_boolean(learned, "isVaried");
    bool gains_a_word = sc_looks_are(learned, SC_KIND_TEXT) &&
                        ((sc_json_get(found, "opens") && !sc_json_get(learned, "opens")) ||
                         (sc_json_get(found, "closes") && !sc_json_get(learned, "closes")));

    return sc_looks_have_one_kind(learned, found) && !differ_in(learned, found, "type") &&
           !differ_in(learned, found, "isRelative") &&
           !(sc_json_get(learned, "form") && sc_json_get(found, "form") &&
             differ_in(learned, found, "form")) &&
           (sc_looks_are(learned, SC_KIND_LINK) ||
            (length <= 2 * found_length && found_length <= 2 * length)) &&
           !(is_judged && (gains_a_word || sc_json_get_boolean(found, "isRepetitive")));
}

bool sc_looks_match(const ScJson *learned, const ScJson *found)
{
    gint64 longer =
        sc_json_get_integer(found, "length", 0) - sc_json_get_integer(learned, "length", 0);

    return sc_looks_share(learned, found, "kind") && !differ_in(learned, found, "opens") &&
           !differ_in(learned, found, "closes") && !differ_in(learned, found, "isFractional") &&
           !differ_in(learned, found, "isCompound") &&
           (!sc_looks_are(learned, SC_KIND_NUMBER) || ABS(longer) <= 1);
}
