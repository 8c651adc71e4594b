#include "base/text.h"

#include <string.h>

#define ELLIPSIS "…"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_BYTES_PER_CHARACTER 4

static size_t measure(const char *text, gssize length)
{
    return length < 0 ? strlen(text) : (size_t)length;
}

bool sc_text_equal(const char *one, const char *other)
{
    return g_strcmp0(one, other) == 0;
}

bool sc_text_equal_ascii_case(const char *one, const char *other)
{
    return one && other ? g_ascii_strcasecmp(one, other) == 0 : one == other;
}

bool sc_text_equal_lines(const char *one, const char *other)
{
    for (;; one++, other++) {
        one += one[0] == '\r' && one[1] == '\n';
        other += other[0] == '\r' && other[1] == '\n';
        if (*one != *other || !*one)
            return *one == *other;
    }
}

bool sc_text_listed(const char *word, const char *const *list)
{
    for (; list && *list; list++) {
        if (sc_text_equal_ascii_case(word, *list))
            return true;
    }
    return false;
}

bool sc_text_is_digits(const char *text)
{
    return text && *text && !text[strspn(text, G_CSET_DIGITS)];
}

const char *sc_text_find(const char *text, gssize length, const char *needle)
{
    return memmem(text, measure(text, length), needle, strlen(needle));
}

const char *sc_text_find_ascii_case(const char *text, gssize length, const char *needle)
{
    size_t size = measure(text, length);
    size_t needle_size = strlen(needle);
    char lower = g_ascii_tolower(*needle);
    char upper = g_ascii_toupper(*needle);

    if (needle_size == 0)
        return text;
    for (size_t i = 0; i + needle_size <= size; i++) {
        if ((text[i] == lower || text[i] == upper) &&
            g_ascii_strncasecmp(text + i, needle, needle_size) == 0)
            return text + i;
    }
    return NULL;
}

bool sc_text_has_word(const char *text, const char *word)
{
    size_t length = strlen(word);

    for (const char *at = text; length && (at = sc_text_find_ascii_case(at, -1, word)); at++) {
        if ((at == text || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[length]))
            return true;
    }
    return false;
}

char *sc_text_fold(const char *text)
{
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);

    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC);
}

bool sc_text_contains_folded(const char *text, const char *needle)
{
    g_autofree char *folded_text = sc_text_fold(text);
    g_autofree char *folded_needle = sc_text_fold(needle);

    return strstr(folded_text, folded_needle) != NULL;
}

/* The length of the white-space character at `text`, or 0. */
static size_t space_length(const char *text, size_t available)
{
    if ((guchar)*text < 0x80)
        return g_ascii_isspace(*text) || *text == '\v' ? 1 : 0;

    gunichar character = g_utf8_get_char_validated(text, (gssize)available);
    bool is_space = g_unichar_validate(character) && g_unichar_isspace(character);

    return is_space ? (size_t)(g_utf8_next_char(text) - text) : 0;
}

char *sc_text_collapse(const char *text, gssize length)
{
    size_t size = measure(text, length);
    char *collapsed = g_malloc(size + 1);
    size_t written = 0;
    bool gap = false;

    for (size_t i = 0; i < size;) {
        size_t space = space_length(text + i, size - i);

        if (space > 0) {
            gap = written > 0;
            i += space;
            continue;
        }
        if (gap)
            collapsed[written++] = ' ';
        gap = false;
        collapsed[written++] = text[i++];
    }
    collapsed[written] = '\0';
    return collapsed;
}

char *sc_text_shorten(const char *text, gssize length, size_t max_characters)
{
    size_t size = measure(text, length);
    size_t enough = (MIN(size, max_characters) + 1) * MAX_BYTES_PER_CHARACTER;
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)MIN(size, enough));

    if ((size_t)g_utf8_strlen(valid, -1) <= max_characters)
        return g_steal_pointer(&valid);
    if (max_characters == 0)
        return g_strdup("");
    *g_utf8_offset_to_pointer(valid, (glong)max_characters - 1) = '\0';
    return g_strconcat(valid, ELLIPSIS, NULL);
}

char *sc_text_replace(const char *text, const char *needle, const char *replacement)
{
    if (!*needle)
        return g_strdup(text);

    g_auto(GStrv) pieces = g_strsplit(text, needle, -1);

    return g_strjoinv(replacement, pieces);
}

size_t sc_text_bom_length(const char *text, size_t length)
{
    size_t size = strlen(BYTE_ORDER_MARK);

    return length >= size && memcmp(text, BYTE_ORDER_MARK, size) == 0 ? size : 0;
}
