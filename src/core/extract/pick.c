#include "extract/pick.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "extract/big_integers.h"
#include "extract/number_format.h"
#include "extract/paths.h"
#include "template/holes.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$-"
#define ALTERNATIVE_SIGN " || "

typedef struct {
    char *name;
    GString *written_key; /* ,"name": */
    GPtrArray *paths;     /* the alternatives, or the holes of a template */
    ScRegex *regex;
    char *link;  /* a template */
    char **text; /* the parts of one, as sc_holes_split() gives them */
    bool reads_item;
    size_t filled; /* how many items have given it a value */
} Entry;

struct ScPick {
    GPtrArray *entries;
    char *base;
    bool names_scalars; /* an entry such as title=. reads the item itself */
};

char **sc_pick_split(const char *list)
{
    GPtrArray *entries = g_ptr_array_new();
    g_autoptr(GString) entry = g_string_new(NULL);
    int depth = 0;

    for (const char *at = list;; at++) {
        if (*at == '\\' && at[1]) {
            if (*++at != ',')
                g_string_append_c(entry, '\\');
            g_string_append_c(entry, *at);
        } else if (!*at || (*at == ',' && depth == 0)) {
            if (*g_strstrip(entry->str))
                g_ptr_array_add(entries, g_strdup(entry->str));
            g_string_truncate(entry, 0);
            if (!*at)
                break;
        } else {
            if (strchr("([{", *at))
                depth++;
            else if (depth > 0 && strchr(")]}", *at))
                depth--;
            g_string_append_c(entry, *at);
        }
    }
    g_ptr_array_add(entries, NULL);
    return (char **)g_ptr_array_free(entries, FALSE);
}

char *sc_pick_join(const char *const *entries)
{
    GString *list = g_string_new(NULL);

    for (; *entries; entries++) {
        g_autofree char *escaped = sc_text_replace(*entries, ",", "\\,");

        g_string_append_printf(list, "%s%s", list->len ? "," : "", escaped);
    }
    return g_string_free(list, FALSE);
}

static const char *after_name(const char *entry)
{
    size_t length = strspn(entry, NAME_CHARACTERS);

    return length && entry[length] == '=' ? entry + length + 1 : entry;
}

size_t sc_pick_path_length(const char *text, const char *ends)
{
    const char *at = text;

    for (bool quoted = false; *at && (quoted || !strchr(ends, *at)); at++) {
        if (quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted && at > text && strchr("[(", at[-1]);
    }
    return at - text;
}

/* With no hole it is a key, as names in XML have colons. */
static bool is_text_template(const char *path)
{
    return g_str_has_prefix(path, SC_PICK_TEXT) && strchr(path, '{');
}

static bool is_template(const char *path)
{
    return g_str_has_prefix(path, SC_PICK_LINK) || is_text_template(path);
}

static const char *end_of_path(const char *path)
{
    return path + (is_template(path) ? strlen(path) : sc_pick_path_length(path, "~"));
}

/* Returns the sample of a hole such as price:1,234.00, or NULL. */
static char *sample_in(char *hole)
{
    char *colon = strrchr(hole, ':');

    return colon && sc_number_format_is_sample(colon + 1) ? colon + 1 : NULL;
}

static char **split_alternatives(const char *path)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    const char *start = path;

    for (const char *at = path;; at++) {
        at += sc_pick_path_length(at, " ");
        if (*at && !g_str_has_prefix(at, ALTERNATIVE_SIGN))
            continue;

        g_autofree char *one = g_strndup(start, at - start);

        g_strv_builder_add(paths, *at || start > path ? g_strstrip(one) : one);
        if (!*at)
            return g_strv_builder_end(paths);
        start = at + strlen(ALTERNATIVE_SIGN);
        at = start - 1;
    }
}

char **sc_pick_entry_paths(const char *entry)
{
    g_autofree char *path = sc_pick_entry_path(entry);

    if (!is_template(path))
        return split_alternatives(path);

    char **holes = sc_holes_names(path);

    for (char **hole = holes; *hole && is_text_template(path); hole++) {
        char *sample = sample_in(*hole);

        if (sample)
            sample[-1] = '\0';
    }
    return holes;
}

bool sc_pick_entry_has_one_path(const char *entry)
{
    g_auto(GStrv) paths = sc_pick_entry_paths(entry);

    return !is_template(after_name(entry)) && !paths[1];
}

char *sc_pick_entry_path(const char *entry)
{
    const char *path = after_name(entry);

    return g_strndup(path, end_of_path(path) - path);
}

char *sc_pick_entry_name(const char *entry)
{
    const char *path = after_name(entry);

    return path == entry ? sc_pick_entry_path(entry) : g_strndup(entry, path - entry - 1);
}

const char *sc_pick_entry_regex(const char *entry)
{
    const char *end = end_of_path(after_name(entry));

    return *end ? end + 1 : NULL;
}

static void entry_free(void *pointer)
{
    Entry *entry = pointer;

    g_free(entry->name);
    g_string_free(entry->written_key, TRUE);
    g_ptr_array_unref(entry->paths);
    g_strfreev(entry->text);
    sc_regex_free(entry->regex);
    g_free(entry->link);
    g_free(entry);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, entry_free)

static bool parse_paths(Entry *entry, const char *text, GError **error)
{
    g_auto(GStrv) paths = sc_pick_entry_paths(text);

    entry->paths = g_ptr_array_new_with_free_func((GDestroyNotify)sc_path_free);
    for (char **path = paths; *path; path++) {
        ScPath *parsed = sc_path_parse(*path, error);

        if (!parsed)
            return false;
        g_ptr_array_add(entry->paths, parsed);
        entry->reads_item |= !entry->link && (!**path || sc_text_equal(*path, ".") ||
                                              sc_path_function_length(*path + (**path == '.')));
    }
    return *paths || sc_fail(error, SC_ERROR_INPUT, "the %s has no {path} to fill from the row",
                             entry->link ? "link" : "text");
}

static Entry *entry_new(const char *text, GError **error)
{
    g_autoptr(Entry) entry = g_new0(Entry, 1);
    g_autofree char *path = sc_pick_entry_path(text);
    const char *regex = sc_pick_entry_regex(text);
    GString *key = g_string_new(",\"");

    entry->name = sc_pick_entry_name(text);
    sc_json_write_escaped(key, entry->name, -1);
    entry->written_key = g_string_append(key, "\":");
    if (g_str_has_prefix(path, SC_PICK_LINK))
        entry->link = g_strdup(path + strlen(SC_PICK_LINK));
    else if (is_text_template(path))
        entry->text = sc_holes_split(path + strlen(SC_PICK_TEXT), SC_HOLES_TEMPLATE);
    if (!parse_paths(entry, text, error))
        return NULL;
    if (regex && !(entry->regex = sc_regex_new(regex, error)))
        return NULL;
    return g_steal_pointer(&entry);
}

ScPick *sc_pick_new(const char *const *entries, GError **error)
{
    g_autoptr(ScPick) pick = g_new0(ScPick, 1);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    pick->entries = g_ptr_array_new_with_free_func(entry_free);
    for (; *entries; entries++) {
        Entry *entry = entry_new(*entries, error);

        if (!entry) {
            g_prefix_error(error, "field \"%s\": ", *entries);
            return NULL;
        }
        g_ptr_array_add(pick->entries, entry);
        pick->names_scalars |= entry->reads_item;
        if (!g_hash_table_add(names, entry->name)) {
            sc_fail(error, SC_ERROR_INPUT, "two fields are named \"%s\"", entry->name);
            sc_advise(error, "rename one of them, as in other=%s", after_name(*entries));
            return NULL;
        }
    }
    return g_steal_pointer(&pick);
}

void sc_pick_free(ScPick *pick)
{
    if (!pick)
        return;
    g_ptr_array_unref(pick->entries);
    g_free(pick->base);
    g_free(pick);
}

void sc_pick_set_base(ScPick *pick, const char *url)
{
    g_free(pick->base);
    pick->base = g_strdup(url);
}

/* Fills the template from the item, or returns NULL if a value is missing. A lone hole, or one that
 * follows an origin, takes an address as it is. Values in other holes are percent-encoded. */
static ScJson *make_link(const char *template, const ScJson *item, const char *base)
{
    g_auto(GStrv) holes = sc_holes_names(template);
    g_autoptr(ScJson) values = sc_json_new_object();
    bool holds_address = sc_regex_occurs("^(https?://[^/{]+)?\\{[^}]*\\}$", template, -1);

    for (char **hole = holes; *hole; hole++) {
        g_autoptr(ScJson) value = sc_recipe_path_lookup(*hole, item);
        const char *text = sc_json_scalar_text(value);

        if (!text || !*text || (holds_address && *template != '{' && *text != '/'))
            return NULL;

        g_autofree char *encoded = sc_percent_encode(text, -1);

        sc_json_set_string(values, *hole, holds_address ? text : encoded);
    }

    g_autofree char *link = sc_holes_fill_plain(template, values);
    g_autofree char *absolute = base ? sc_url_resolve(base, link) : NULL;

    return sc_json_new_string(absolute ? absolute : link);
}

/* Fills a text: template from the item, or returns NULL if a value is missing. */
static ScJson *make_text(const Entry *entry, const ScJson *item)
{
    g_autoptr(GString) text = g_string_new(entry->text[0]);

    for (guint i = 0; i < entry->paths->len; i++) {
        g_autoptr(ScJson) value = sc_recipe_path_get(entry->paths->pdata[i], item);
        const char *written = sc_json_scalar_text(value);
        const char *sample = sample_in(entry->text[2 * i + 1]);
        g_autofree char *part =
            written && sample ? sc_number_format(written, sample) : g_strdup(written);

        if (!part)
            return NULL;
        g_string_append(g_string_append(text, part), entry->text[2 * i + 2]);
    }
    return sc_json_new_string(text->str);
}

/* Returns the first value that is not missing, null or "", or else the last. */
static ScJson *first_filled(const GPtrArray *paths, const ScJson *item)
{
    for (guint i = 0;; i++) {
        g_autoptr(ScJson) value = sc_recipe_path_get(paths->pdata[i], item);

        if (i + 1 == paths->len ||
            (sc_json_type(value) != SC_JSON_NULL && !sc_text_equal(sc_json_string(value), "")))
            return g_steal_pointer(&value);
    }
}

/* Sets *part to what the regex finds in a string or a number, or to NULL. */
static bool match_value(const ScRegex *regex, const ScJson *value, ScJson **part, GError **error)
{
    size_t length;
    const char *text = sc_json_string_with_length(value, &length);
    ScRegexMatch match = {0};

    if (sc_json_is(value, SC_JSON_NUMBER)) {
        text = sc_json_scalar_text(value);
        length = strlen(text);
    }
    if (text && !sc_regex_search(regex, text, length, 0, &match, error))
        return false;
    *part = match.found ? sc_json_new_string_with_length(text + match.group_start,
                                                         match.group_end - match.group_start)
                        : NULL;
    return true;
}

static bool read_entry(const Entry *entry, const ScJson *item, ScJson **value, GError **error)
{
    g_autoptr(ScJson) found =
        entry->text ? make_text(entry, item) : first_filled(entry->paths, item);

    if (entry->regex)
        return match_value(entry->regex, found, value, error);
    *value = g_steal_pointer(&found);
    return true;
}

/* Appends the entry's value, or nothing if the item has none. */
static bool write_entry(GString *output, const Entry *entry, const ScJson *item, const char *base,
                        GError **error)
{
    bool is_one_path = !entry->link && !entry->text && !entry->regex && entry->paths->len == 1;

    if (is_one_path && sc_path_write_plain(output, entry->paths->pdata[0], item))
        return true;

    g_autoptr(ScJson) value = NULL;

    if (entry->link)
        value = make_link(entry->link, item, base);
    else if (!read_entry(entry, item, &value, error))
        return false;
    if (value)
        sc_json_write(output, value);
    return true;
}

static bool is_null_or_blank(const char *written)
{
    return written[0] == 'n' || (written[0] == '"' && written[1] == '"');
}

static bool write_item(GString *output, ScPick *pick, const ScJson *item, GError **error)
{
    size_t start = g_string_append_c(output, '{')->len;

    for (guint i = 0; i < pick->entries->len; i++) {
        Entry *entry = pick->entries->pdata[i];
        size_t before = output->len;
        bool is_first = before == start;

        g_string_append_len(output, entry->written_key->str + is_first,
                            (gssize)entry->written_key->len - is_first);

        size_t value_start = output->len;

        if (!write_entry(output, entry, item, pick->base, error))
            return false;
        if (output->len == value_start)
            g_string_truncate(output, before);
        else
            entry->filled += !is_null_or_blank(output->str + value_start);
    }
    g_string_append_c(output, '}');
    return true;
}

static bool write_list(GString *output, ScPick *pick, const ScJson *list, ScPickEmpty empty,
                       GError **error)
{
    size_t start = g_string_append_c(output, '[')->len;

    for (size_t i = 0; i < sc_json_length(list); i++) {
        g_autoptr(ScJson) item = sc_json_transient_at(list, i);
        size_t before = output->len;
        size_t item_start = before > start ? g_string_append_c(output, ',')->len : before;

        if (!sc_json_is_container(item) && !pick->names_scalars)
            sc_json_write(output, item);
        else if (!write_item(output, pick, item, error))
            return false;
        if (empty == SC_PICK_DROP_EMPTY && strcmp(output->str + item_start, "{}") == 0)
            g_string_truncate(output, before);
    }
    g_string_append_c(output, ']');
    return true;
}

/* The result is written as text and then parsed lazily, which takes a fraction of the memory that
 * building each row would. */
ScJson *sc_pick_apply(ScPick *pick, const ScJson *value, ScPickEmpty empty, GError **error)
{
    if (!sc_json_is_container(value) && !pick->names_scalars)
        return sc_json_ref(value);

    g_autoptr(GString) output = g_string_new(NULL);
    bool written = sc_json_is(value, SC_JSON_ARRAY) ? write_list(output, pick, value, empty, error)
                                                    : write_item(output, pick, value, error);

    if (!written)
        return NULL;
    sc_quote_big_integers_in(output);

    g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_steal_pointer(&output));

    return sc_json_parse_bytes(bytes, error);
}

size_t sc_pick_count_filled(const ScPick *pick, const char *name)
{
    for (guint i = 0; i < pick->entries->len; i++) {
        const Entry *entry = pick->entries->pdata[i];

        if (sc_text_equal(entry->name, name))
            return entry->filled;
    }
    return 0;
}

bool sc_pick_value(const char *expression, const ScJson *root, ScJson **value, GError **error)
{
    /* Named here, so that a key with = in it is not taken for a name. */
    g_autofree char *text = g_strconcat("value=", expression, NULL);
    g_autoptr(Entry) entry = entry_new(text, error);

    *value = NULL;
    if (entry && entry->link)
        return sc_fail(error, SC_ERROR_INPUT, "a link can only be a picked field");
    return entry && read_entry(entry, root, value, error);
}
