#include "selector/pattern.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "selector/likeness.h"

#define FORM_SYMBOLS 2
#define NUMBER "\\d+(?:[.,:]\\d+)*"
#define SPACED_NUMBER "\\d+(?:[.,: ]\\d+)*"

guint sc_text_form(const char *text, size_t length)
{
    guint form = 0, symbols = 0, letters = 0, digits = 0;
    gunichar last = 0;

    for (const char *at = text; at < text + length; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at), symbol = 0;

        if (g_unichar_isdigit(character))
            symbol = '9';
        else if (g_unichar_isalpha(character))
            symbol = 'a';
        else if (g_unichar_type(character) == G_UNICODE_CURRENCY_SYMBOL || character == '%')
            symbol = '$';
        letters += symbol == 'a';
        digits += symbol == '9';
        if (symbol && symbol != last && symbols++ < FORM_SYMBOLS)
            form = sc_hash_mix(form, symbol);
        last = symbol ? symbol : last;
    }
    /* Prose may hold a number anywhere. */
    return letters > digits && g_unichar_isalpha(g_utf8_get_char(text)) ? 'a' : form;
}

char *sc_part_cut(const char *pattern, const char *text)
{
    g_autoptr(ScRegex) regex = sc_regex_new(pattern, NULL);
    ScRegexMatch match;

    if (!regex || !sc_regex_search(regex, text, strlen(text), 0, &match, NULL) || !match.found)
        return NULL;
    return g_strndup(text + match.group_start, match.group_end - match.group_start);
}

/* What stands next to a part: a sign, a number or a word, with its spaces. */
typedef struct {
    char *regex;
    bool is_word;
} Bound;

static void bound_clear(Bound *bound)
{
    g_free(bound->regex);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bound, bound_clear)

static Bound bound_of(const char *context, const char *finder, const char *edge)
{
    g_autofree char *token = *context ? sc_part_cut(finder, context) : NULL;

    if (!token)
        return (Bound){g_strdup(edge), false};
    if (sc_regex_occurs("\\d", token, -1))
        return (Bound){g_strconcat(*token == ' ' ? " " : "", "\\d+",
                                   g_str_has_suffix(token, " ") ? " " : "", NULL),
                       false};
    return (Bound){sc_regex_quote(token), sc_regex_occurs("^ ?\\p{L}+ ?$", token, -1)};
}

static void add_pattern(GPtrArray *patterns, const char *whole, const char *part, char *pattern)
{
    g_autofree char *cut = sc_part_cut(pattern, whole);

    if (sc_text_equal(cut, part))
        g_ptr_array_add(patterns, pattern);
    else
        g_free(pattern);
}

GPtrArray *sc_part_patterns(const char *whole, const char *part, bool is_alone)
{
    GPtrArray *patterns = g_ptr_array_new_with_free_func(g_free);
    const char *found = strstr(whole, part);

    if (!found)
        return patterns;

    g_autofree char *before = g_strndup(whole, (size_t)(found - whole));
    g_auto(Bound) left = bound_of(before, "((?:\\p{L}+ ?:|\\p{L}+|\\d+|[^\\p{L}\\d ]) ?)$", "^");
    g_auto(Bound) right =
        bound_of(found + strlen(part), "^( ?(?:\\p{L}+|\\d+|[^\\p{L}\\d ]))", "$");
    const char *number = strchr(part, ' ') ? SPACED_NUMBER : NUMBER;

    /* The word after a number changes with it, as in "1 point" and "2 points". */
    add_pattern(patterns, whole, part, g_strdup_printf("%s(%s)", left.regex, number));
    add_pattern(patterns, whole, part, g_strdup_printf("(%s)%s", number, right.regex));
    if (is_alone && (left.is_word || right.is_word))
        return patterns;

    if (!*before && !right.is_word)
        add_pattern(patterns, whole, part, g_strdup_printf("^(.+?)(?:%s|$)", right.regex));
    add_pattern(patterns, whole, part, g_strdup_printf("%s(.+?)%s", left.regex, right.regex));
    add_pattern(patterns, whole, part,
                g_strdup_printf("%s%s(.+)%s", *before ? "^.*" : "", left.regex, right.regex));
    return patterns;
}
