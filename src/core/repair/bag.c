#include "repair/bag.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/url.h"

#define NUMBER "#"
#define MAX_TEXT_BYTES 300
#define MAX_TEXTS 40
#define MAX_RECURRING_WORDS 32
#define MIN_RECURRING_SHARE 0.15
#define MIN_PLURAL_LENGTH 4

static void add_word(ScJson *bag, GString *word)
{
    if (word->len >= MIN_PLURAL_LENGTH && word->str[word->len - 1] == 's')
        g_string_truncate(word, word->len - 1);
    if (word->len)
        sc_json_set_integer(bag, word->str, 1);
    g_string_truncate(word, 0);
}

void sc_bag_add(ScJson *bag, const char *text, gssize length)
{
    g_autofree char *start =
        g_utf8_make_valid(text, MIN(length < 0 ? strlen(text) : (size_t)length, MAX_TEXT_BYTES));
    g_autoptr(GString) word = g_string_new(NULL);
    gunichar previous = 0;

    for (const char *at = start; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_letter = g_unichar_isalpha(character);

        if (!is_letter || (g_unichar_isupper(character) && g_unichar_islower(previous)))
            add_word(bag, word);
        if (is_letter)
            g_string_append_unichar(word, g_unichar_tolower(character));
        else if (g_unichar_isalnum(character))
            sc_json_set_integer(bag, NUMBER, 1);
        previous = character;
    }
    add_word(bag, word);
}

/* Every link of a site starts alike, so only what follows the origin tells them apart. */
static const char *telling_part(const char *text)
{
    g_autofree char *origin = g_str_has_prefix(text, "http") ? sc_url_origin(text) : NULL;

    return origin && g_str_has_prefix(text, origin) ? text + strlen(origin) : text;
}

ScJson *sc_bag_of_recurring(const GPtrArray *texts)
{
    g_autoptr(ScJson) counts = sc_json_new_object();
    ScJson *bag = sc_json_new_object();
    double total = 0;

    for (guint i = 0; i < MIN(texts->len, MAX_TEXTS); i++) {
        g_autoptr(ScJson) words = sc_json_new_object();
        const char *word;

        if (texts->pdata[i])
            sc_bag_add(words, telling_part(texts->pdata[i]), -1);
        total += texts->pdata[i] != NULL;
        for (size_t k = 0; (word = sc_json_key_at(words, k)); k++)
            sc_json_set_integer(counts, word, sc_json_get_integer(counts, word, 0) + 1);
    }
    for (size_t i = 0; i < sc_json_length(counts); i++) {
        double count = sc_json_double(sc_json_at(counts, i), 0);

        if (count > 1 && count >= MIN_RECURRING_SHARE * total &&
            sc_json_length(bag) < MAX_RECURRING_WORDS)
            sc_json_set_double(bag, sc_json_key_at(counts, i), round(100 * count / total) / 100);
    }
    return bag;
}

static double dot(const ScJson *one, const ScJson *other)
{
    double sum = 0;

    for (size_t i = 0; i < sc_json_length(one); i++)
        sum += sc_json_double(sc_json_at(one, i), 0) *
               sc_json_double(sc_json_get(other, sc_json_key_at(one, i)), 0);
    return sum;
}

double sc_bag_likeness(const ScJson *one, const ScJson *other)
{
    double shared = dot(one, other);

    return shared > 0 ? shared / sqrt(dot(one, one) * dot(other, other)) : 0;
}

guint sc_bag_meanings(const ScJson *bag)
{
    static const char *const meanings[] = {
        "caption heading headline item name product subject title",
        "amount cost fee price salary",
        "delivery postage shipping",
        "discount saving",
        "author brand by byline company creator employer maker merchant seller user vendor writer",
        "address city country location town",
        "age created date posted published time updated",
        "like point rating score star vote",
        "answer comment replies reply",
        "view visit",
        "category genre topic",
        "quantity stock",
    };
    guint found = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        g_autoptr(ScJson) words = sc_json_new_object();

        sc_bag_add(words, meanings[i], -1);
        found |= (guint)sc_bags_meet(words, bag) << i;
    }
    return found;
}

bool sc_bags_meet(const ScJson *one, const ScJson *other)
{
    const char *word;

    for (size_t i = 0; (word = sc_json_key_at(one, i)); i++) {
        if (!sc_text_equal(word, NUMBER) && sc_json_get(other, word))
            return true;
    }
    return false;
}
