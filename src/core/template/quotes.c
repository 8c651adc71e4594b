/* A template does not say what language it is written in, so that is told from the literal text on
 * each side of the hole. Where no escape is certain, the value is refused. */
#include "template/quotes.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "template/holes.h"

#define PLACEHOLDER "_"
#define STEP_UPWARD "(^|[/\\\\])\\.\\.?(;|[/\\\\]|$)"

/* These patterns are tried on the text before the hole. */
#define MARKUP "^\\s*<[?!\\w][^]*>"
#define OPEN_CDATA "<!\\[CDATA\\[(?![^]*\\]\\]>)"
#define SQL "\\bselect\\b[^]*\\bfrom\\b|\\b(i?like|glob)\\s+['\"]"
#define ODATA_STRING \
    "\\b(eq|ne)\\s+'|\\b(contains|startswith|endswith|substringof)\\(|^\\w+\\((\\w+=)?'$"
#define SQL_OPERAND "(?i)(" SQL ")[^]*([=<>]|\\b(limit|offset))\\s*$"
/* "le" and "ne" are French words too, so they count only after a name that starts a condition. */
#define ODATA_OPERAND "\\w (eq|gt|ge|lt) $|(^|[(=:] ?|\\b(and|or|not) )[\\w/]+ (le|ne) $"
#define JSON_OR_GRAPHQL_OPERAND "^\\s*((query|mutation)\\b[^{]*)?\\{(?!!)[^]*:\\s*$"
/* Backslashes escape in JSON, GraphQL, SPARQL and PromQL, and after `field:` in Lucene. */
#define IN_BRACES_OR_LIST "\\{|\\[\""
#define AFTER_FIELD "\\w:\\s*\"[^\"]*$"
#define RISON_START "(^|=)!?\\("
#define RESTLI_START "(^|[=/])(List\\(|\\([\\w.$]+:)(''|[^\\s\"'])*$"

/* These are tried on the whole text. Rison and Rest.li both write (a:b,c:d), so only their lists,
 * booleans and escapes tell them apart, from each other and from a Lucene query. */
#define SURELY_RISON "(^|[=:(,])!(\\(|[tfn][,)])"
#define SURELY_RESTLI "List\\(|%(2[789C]|3A)"
#define SURELY_LUCENE " (AND|OR|NOT) "

#define PLAIN_OPERAND "^[\\w.:+-]*$"
#define PLAIN_RISON "^(-?\\d+(\\.\\d+)?|[A-Za-z_][\\w./~-]*)$"
#define RESTLI_MARKS ",:()"
#define SEPARATORS "|;,"

/* The literal text on each side of a hole, as the site reads it once the escape is undone. */
typedef struct {
    char *before, *after;
} Sides;

static void sides_clear(Sides *sides)
{
    g_free(sides->before);
    g_free(sides->after);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sides, sides_clear)

static char *literal_text(char *const *parts, size_t start, size_t end)
{
    GString *text = g_string_new(NULL);

    for (size_t i = start; i < end && parts[i]; i++)
        g_string_append(text, i % 2 ? PLACEHOLDER : parts[i]);
    return g_string_free(text, FALSE);
}

char *sc_quotes_text_before(char *const *parts, size_t hole)
{
    return literal_text(parts, 0, hole);
}

/* Returns the part of the JSON string around the hole that lies in `text`, without its backslashes.
 */
static char *within_json_string(const char *text, bool is_before)
{
    GString *string = g_string_new(NULL);

    for (const char *at = text; *at && (is_before || *at != '"'); at++) {
        if (*at == '"')
            g_string_truncate(string, 0);
        else
            g_string_append_c(string, *at == '\\' && at[1] ? *++at : *at);
    }
    return g_string_free(string, FALSE);
}

/* An escaped value stands in one JSON string or in one pair of a query, so only that counts. */
static Sides sides_of(char *const *parts, size_t hole, ScEscape escape)
{
    g_autofree char *before = literal_text(parts, 0, hole);
    g_autofree char *after = literal_text(parts, hole + 1, G_MAXSIZE);

    if (escape == SC_ESCAPE_JSON)
        return (Sides){within_json_string(before, true), within_json_string(after, false)};
    if (escape == SC_ESCAPE_NONE)
        return (Sides){g_steal_pointer(&before), g_steal_pointer(&after)};

    const char *pair = strrchr(before, '&');

    after[strcspn(after, "&")] = '\0';
    return (Sides){sc_escape_undo(pair ? pair + 1 : before, escape), sc_escape_undo(after, escape)};
}

static bool before_has(const Sides *sides, const char *pattern)
{
    return sc_regex_occurs(pattern, sides->before, -1);
}

static bool either_has(const Sides *sides, const char *pattern)
{
    return before_has(sides, pattern) || sc_regex_occurs(pattern, sides->after, -1);
}

/* Returns the quote that is open at the end of the text, or 0. */
static char open_quote(const char *before)
{
    char open = 0;

    for (const char *at = before; *at; at++) {
        bool apostrophe = *at == '\'' && at > before && g_ascii_isalnum(at[-1]);

        if (open && *at == '\\' && at[1])
            at++;
        else if (*at == open)
            open = 0;
        else if (!open && strchr("\"'`", *at) && !apostrophe)
            open = *at;
    }
    return open;
}

static char *in_rison(const char *value, bool in_quotes)
{
    g_autofree char *doubled = sc_text_replace(value, "!", "!!");
    g_autofree char *escaped = sc_text_replace(doubled, "'", "!'");

    if (in_quotes || sc_regex_occurs(PLAIN_RISON, value, -1))
        return g_steal_pointer(&escaped);
    return g_strconcat("'", escaped, "'", NULL);
}

static bool may_be_restli(const Sides *sides)
{
    return before_has(sides, RESTLI_START) && strchr(sides->after, ')') &&
           !either_has(sides, SURELY_RISON "|" SURELY_LUCENE);
}

/* In a list such as 7|find|{q}|1, the separator would start another item. */
static bool check_is_one_item(const Sides *sides, const char *value, GError **error)
{
    const char separator[] = {*sides->after, '\0'};

    if (!strpbrk(separator, SEPARATORS) || !g_str_has_suffix(sides->before, separator) ||
        !strstr(value, separator) || may_be_restli(sides))
        return true;
    sc_fail(error, SC_ERROR_INPUT, "the value is one item of a list, which its \"%s\" would split",
            separator);
    return sc_advise(error, "call again with a value that has no %s in it", separator);
}

/* An operand without quotes, as in `where id = {id}`, cannot be escaped. */
static char *without_quotes(const Sides *sides, const char *value, GError **error)
{
    bool takes_json = before_has(sides, JSON_OR_GRAPHQL_OPERAND);
    g_autoptr(ScJson) json = takes_json ? sc_json_parse(value, -1, NULL) : NULL;
    bool is_operand =
        takes_json || before_has(sides, SQL_OPERAND) || before_has(sides, ODATA_OPERAND);

    if (!is_operand || json || sc_regex_occurs(PLAIN_OPERAND, value, -1))
        return g_strdup(value);
    sc_fail(error, SC_ERROR_INPUT,
            "the value goes into a query without quotes, where it would be read as code");
    sc_advise(error, "call again with a number or a single word");
    return NULL;
}

static char *refuse_mark(const char *quote, const char *mark, GError **error)
{
    sc_fail(error, SC_ERROR_INPUT, "the value goes between %s quotes, which its %s could close",
            quote, mark);
    sc_advise(error, "call again with a value that has no %s in it", mark);
    return NULL;
}

static char *between_quotes(const Sides *sides, const char *quote, const char *value,
                            GError **error)
{
    bool doubles =
        before_has(sides, "(?i)" SQL) || (*quote == '\'' && before_has(sides, "(?i)" ODATA_STRING));
    const char doubled[] = {*quote, *quote, '\0'};

    if (*quote == '"' &&
        (before_has(sides, IN_BRACES_OR_LIST) || (!doubles && before_has(sides, AFTER_FIELD))))
        return sc_escape_apply(value, SC_ESCAPE_JSON);
    /* Dialects of SQL disagree about the backslash, so no spelling of it is safe in all. */
    if (strchr(value, '\\'))
        return refuse_mark(quote, "\\", error);
    if (!doubles && strstr(value, quote))
        return refuse_mark(quote, quote, error);
    return sc_text_replace(value, quote, doubled);
}

static char *in_its_language(const Sides *sides, const char *value, GError **error)
{
    const char quote[] = {open_quote(sides->before), '\0'};
    bool in_quotes = *quote && strstr(sides->after, quote);

    if (before_has(sides, OPEN_CDATA))
        return sc_text_replace(value, "]]>", "]]]]><![CDATA[>");
    if (before_has(sides, MARKUP) && strchr(sides->after, '>'))
        return g_markup_escape_text(value, -1);
    if (before_has(sides, RISON_START) && either_has(sides, SURELY_RISON))
        return in_rison(value, in_quotes);
    if (in_quotes)
        return between_quotes(sides, quote, value, error);
    return check_is_one_item(sides, value, error) ? without_quotes(sides, value, error) : NULL;
}

char *sc_quotes_protect(char *const *parts, size_t hole, ScEscape escape, const char *value,
                        GError **error)
{
    g_auto(Sides) sides = sides_of(parts, hole, escape);
    g_autofree char *safe = in_its_language(&sides, value, error);

    if (!safe)
        return NULL;
    /* The usual percent-encoding leaves brackets and apostrophes, which Rest.li reads as marks. */
    if (escape == SC_ESCAPE_URL && may_be_restli(&sides))
        return g_uri_escape_string(safe, NULL, FALSE);
    return sc_escape_apply(safe, escape);
}

char *sc_quotes_protect_restli(char *const *parts, size_t hole, const char *value, GError **error)
{
    g_auto(Sides) sides = sides_of(parts, hole, SC_ESCAPE_NONE);
    const char *mark = strpbrk(value, RESTLI_MARKS);

    if (!may_be_restli(&sides))
        return g_strdup(value);
    /* Outside an address, Rest.li percent-encodes only its own marks and the percent sign. */
    if (either_has(&sides, SURELY_RESTLI))
        return g_uri_escape_string(value, " !\"#$&*+/;<=>?@[\\]^`{|}", TRUE);
    if (!mark)
        return g_strdup(value);
    sc_fail(error, SC_ERROR_INPUT,
            "the value goes inside a list such as (key:value), which its \"%c\" could add to",
            *mark);
    sc_advise(error, "call again with a value that has no comma, colon or bracket in it");
    return NULL;
}

char *sc_quotes_protect_selector(char *const *parts, size_t hole, const char *value)
{
    g_autofree char *before = literal_text(parts, 0, hole);
    char quote = open_quote(before);
    GString *escaped = g_string_new(NULL);

    for (const char *at = value; *at; at++) {
        if (quote && (*at == quote || *at == '\\'))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *at);
    }
    return g_string_free(escaped, FALSE);
}

/* Some servers decode %2F before they resolve dots, so an encoded slash is no protection. */
bool sc_path_value_check(const char *value, size_t length, bool spans, GError **error)
{
    if (sc_regex_occurs(STEP_UPWARD, value, (gssize)length))
        return sc_fail(error, SC_ERROR_INPUT, "a value in the path cannot have a step of . or ..");
    if (spans && sc_regex_occurs("^/|//", value, (gssize)length))
        return sc_fail(error, SC_ERROR_INPUT, "a value in the path cannot have an empty step");
    return true;
}
