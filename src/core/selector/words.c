#include "selector/words.h"

#include <string.h>

#define MIN_HASH_LENGTH 5
#define MAX_LETTER_HASH_LENGTH 8
#define MIN_STEM_LENGTH 4
#define MIN_SERIAL_DIGITS 2

static const char generator_prefixes[] = "astro css emotion fela jss jsx sc styled svelte";

/* A class made only of these words, numbers and one or two letters is about looks. */
static const char styling_words[] =
    "absolute align aligncenter alignfull alignleft alignright alignwide "
    "around auto background base baseline basis between black block blue bold "
    "border bottom box break btn capitalize center centered clamp clear clearfix col color cols "
    "column columns container cursor dark default disc display divide duration ease ellipsis end "
    "eight fill fit five fixed flex float flow fluid font four fourth full gap gray green grey "
    "grid group grow gutter gutters half height hidden inline inner inset italic items justify "
    "large "
    "leading left light line list lowercase margin max medium middle min mono muted neutral none "
    "normal nowrap offset one opacity order outer outline overflow pad padding pointer position "
    "primary pull push pure red relative responsive right ring rounded row sans screen secondary "
    "self semibold serif shadow shrink six size slate small smallfont snug solid space span "
    "start static stretch style text third three tight top tracking transition truncate twelve two "
    "underline unstyled uppercase visible weight white whitespace wide width words wrap wrapper "
    "xxl zinc";

static const char styling_prefixes[] = "bg fa font tw type uk";

static const char state_words[] =
    "active alt checked closed collapsed current disabled even expanded featured first focus "
    "highlighted hover last lazy lazyload loaded odd offline online open read selected sticky "
    "unread visited";

/* What follows one of these words tells of the row's content or state. */
static const char state_prefixes[] = "category format has is status tag with without";

bool sc_vocabulary_has(const char *vocabulary, const char *word)
{
    size_t length = strlen(word);

    for (const char *at = vocabulary; length && (at = strstr(at, word)); at++) {
        if ((at == vocabulary || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    }
    return false;
}

/* Returns the length of the vocabulary's longest word that the text starts with, or 0. */
static size_t leading_word_length(const char *vocabulary, const char *text)
{
    size_t longest = 0;

    for (const char *at = vocabulary; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");

        if (length > longest && strncmp(at, text, length) == 0)
            longest = length;
        at += length;
    }
    return longest;
}

bool sc_word_is_made_of(const char *word, const char *heads, const char *tails)
{
    for (size_t length = leading_word_length(heads, word); length;
         length = leading_word_length(tails, word)) {
        word += length;
        if (!*word)
            return true;
    }
    return false;
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte & 0x80;
}

static bool starts_word(char previous, char byte)
{
    return (g_ascii_islower(previous) && g_ascii_isupper(byte)) ||
           g_ascii_isdigit(previous) != g_ascii_isdigit(byte);
}

char **sc_name_words(const char *name)
{
    GPtrArray *words = g_ptr_array_new();

    for (const char *at = name; *at;) {
        const char *start = at++;

        if (!is_word_byte(*start))
            continue;
        while (is_word_byte(*at) && !starts_word(at[-1], *at))
            at++;
        g_ptr_array_add(words, g_ascii_strdown(start, at - start));
    }
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, FALSE);
}

bool sc_vocabulary_meets(const char *vocabulary, const char *name)
{
    g_auto(GStrv) words = name ? sc_name_words(name) : NULL;

    for (char **word = words; word && *word; word++) {
        if (sc_vocabulary_has(vocabulary, *word))
            return true;
    }
    return false;
}

/* Whether a part of a name looks like a hash. `is_suffix` says that it stands where CSS modules put
 * theirs, so less evidence will do. */
static bool looks_random(const char *part, size_t length, bool is_suffix)
{
    guint digits = 0, capitals = 0, vowels = 0, digit_runs = 0;

    for (size_t i = 0; i < length; i++) {
        digits += g_ascii_isdigit(part[i]);
        digit_runs += g_ascii_isdigit(part[i]) && g_ascii_isalpha(part[i + 1]);
        capitals += i && g_ascii_isupper(part[i]);
        vowels += strchr("aeiouy", g_ascii_tolower(part[i])) != NULL;
    }
    if (is_suffix && length <= MIN_HASH_LENGTH + 1)
        return digits || capitals || (length >= MIN_HASH_LENGTH && !vowels);
    if (length < MIN_HASH_LENGTH || digits == length)
        return false;
    if (digits)
        return digit_runs > 1 || (digit_runs && vowels * 3 < length);
    return length <= MAX_LETTER_HASH_LENGTH && capitals > 1 && capitals < length - 1;
}

/* Returns where a hash or a serial number starts in the name, or NULL. */
static const char *find_unstable_part(const char *name)
{
    for (const char *at = name; *at; at += strspn(at, "-_")) {
        bool is_suffix = at > name + 2 && at[-1] == '_' && at[-2] == '_';
        /* A hash may have dashes of its own. */
        size_t length =
            is_suffix && strlen(at) == MIN_HASH_LENGTH ? MIN_HASH_LENGTH : strcspn(at, "-_");
        size_t letters = strcspn(at, "0123456789-_");

        if (looks_random(at, length, is_suffix))
            return at;
        if (strspn(at + letters, G_CSET_DIGITS) >= MIN_SERIAL_DIGITS)
            return at + letters;
        at += length;
    }
    return NULL;
}

static bool is_styling(char **words)
{
    for (char **word = words; *word; word++) {
        if ((strlen(*word) > 2 || g_str_equal(*word, "id")) && !g_ascii_isdigit(**word) &&
            !sc_vocabulary_has(styling_words, *word))
            return false;
    }
    return true;
}

static bool is_varying(const char *name, char **words)
{
    guint count = g_strv_length(words);
    const char *last = words[count - 1];

    return strstr(name, "--") || g_ascii_isdigit(*last) || sc_vocabulary_has(state_words, last) ||
           (count > 1 && sc_vocabulary_has(state_prefixes, words[0]));
}

ScNameKind sc_name_kind(const char *name, size_t *stem_length)
{
    g_auto(GStrv) words = sc_name_words(name);
    const char *unstable = find_unstable_part(name);

    if (!words[0] || (words[1] && sc_vocabulary_has(generator_prefixes, words[0])))
        return SC_NAME_GENERATED;
    if (strpbrk(name, ":[/!") || (words[1] && sc_vocabulary_has(styling_prefixes, words[0]) &&
                                  !g_ascii_isdigit(name[strlen(name) - 1])))
        return SC_NAME_STYLING;
    /* Stripes such as row1 and bg2 are numbered without a dash. */
    if (is_styling(words) && (strchr(name, '-') || !strpbrk(name, G_CSET_DIGITS)))
        return SC_NAME_STYLING;
    if (unstable) {
        *stem_length = (size_t)(unstable - name);
        return *stem_length >= MIN_STEM_LENGTH ? SC_NAME_STEMMED : SC_NAME_GENERATED;
    }
    return is_varying(name, words) ? SC_NAME_VARYING : SC_NAME_MEANINGFUL;
}
