#include "template/holes.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-."

/* Returns the length of the name in the hole that starts at `at`, or 0 if none starts there. */
static size_t name_length(const char *at, ScHoleSyntax syntax)
{
    if (*at != '{' || (syntax == SC_HOLES_TRIGGER && g_ascii_isdigit(at[1])))
        return 0;

    size_t length =
        syntax == SC_HOLES_TRIGGER ? strspn(at + 1, NAME_CHARACTERS) : strcspn(at + 1, "{}");

    return at[length + 1] == '}' ? length : 0;
}

char **sc_holes_split(const char *text, ScHoleSyntax syntax)
{
    GPtrArray *parts = g_ptr_array_new();
    GString *literal = g_string_new(NULL);

    for (const char *at = text; *at; at++) {
        size_t length = name_length(at, syntax);

        if (length) {
            g_ptr_array_add(parts, g_strdup(literal->str));
            g_ptr_array_add(parts, g_strndup(at + 1, length));
            g_string_truncate(literal, 0);
            at += length + 1;
            continue;
        }
        g_string_append_c(literal, *at);
        if (syntax == SC_HOLES_TEMPLATE && strchr("{}", *at) && at[1] == *at)
            at++;
    }
    g_ptr_array_add(parts, g_string_free(literal, FALSE));
    g_ptr_array_add(parts, NULL);
    return (char **)g_ptr_array_free(parts, FALSE);
}

void sc_holes_put(char **parts, size_t index, char *value)
{
    g_autofree char *name = parts[index];

    parts[index] = value ? value : g_strconcat("{", name, "}", NULL);
}

/* Returns where a literal part stands in `rest`, or NULL. The last part has to end the text. */
static const char *find_literal(const char *rest, const char *literal, bool is_last)
{
    if (!is_last)
        return strstr(rest, literal);
    return g_str_has_suffix(rest, literal) ? rest + strlen(rest) - strlen(literal) : NULL;
}

size_t *sc_holes_locate(char *const *parts, const char *text)
{
    size_t count = g_strv_length((char **)parts), end = 0;
    g_autofree size_t *starts = g_new0(size_t, count + 1);

    for (size_t i = 0; i < count; i += 2) {
        const char *found = find_literal(text + end, parts[i], i == count - 1);

        if (!found)
            return NULL;
        starts[i] = (size_t)(found - text);
        starts[i + 1] = end = starts[i] + strlen(parts[i]);
    }
    return starts[0] == 0 ? g_steal_pointer(&starts) : NULL;
}

char **sc_holes_names(const char *template)
{
    g_auto(GStrv) parts = sc_holes_split(template ? template : "", SC_HOLES_TEMPLATE);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (size_t i = 1; parts[i]; i += 2)
        g_strv_builder_add(names, parts[i]);
    return g_strv_builder_end(names);
}

char *sc_holes_fill_plain(const char *template, const ScJson *arguments)
{
    g_auto(GStrv) parts = sc_holes_split(template, SC_HOLES_TEMPLATE);

    for (size_t i = 1; parts[i]; i += 2) {
        const ScJson *value = sc_json_get(arguments, parts[i]);

        sc_holes_put(parts, i, value ? sc_json_to_text(value) : NULL);
    }
    return g_strjoinv(NULL, parts);
}

char *sc_holes_extract(const char *template, ScEscape escape, const char *name, const char *text)
{
    g_auto(GStrv) parts = sc_holes_split(template, SC_HOLES_TEMPLATE);
    g_autofree size_t *starts = sc_holes_locate(parts, text);

    for (size_t i = 1; starts && parts[i]; i += 2) {
        if (sc_text_equal(parts[i], name)) {
            g_autofree char *value = g_strndup(text + starts[i], starts[i + 1] - starts[i]);

            return sc_escape_undo(value, escape);
        }
    }
    return NULL;
}

void sc_holes_append_literal(GString *template, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '{' || text[i] == '}')
            g_string_append_c(template, text[i]);
        g_string_append_c(template, text[i]);
    }
}

char *sc_escape_apply(const char *text, ScEscape escape)
{
    if (escape == SC_ESCAPE_NONE)
        return g_strdup(text);
    if (escape == SC_ESCAPE_URL)
        return sc_percent_encode(text, -1);

    GString *escaped = g_string_new(NULL);

    sc_json_write_escaped(escaped, text, -1);
    return g_string_free(escaped, FALSE);
}

char *sc_escape_undo(const char *text, ScEscape escape)
{
    if (escape == SC_ESCAPE_NONE)
        return g_strdup(text);
    if (escape == SC_ESCAPE_URL)
        return g_string_free(sc_form_decode(text, -1), FALSE);

    g_autofree char *quoted = g_strconcat("\"", text, "\"", NULL);
    g_autoptr(ScJson) string = sc_json_parse(quoted, -1, NULL);

    return g_strdup(string ? sc_json_string(string) : text);
}
