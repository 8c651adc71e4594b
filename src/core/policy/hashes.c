/* Tells a generated id from a long name. It adds up what names seldom do, such as a digit beside
 * a letter or four consonants in a row, and compares the sum with the length. */
#include <string.h>

#include "base/regex.h"
#include "policy/tokens.h"

#define MIN_HASH_LENGTH 16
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

    if (length < MIN_HASH_LENGTH || !sc_regex_occurs(ID_ALPHABET, text, -1))
        return false;
    return sc_regex_occurs(HEX_OR_UUID, text, -1) || oddness(text) * 100 >= length * MIN_PERCENT;
}
