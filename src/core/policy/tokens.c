#include "policy/tokens.h"

#include <string.h>

#include "base/regex.h"
#include "base/url.h"

#define LETTERS G_CSET_a_2_z G_CSET_A_2_Z
#define WORD_CHARACTERS LETTERS G_CSET_DIGITS "_-"
#define MIN_TOKEN_LENGTH 16
#define MIN_SHORT_TOKEN_LENGTH 8
#define MIN_DISTINCT_CHARACTERS 6
#define UUID "(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"

/* Code is full of long names, so a word among others must be this long, or mix this often. */
#define MIN_UNMIXED_LENGTH 32
#define MIN_DIGIT_CHANGES 3

#define ID_ALPHABET "^[\\w+/-]+={0,2}$"
#define HEX_OR_UUID "(?i)^([0-9a-f]+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$"
#define RARE_LETTERS "jqxz"
#define VOWELS "aeiouy"

enum {
    DIGIT_BESIDE_LETTER = 2,
    STUB_OF_A_WORD = 2, /* a capital that starts fewer than three letters */
    LOWER_AFTER_CAPITALS = 1,
    RARE_LETTER = 1,
    CONSONANT_TOO_MANY = 1,
    MAX_CONSONANTS = 3, /* in a row; one fewer at the start of a word */
    MIN_PERCENT = 30,   /* of the length, that the weights above add up to in an id */
};

static bool starts_word(const char *text, const char *at)
{
    return at == text || !g_ascii_isalpha(at[-1]) ||
           (g_ascii_isupper(*at) && g_ascii_islower(at[-1]));
}

static size_t oddness_of_change(const char *text, const char *at)
{
    if (at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(*at))
        return 0;
    if (g_ascii_isdigit(*at) != g_ascii_isdigit(at[-1]))
        return DIGIT_BESIDE_LETTER;
    if (g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
        return g_ascii_islower(at[1]) && g_ascii_islower(at[2]) ? 0 : STUB_OF_A_WORD;
    if (g_ascii_islower(*at) && at > text + 1 && g_ascii_isupper(at[-1]) && g_ascii_isupper(at[-2]))
        return LOWER_AFTER_CAPITALS;
    return 0;
}

/* Adds up what names seldom do, such as a digit beside a letter or four consonants in a row. */
static size_t oddness(const char *text)
{
    size_t total = 0, consonants = 0;

    for (const char *at = text; *at; at++) {
        bool is_consonant = g_ascii_isalpha(*at) && !strchr(VOWELS, g_ascii_tolower(*at));

        if (starts_word(text, at))
            consonants = 1;
        consonants = is_consonant ? consonants + 1 : 0;
        total += oddness_of_change(text, at);
        total += strchr(RARE_LETTERS, g_ascii_tolower(*at)) ? RARE_LETTER : 0;
        total += consonants > MAX_CONSONANTS ? CONSONANT_TOO_MANY : 0;
    }
    return total;
}

bool sc_text_is_hash_like(const char *text)
{
    size_t length = strlen(text);

    if (length < MIN_TOKEN_LENGTH || !sc_regex_occurs(ID_ALPHABET, text, -1))
        return false;
    return sc_regex_occurs(HEX_OR_UUID, text, -1) || oddness(text) * 100 >= length * MIN_PERCENT;
}

/* A compact time or a serial number has a few letters among its digits. So may hex, by chance. */
static bool is_a_number(const char *word)
{
    size_t digits = 0, length = strlen(word);

    for (const char *at = word; *at; at++)
        digits += g_ascii_isdigit(*at);
    return digits == length ||
           (digits * 4 >= length * 3 && strspn(word, G_CSET_DIGITS "abcdefABCDEF") < length);
}

static bool is_varied(const char *word)
{
    bool seen[G_MAXUINT8 + 1] = {0};
    int distinct = 0;

    for (const guchar *at = (const guchar *)word; *at; seen[*at++] = true)
        distinct += !seen[*at];
    return distinct >= MIN_DISTINCT_CHARACTERS && !is_a_number(word);
}

static bool is_generated(const char *word)
{
    return is_varied(word) && sc_text_is_hash_like(word);
}

static bool stands_out_among_words(const char *word)
{
    int changes = 0;

    for (const char *at = word; *at; at++)
        changes += (g_ascii_isdigit(at[0]) && g_ascii_isalpha(at[1])) ||
                   (g_ascii_isalpha(at[0]) && g_ascii_isdigit(at[1]));
    return changes >= MIN_DIGIT_CHANGES || strlen(word) >= MIN_UNMIXED_LENGTH;
}

static bool is_token(const char *word, bool stands_alone)
{
    bool has_one_case = !strpbrk(word, G_CSET_a_2_z) || !strpbrk(word, G_CSET_A_2_Z);
    g_auto(GStrv) parts = g_strsplit_set(word, "_-", -1);

    /* Words in one case with marks between them are a slug or a name, unless one is a token. */
    if ((!has_one_case || !parts[1]) && is_generated(word) &&
        (stands_alone || stands_out_among_words(word)))
        return true;
    for (char **part = parts; parts[1] && *part; part++) {
        if (is_generated(*part) && stands_out_among_words(*part))
            return true;
    }
    return sc_regex_occurs(UUID, word, -1) && strpbrk(word, LETTERS);
}

/* Base64's own marks would cut a token into words that are too short to tell. */
static bool is_plain_base64(const char *text)
{
    size_t length = strspn(text, LETTERS G_CSET_DIGITS "+/=");

    return !text[length] && length % 4 == 0 && strpbrk(text, "+/=") &&
           strpbrk(text, G_CSET_A_2_Z) && is_generated(text) &&
           (text[length - 1] == '=' || stands_out_among_words(text));
}

/* Takes in the long words that dots join to a token, as in a JWT, back to `floor` at most. */
static ScTokenSpan widen(const char *text, ScTokenSpan span, size_t floor)
{
    while (text[span.end] == '.' &&
           strspn(text + span.end + 1, WORD_CHARACTERS) >= MIN_TOKEN_LENGTH)
        span.end += 1 + strspn(text + span.end + 1, WORD_CHARACTERS);
    while (span.start > floor && text[span.start - 1] == '.') {
        size_t start = span.start - 1;

        while (start > floor && strchr(WORD_CHARACTERS, text[start - 1]))
            start--;
        if (span.start - start <= MIN_TOKEN_LENGTH)
            break;
        span.start = start;
    }
    return span;
}

/* Returns the length of the next word at or after `*at`, and moves `*at` to it. Returns 0 at the
 * end. The digits of a percent escape belong to no word. */
static size_t next_word(const char **at)
{
    while (**at && !strchr(WORD_CHARACTERS, **at))
        *at += sc_percent_escape_byte(*at, -1) >= 0 ? SC_PERCENT_ESCAPE_LENGTH : 1;
    return strspn(*at, WORD_CHARACTERS);
}

bool sc_token_next(const char *text, ScTokenSpan *span)
{
    const char *at = text + span->end;

    if (span->end == 0 && is_plain_base64(text)) {
        span->end = strlen(text);
        return true;
    }
    for (size_t length; (length = next_word(&at)); at += length) {
        g_autofree char *word = length >= MIN_TOKEN_LENGTH ? g_strndup(at, length) : NULL;

        if (word && is_token(word, at == text && !at[length])) {
            size_t start = (size_t)(at - text);

            *span = widen(text, (ScTokenSpan){start, start + length}, span->end);
            return true;
        }
    }
    return false;
}

/* A short word has to be as odd as the shortest of the long tokens, or else be hex. */
bool sc_is_short_token(const char *text)
{
    size_t length = strspn(text, WORD_CHARACTERS);

    if (text[length] || length < MIN_SHORT_TOKEN_LENGTH || length >= MIN_TOKEN_LENGTH ||
        !is_varied(text))
        return false;
    return sc_regex_occurs(HEX_OR_UUID, text, -1) ||
           oddness(text) * 100 >= (size_t)MIN_TOKEN_LENGTH * MIN_PERCENT;
}

bool sc_short_token_next(const char *text, ScTokenSpan *span)
{
    const char *at = text + span->end;

    for (size_t length; (length = next_word(&at)); at += length) {
        g_autofree char *word = g_strndup(at, MIN(length, MIN_TOKEN_LENGTH));

        if (sc_is_short_token(word)) {
            *span = (ScTokenSpan){(size_t)(at - text), (size_t)(at - text) + length};
            return true;
        }
    }
    return false;
}

bool sc_text_has_token(const char *text)
{
    return sc_token_next(text, &(ScTokenSpan){0});
}

bool sc_could_be_token(const char *text)
{
    bool is_address = (*text == '/' && !is_plain_base64(text)) || strstr(text, "://");

    return !is_address && !strpbrk(text, " \t\r\n<\"") && sc_text_has_token(text);
}
