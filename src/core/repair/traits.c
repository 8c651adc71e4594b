#include "repair/traits.h"

#include <math.h>
#include <string.h>

#include "base/regex.h"
#include "base/text.h"

#define MAX_MEASURED 200
#define MAX_SAMPLES 40
#define MAX_SAMPLE_CHARACTERS 120
#define MIN_TELLING_CHARACTERS 8 /* in one sample; several need fewer between them */
#define MIN_VALUES_TO_JUDGE 3
#define NEARLY_ALL 0.9
#define LENGTH_SLACK 3.0 /* so that short values may differ by a few characters */
#define VARIETY_WEIGHT 0.5
#define KINDRED_WEIGHT 0.35 /* of another kind in the same family */

/* A value is of the first kind that fits it. Kinds of one family stand in for each other as the
 * content changes. */
static const struct {
    const char *name, *family, *pattern;
} kinds[] = {
    {"flag", "word", "^(true|false)$"},
    {"link", "link", "^(https?:)?/\\S*$"},
    {"date", "date",
     "^\\d{4}-\\d\\d-\\d\\d([T ][\\d:.]+ ?[\\w:+-]*)?$|^\\d\\d?[./]\\d\\d?[./]\\d{4}$"},
    {"number", "number", "^[-+#]?\\d[\\d,. ]*[kKM%]?$"},
    {"price", "number", "^\\p{Sc} ?\\d[\\d,. ]*$|^\\d[\\d,. ]*\\p{Sc}$"},
    {"amount", "word", "^[\\p{So}\\p{Sm}•·*\\s-]*[\\d\\p{No}]"},
    {"word", "word", "^\\S+$"},
    {"text", "word", ""},
};

static size_t find_kind(const char *text)
{
    size_t kind = 0;

    while (kind + 1 < G_N_ELEMENTS(kinds) && !sc_regex_occurs(kinds[kind].pattern, text, -1))
        kind++;
    return kind;
}

static double number(const ScJson *object, const char *key)
{
    return sc_json_double(sc_json_get(object, key), 0);
}

static void set_rounded(ScJson *object, const char *key, double value)
{
    sc_json_set_double(object, key, round(value * 100) / 100);
}

static char *sample_of(const char *text)
{
    g_autofree char *start = sc_text_shorten(text, -1, MAX_SAMPLE_CHARACTERS);
    g_autofree char *line = sc_text_collapse(start, -1);

    return sc_text_fold(line);
}

ScJson *sc_traits_measure(const GPtrArray *texts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    ScJson *traits = sc_json_new_object();
    ScJson *shares = sc_json_set_object(traits, "kinds");
    ScJson *samples = sc_json_set_array(traits, "samples");
    guint rows = MIN(texts->len, MAX_MEASURED), count = 0;
    double length = 0;

    for (guint i = 0; i < rows; i++) {
        const char *text = texts->pdata[i];

        if (!text || !*text)
            continue;

        const char *kind = kinds[find_kind(text)].name;

        count++;
        length += log((double)g_utf8_strlen(text, -1) + LENGTH_SLACK);
        sc_json_set_double(shares, kind, number(shares, kind) + 1);
        if (g_hash_table_add(seen, (void *)text) && sc_json_length(samples) < MAX_SAMPLES) {
            g_autofree char *sample = sample_of(text);

            sc_json_append_string(samples, sample);
        }
    }
    for (size_t i = 0; i < sc_json_length(shares); i++)
        set_rounded(shares, sc_json_key_at(shares, i),
                    sc_json_double(sc_json_at(shares, i), 0) / count);
    sc_json_set_integer(traits, "count", count);
    set_rounded(traits, "cover", (double)count / MAX(rows, 1));
    set_rounded(traits, "distinct", (double)g_hash_table_size(seen) / MAX(count, 1));
    set_rounded(traits, "length", exp(length / MAX(count, 1)));
    return traits;
}

ScJson *sc_traits_merge(const ScJson *one, const ScJson *other)
{
    static const char *const averaged[] = {"cover", "distinct", "length"};
    double total = number(one, "count") + number(other, "count");
    double weight = total > 0 ? number(one, "count") / total : 1;
    ScJson *traits = sc_json_copy(one);
    ScJson *shares = sc_json_set_object(traits, "kinds");

    sc_json_set_integer(traits, "count", (gint64)MIN(total, MAX_MEASURED));
    for (size_t i = 0; i < G_N_ELEMENTS(averaged); i++)
        set_rounded(traits, averaged[i],
                    weight * number(one, averaged[i]) + (1 - weight) * number(other, averaged[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        double share = weight * number(sc_json_get(one, "kinds"), kinds[i].name) +
                       (1 - weight) * number(sc_json_get(other, "kinds"), kinds[i].name);

        if (share > 0)
            set_rounded(shares, kinds[i].name, share);
    }
    return traits;
}

static double family_share(const ScJson *traits, const char *family)
{
    double share = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (sc_text_equal(kinds[i].family, family))
            share += number(sc_json_get(traits, "kinds"), kinds[i].name);
    }
    return share;
}

/* The overlap of the two sets' kinds, lowered by their difference in length and in variety. */
double sc_traits_likeness(const ScJson *one, const ScJson *other)
{
    double shared = 0, shorter = MIN(number(one, "length"), number(other, "length"));
    double longer = MAX(number(one, "length"), number(other, "length"));
    bool has_variety = MIN(number(one, "count"), number(other, "count")) >= MIN_VALUES_TO_JUDGE;
    double variety = has_variety ? fabs(number(one, "distinct") - number(other, "distinct")) : 0;

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *family = kinds[i].family;
        double own = number(sc_json_get(one, "kinds"), kinds[i].name);
        double kindred =
            own > 0 ? own * MIN(1, family_share(other, family) / family_share(one, family)) : 0;

        shared +=
            (1 - KINDRED_WEIGHT) * MIN(own, number(sc_json_get(other, "kinds"), kinds[i].name)) +
            KINDRED_WEIGHT * kindred;
    }
    return longer > 0 ? MIN(shared, 1) * sqrt(shorter / longer) * (1 - VARIETY_WEIGHT * variety)
                      : 0;
}

/* The family that nearly all the values belong to, or NULL if there is none or too few to tell. */
static const char *usual_family(const ScJson *traits)
{
    if (number(traits, "count") < MIN_VALUES_TO_JUDGE)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (family_share(traits, kinds[i].family) >= NEARLY_ALL)
            return kinds[i].family;
    }
    return NULL;
}

bool sc_traits_contradict(const ScJson *learned, const GPtrArray *texts)
{
    const char *family = usual_family(learned);
    guint count = 0;

    for (guint i = 0; family && i < MIN(texts->len, MAX_MEASURED); i++) {
        const char *text = texts->pdata[i];

        if (!text || !*text)
            continue;
        if (sc_text_equal(kinds[find_kind(text)].family, family))
            return false;
        count++;
    }
    return count >= MIN_VALUES_TO_JUDGE;
}

const char *sc_traits_kind(const ScJson *traits)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (number(sc_json_get(traits, "kinds"), kinds[i].name) >= NEARLY_ALL)
            return kinds[i].name;
    }
    return NULL;
}

double sc_traits_recurrence(const ScJson *traits, const GPtrArray *texts)
{
    g_auto(GStrv) samples = sc_json_to_strv(sc_json_get(traits, "samples"));
    g_autoptr(GHashTable) present = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t characters = 0, found = 0;

    for (guint i = 0; i < MIN(texts->len, MAX_MEASURED); i++) {
        if (texts->pdata[i])
            g_hash_table_add(present, sample_of(texts->pdata[i]));
    }
    for (char **sample = samples; *sample; sample++) {
        characters += strlen(*sample) - MIN(strlen(*sample), 1);
        found += g_hash_table_contains(present, *sample);
    }
    return characters * sqrt(g_strv_length(samples)) < MIN_TELLING_CHARACTERS
               ? 0
               : (double)found / g_strv_length(samples);
}
