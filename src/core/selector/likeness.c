#include "selector/likeness.h"

#include <string.h>

#include "base/names.h"
#include "base/text.h"
#include "selector/sort.h"

#define WORD_BITS 64
#define TRIPLE_WORDS 32
#define TRIPLE_MASK 0xFFFFFF
#define NEAREST_COUNT 3
#define MIN_NEAR_LIKENESS 0.15
#define MAX_EXTRA_BYTES 400 /* by which a near text may be longer than the wanted one */
#define MAX_SHOWN_CHARACTERS 70

guint sc_hash_mix(guint one, guint other)
{
    guint64 mixed = ((guint64)one << 32 | other) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);

    return (guint)((mixed ^ mixed >> 29) * G_GUINT64_CONSTANT(0xBF58476D1CE4E5B9) >> 32);
}

void sc_bits_add(guint64 *words, size_t count, guint hash)
{
    size_t bit = hash % (count * WORD_BITS);

    words[bit / WORD_BITS] |= (guint64)1 << bit % WORD_BITS;
}

double sc_bits_likeness(const guint64 *one, const guint64 *other, size_t count)
{
    int shared = 0, total = 0;

    for (size_t i = 0; i < count; i++) {
        shared += 2 * __builtin_popcountll(one[i] & other[i]);
        total += __builtin_popcountll(one[i]) + __builtin_popcountll(other[i]);
    }
    return total ? (double)shared / total : 0;
}

static bool is_ignored(gunichar character)
{
    switch (g_unichar_type(character)) {
    case G_UNICODE_CONTROL:
    case G_UNICODE_FORMAT:
    case G_UNICODE_SPACE_SEPARATOR:
    case G_UNICODE_LINE_SEPARATOR:
    case G_UNICODE_PARAGRAPH_SEPARATOR:
    case G_UNICODE_PRIVATE_USE:
        return true;
    default:
        /* Bullets, geometric shapes, check boxes, and the selector of emoji forms. */
        return character == 0x2022 || character == 0xB7 || character == 0xFE0F ||
               (character >= 0x25A0 && character <= 0x25FF) ||
               (character >= 0x2610 && character <= 0x2612);
    }
}

/* Returns what a person types for a typeset quote, dash or fraction slash; else the lower case. */
static gunichar typed_form(gunichar character)
{
    if (character == 0x2018 || character == 0x2019)
        return '\'';
    if (character == 0x201C || character == 0x201D)
        return '"';
    if ((character >= 0x2010 && character <= 0x2015) || character == 0x2212)
        return '-';
    return character == 0x2044 ? '/' : g_unichar_tolower(character);
}

void sc_text_append_squashed(GString *output, GString *breaks, const char *text, size_t length)
{
    g_autofree char *copy = g_strndup(text, length);
    g_autofree char *normal =
        g_str_is_ascii(copy) ? NULL : g_utf8_normalize(copy, -1, G_NORMALIZE_NFKC);
    bool after_break = true;

    for (const char *at = normal ? normal : copy; *at; at = g_utf8_next_char(at)) {
        bool is_ascii = !(*at & 0x80);
        bool is_break = is_ascii ? !g_ascii_isgraph(*at) : is_ignored(g_utf8_get_char(at));

        if (!is_break && is_ascii)
            g_string_append_c(output, g_ascii_tolower(*at));
        else if (!is_break)
            g_string_append_unichar(output, typed_form(g_utf8_get_char(at)));
        while (breaks && breaks->len < output->len)
            g_string_append_c(breaks, (char)after_break);
        after_break = is_break;
    }
}

char *sc_text_squash(const char *text, gssize length)
{
    g_autofree char *valid = g_utf8_make_valid(text, length);
    GString *squashed = g_string_new("");

    sc_text_append_squashed(squashed, NULL, valid, strlen(valid));
    return g_string_free(squashed, FALSE);
}

static void add_triples(guint64 *words, const char *text)
{
    guint window = 0;

    for (const char *at = text; *at; at++) {
        window = (window << CHAR_BIT | (guchar)*at) & TRIPLE_MASK;
        sc_bits_add(words, TRIPLE_WORDS, sc_hash_mix(window, 0));
    }
}

double sc_text_likeness(const char *one, const char *other)
{
    guint64 first[TRIPLE_WORDS] = {0}, second[TRIPLE_WORDS] = {0};

    add_triples(first, one);
    add_triples(second, other);
    return sc_bits_likeness(first, second, TRIPLE_WORDS);
}

typedef struct {
    const char *text;
    double likeness;
} Near;

/* Returns a Near for each text that is somewhat like the wanted one, the nearest first. */
static GArray *find_near_texts(const char *wanted, const GPtrArray *texts)
{
    g_autofree char *model = sc_text_squash(wanted, -1);
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Near));

    for (guint i = 0; i < texts->len; i++) {
        if (strlen(texts->pdata[i]) > strlen(wanted) + MAX_EXTRA_BYTES)
            continue;

        g_autofree char *squashed = sc_text_squash(texts->pdata[i], -1);
        Near near = {texts->pdata[i], sc_text_likeness(squashed, model)};

        if (near.likeness >= MIN_NEAR_LIKENESS)
            g_array_append_val(found, near);
    }
    sc_sort_by_score(found, offsetof(Near, likeness));
    return found;
}

char *sc_describe_nearest_texts(const char *wanted, const GPtrArray *texts)
{
    g_autoptr(GArray) near = find_near_texts(wanted, texts);
    g_autoptr(GPtrArray) shown = g_ptr_array_new_with_free_func(g_free);
    GString *message =
        g_string_new(near->len ? "; the nearest texts are" : ", nor is any text like it");

    for (guint i = 0; i < near->len && shown->len < NEAREST_COUNT; i++) {
        g_autofree char *text =
            sc_text_shorten(g_array_index(near, Near, i).text, -1, MAX_SHOWN_CHARACTERS);

        if (sc_names_contain(shown, text))
            continue;
        g_string_append_printf(message, "%s \"%s\"", shown->len ? "," : "", text);
        sc_names_add(shown, text);
    }
    return g_string_free(message, FALSE);
}

guint sc_hash_letters(guint hash, const char *text, size_t length)
{
    for (const char *at = text; at < text + length; at = g_utf8_next_char(at)) {
        if (g_unichar_isalpha(g_utf8_get_char(at)))
            hash = sc_hash_mix(hash, g_utf8_get_char(at));
    }
    return hash;
}
