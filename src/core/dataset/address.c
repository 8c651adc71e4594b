#include "dataset/address.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "template/holes.h"
#include "template/place.h"

static bool spans_segments(const ScOperation *op, const char *param)
{
    for (guint i = 0; i < op->slots->len; i++) {
        const ScSlot *slot = op->slots->pdata[i];

        if (slot->source == SC_SLOT_PARAM && sc_text_equal(slot->name, param) &&
            sc_place_starts_in(slot->at, SC_LAYER_SPAN))
            return true;
    }
    return false;
}

/* Sets an argument for each hole of the template. Returns false if the text does not fit it. */
static bool fit(const ScOperation *op, const char *template, const char *text, bool is_path,
                ScJson *arguments)
{
    g_auto(GStrv) parts = sc_holes_split(template, SC_HOLES_TRIGGER);
    g_autofree size_t *starts = parts[1] ? sc_holes_locate(parts, text) : NULL;

    if (!starts)
        return !parts[1] && sc_text_equal(template, text);
    for (size_t i = 1; parts[i - 1] && parts[i]; i += 2) {
        g_autofree char *raw = g_strndup(text + starts[i], starts[i + 1] - starts[i]);
        g_autoptr(GString) value = is_path ? sc_percent_decode(raw, -1) : g_string_new(raw);

        if (!*raw || (is_path && strchr(raw, '/') && !spans_segments(op, parts[i])))
            return false;
        sc_json_set_string(arguments, parts[i], value->str);
    }
    return true;
}

/* Returns the host and the path, without the scheme and a last slash. */
static char *place_of(const char *url)
{
    const char *start = strstr(url, "://") ? strstr(url, "://") + strlen("://") : url;
    size_t length = strcspn(start, "?#");

    return g_strndup(start, length - (length && start[length - 1] == '/'));
}

static char *query_of(const char *url)
{
    const char *mark = url + strcspn(url, "?#");

    return *mark == '?' ? g_strndup(mark + 1, strcspn(mark + 1, "#")) : g_strdup("");
}

/* A pair that the address lacks is passed over, since links seldom spell out the defaults. */
static bool fit_query(const ScOperation *op, const char *url, ScJson *arguments)
{
    g_autofree char *template = query_of(op->trigger->url);
    g_autofree char *query = query_of(url);
    g_auto(GStrv) pairs = g_strsplit(template, "&", -1);

    for (char **pair = pairs; *pair; pair++) {
        const char *equals = strchr(*pair, '=');
        g_autoptr(GString) key = sc_form_decode(*pair, equals ? equals - *pair : -1);
        g_autoptr(GString) wanted = sc_form_decode(equals ? equals + 1 : "", -1);
        g_autofree char *value = sc_form_value(query, -1, key->str);

        if (value && *value && !fit(op, wanted->str, value, false, arguments))
            return false;
    }
    return true;
}

static bool fit_place(const ScOperation *op, const char *url, ScJson *arguments)
{
    g_autofree char *template = place_of(op->trigger->url);
    g_autofree char *place = place_of(url);

    if (fit(op, template, place, true, arguments))
        return true;

    char *last_hole = strrchr(template, '}');

    if (!last_hole)
        return false;
    last_hole[strcspn(last_hole, "/")] = '\0';
    return fit(op, template, place, true, arguments);
}

ScJson *sc_address_arguments(const ScOperation *op, const char *url)
{
    const char *route = strchr(op->trigger->url, '#');
    g_autofree char *base = sc_url_origin(op->request->url);
    g_autofree char *absolute = *url == '/' && base ? sc_url_resolve(base, url) : g_strdup(url);
    g_autoptr(ScJson) arguments = sc_json_new_object();

    if (!absolute || !strstr(absolute, "://") || !fit_place(op, absolute, arguments) ||
        !fit_query(op, absolute, arguments))
        return NULL;
    if (route && strchr(route, '{') &&
        !fit(op, route, absolute + strcspn(absolute, "#"), true, arguments))
        return NULL;
    return sc_json_length(arguments) ? g_steal_pointer(&arguments) : NULL;
}

/* Returns the origin, each "/segment", and each "?key=value". */
static char **split_address(const char *text)
{
    g_autoptr(ScUrl) url = text ? sc_url_parse(text, NULL) : NULL;
    g_autoptr(GPtrArray) pieces = g_ptr_array_new();
    g_auto(GStrv) segments = g_strsplit(url ? url->path + 1 : "", "/", -1);
    g_auto(GStrv) pairs = g_strsplit(url && url->query ? url->query : "", "&", -1);

    g_ptr_array_add(pieces, g_strdup(url ? url->origin : ""));
    for (char **segment = segments; *segment; segment++)
        g_ptr_array_add(pieces, g_strconcat("/", *segment, NULL));
    for (char **pair = pairs; *pair; pair++)
        g_ptr_array_add(pieces, g_strconcat("?", *pair, NULL));
    g_ptr_array_add(pieces, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&pieces), FALSE);
}

/* The length of a piece's part that cannot vary. */
static size_t head_length(const char *piece)
{
    if (*piece == '?')
        return strcspn(piece, "=") + (strchr(piece, '=') != NULL);
    return *piece == '/' ? 1 : strlen(piece);
}

static bool have_one_form(char **one, char **other)
{
    for (; *one && *other; one++, other++) {
        if (head_length(*one) != head_length(*other) ||
            strncmp(*one, *other, head_length(*one)) != 0)
            return false;
    }
    return !*one && !*other;
}

static GPtrArray *of_commonest_form(const GPtrArray *addresses)
{
    GPtrArray *best = g_ptr_array_new();

    for (guint i = 0; i < addresses->len && 2 * best->len <= addresses->len; i++) {
        g_autoptr(GPtrArray) alike = g_ptr_array_new();

        for (guint j = 0; j < addresses->len; j++) {
            if (have_one_form(addresses->pdata[i], addresses->pdata[j]))
                g_ptr_array_add(alike, addresses->pdata[j]);
        }
        if (alike->len > best->len) {
            g_ptr_array_unref(best);
            best = g_steal_pointer(&alike);
        }
    }
    return best;
}

static bool varies(const GPtrArray *addresses, size_t index)
{
    for (guint i = 1; i < addresses->len; i++) {
        if (!sc_text_equal(((char **)addresses->pdata[0])[index],
                           ((char **)addresses->pdata[i])[index]))
            return true;
    }
    return false;
}

/* A query value is named after its key, and a segment after what it holds. */
static char *name_hole(const char *piece, const ScJson *taken)
{
    g_autofree char *key = g_strndup(piece + 1, strcspn(piece + 1, "="));
    const char *content = sc_text_is_digits(piece + 1) ? "id" : "name";
    const char *stem = *piece == '?' && sc_regex_occurs("^[A-Za-z]\\w*$", key, -1) ? key : content;

    return sc_json_get(taken, stem) ? g_strdup_printf("%s%zu", stem, sc_json_length(taken) + 1)
                                    : g_strdup(stem);
}

static void take_examples(const GPtrArray *addresses, size_t index, const char *name,
                          ScJson *examples)
{
    for (guint i = 0; i < addresses->len; i++) {
        const char *piece = ((char **)addresses->pdata[i])[index];
        g_autoptr(GString) value =
            (*piece == '?' ? sc_form_decode : sc_percent_decode)(piece + head_length(piece), -1);

        if (i == sc_json_length(examples))
            sc_json_append_object(examples);
        sc_json_set_string(sc_json_at(examples, i), name, value->str);
    }
}

char *sc_address_generalize(const ScJson *urls, ScJson *examples)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GString) template = g_string_new(NULL);

    for (size_t i = 0; i < sc_json_length(urls); i++)
        g_ptr_array_add(all, split_address(sc_json_string(sc_json_at(urls, i))));

    g_autoptr(GPtrArray) alike = of_commonest_form(all);
    char **first = alike->len ? alike->pdata[0] : NULL;

    for (size_t i = 0; first && first[i]; i++) {
        g_autofree char *piece = g_strdup(first[i]);
        g_autofree char *name = varies(alike, i) ? name_hole(piece, sc_json_at(examples, 0)) : NULL;
        int head = (int)head_length(piece);

        if (name)
            take_examples(alike, i, name, examples);
        if (*piece == '?' && strchr(template->str, '?'))
            *piece = '&';
        if (name)
            g_string_append_printf(template, "%.*s{%s}", head, piece, name);
        else
            g_string_append(template, piece);
    }
    return sc_json_length(examples) ? g_strdup(template->str) : NULL;
}
