/* Reads a field spec. html/field.h gives its grammar. */
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "html/field.h"
#include "html/field_parts.h"

#define LIST_PREFIX "all:"
#define SPACES " \t\r\n"

static void alternative_free(void *pointer)
{
    ScAlternative *alternative = pointer;

    g_free(alternative->place);
    sc_field_start_free(alternative->start);
    sc_selector_free(alternative->selector);
    g_free(alternative->attribute);
    sc_selector_free(alternative->without);
    sc_regex_free(alternative->match);
    g_free(alternative);
}

/* Returns the first `sign` that is outside quotes and brackets, or NULL. */
static char *find_outside(char *text, const char *sign)
{
    int depth = 0;
    char quote = '\0';

    for (char *at = text; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (quote)
            quote = *at == quote ? '\0' : quote;
        else if (depth == 0 && strncmp(at, sign, strlen(sign)) == 0)
            return at;
        else if (*at == '"' || *at == '\'')
            quote = *at;
        else
            depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    }
    return NULL;
}

/* If the cursor is at `opening`, such as "above(", and that is closed, moves past the call and
 * returns what is inside it. */
static char *take_call(char **cursor, const char *opening)
{
    char *inside = g_str_has_prefix(*cursor, opening) ? *cursor + strlen(opening) : NULL;
    char *end = inside ? find_outside(inside, ")") : NULL;

    if (!end)
        return NULL;
    *cursor = end + 1;
    return g_strstrip(g_strndup(inside, end - inside));
}

static bool take_word(char **cursor, const char *word)
{
    bool is_there = g_str_has_prefix(*cursor, word);

    *cursor += is_there ? strlen(word) : 0;
    return is_there;
}

/* Reads quoted texts with spaces between them, or returns NULL. A backslash escapes only the quote
 * and itself, so that a regex's own need no doubling. */
static char **read_quoted(const char *at)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();

    do {
        g_autoptr(GString) text = g_string_new(NULL);
        char quote = *at++;

        if (quote != '"' && quote != '\'')
            return NULL;
        for (; *at && *at != quote; at++) {
            at += *at == '\\' && (at[1] == quote || at[1] == '\\');
            g_string_append_c(text, *at);
        }
        if (!*at++ || !g_utf8_validate(text->str, -1, NULL))
            return NULL;
        g_strv_builder_add(texts, text->str);
        at += strspn(at, SPACES);
    } while (*at);
    return g_strv_builder_end(texts);
}

static bool read_column(ScAlternative *alternative, const char *inside, GError **error)
{
    guint64 number;
    char **headings = read_quoted(inside);

    if (headings)
        alternative->start = sc_field_start_under(headings);
    else if (g_ascii_string_to_unsigned(inside, 10, 1, G_MAXINT, &number, NULL))
        alternative->start = sc_field_start_at_column((guint)number);
    return alternative->start ||
           sc_fail(error, SC_ERROR_INPUT, "column() takes \"quoted headings\" or a number from 1");
}

static bool read_start(ScAlternative *alternative, char **cursor, GError **error)
{
    g_autofree char *column = take_call(cursor, "column(");

    if (column)
        return read_column(alternative, column, error);

    g_autofree char *above = take_call(cursor, "above(");
    ScSelector *selector = above ? sc_selector_parse(above, error) : NULL;

    if (selector)
        alternative->start = sc_field_start_above(selector);
    return !above || selector;
}

static bool read_part(ScAlternative *alternative, char **cursor, GError **error)
{
    g_autofree char *without = take_call(cursor, "::without(");
    g_autofree char *line = without ? NULL : take_call(cursor, "::line(");
    gint64 number = 0;

    if (without) {
        alternative->part = SC_PART_WITHOUT;
        return (alternative->without = sc_selector_parse(without, error));
    }
    if (line) {
        g_ascii_string_to_signed(line, 10, -G_MAXINT, G_MAXINT, &number, NULL);
        alternative->part = SC_PART_LINE;
        alternative->line = (int)number;
        return number || sc_fail(error, SC_ERROR_INPUT,
                                 "::line() takes a number from 1, or from -1 for the last line");
    }
    if (take_word(cursor, "::own"))
        alternative->part = SC_PART_OWN;
    else if (take_word(cursor, "::link"))
        alternative->part = SC_PART_LINK;
    return true;
}

static bool read_match(ScAlternative *alternative, char **cursor, GError **error)
{
    g_autofree char *inside = take_call(cursor, "::match(");
    g_auto(GStrv) patterns = inside ? read_quoted(inside) : NULL;

    if (!inside)
        return true;
    if (!patterns || patterns[1])
        return sc_fail(error, SC_ERROR_INPUT, "::match() takes one \"quoted regex\"");
    return (alternative->match = sc_regex_new(patterns[0], error));
}

static bool read_ending(ScAlternative *alternative, char *cursor, GError **error)
{
    if (!read_part(alternative, &cursor, error) || !read_match(alternative, &cursor, error))
        return false;
    if (!*cursor)
        return true;

    g_autofree char *shown = sc_text_shorten(cursor, -1, SC_MAX_QUOTE_CHARACTERS);

    sc_fail(error, SC_ERROR_INPUT, "the field cannot end in \"%s\"", shown);
    return sc_advise(error, "end it in at most one of ::own, ::without(CSS), ::line(N) and ::link, "
                            "and then ::match(\"REGEX\")");
}

/* Returns where the parts begin, or NULL. Other pseudo-elements belong to the selector. */
static char *find_ending(char *text)
{
    for (char *at = text; (at = find_outside(at, "::")); at++) {
        if (sc_regex_occurs("^::(own|without|line|link|match)(?![\\w-])", at, -1))
            return at;
    }
    return NULL;
}

/* Returns the @ of a trailing @attribute, or NULL if the spec has none. */
static char *find_attribute(char *spec)
{
    char *sign = strrchr(spec, '@');

    if (!sign || !sign[1] || (sign > spec && sign[-1] == '\\'))
        return NULL;
    for (const char *at = sign + 1; *at; at++) {
        if (!g_ascii_isalnum(*at) && !strchr("_:-", *at))
            return NULL;
    }
    return sign;
}

static bool check_part(const ScAlternative *alternative, GError **error)
{
    if (alternative->part == SC_PART_LINK)
        return alternative->attribute ||
               sc_fail(error, SC_ERROR_INPUT, "::link needs an @attribute before it");
    return alternative->part == SC_PART_WHOLE || !alternative->attribute ||
           sc_fail(error, SC_ERROR_INPUT,
                   "::own, ::without() and ::line() read text, and not an @attribute");
}

/* Cuts `text` up as it goes. */
static bool read_alternative(ScAlternative *alternative, char *text, GError **error)
{
    char *ending = find_ending(g_strstrip(text));

    if (ending && !read_ending(alternative, ending, error))
        return false;
    if (ending)
        *ending = '\0';

    char *sign = find_attribute(ending ? g_strchomp(text) : text);

    if (sign) {
        alternative->attribute = g_ascii_strdown(sign + 1, -1);
        *sign = '\0';
    }
    alternative->place = g_strdup(text);
    if (!check_part(alternative, error) || !read_start(alternative, &text, error))
        return false;
    return !*g_strchug(text) || (alternative->selector = sc_selector_parse(text, error));
}

ScHtmlField *sc_html_field_parse(const char *spec, GError **error)
{
    g_autoptr(ScHtmlField) field = g_new0(ScHtmlField, 1);
    g_autofree char *text = g_strstrip(g_strdup(spec));
    char *cursor = text;

    field->is_list = take_word(&cursor, LIST_PREFIX);
    field->alternatives = g_ptr_array_new_with_free_func(alternative_free);
    while (cursor) {
        char *bars = find_outside(cursor, "||");
        ScAlternative *alternative = g_new0(ScAlternative, 1);

        if (bars)
            *bars = '\0';
        g_ptr_array_add(field->alternatives, alternative);
        if (!read_alternative(alternative, cursor, error))
            return NULL;
        cursor = bars ? bars + strlen("||") : NULL;
    }
    return g_steal_pointer(&field);
}

void sc_html_field_free(ScHtmlField *field)
{
    if (!field)
        return;
    g_ptr_array_unref(field->alternatives);
    g_clear_error(&field->fault);
    g_free(field);
}
