#include "learn/overview.h"

#include "base/text.h"
#include "base/url.h"
#include "controls/control.h"
#include "controls/markup.h"
#include "paging/next_link.h"
#include "proof/propose.h"
#include "view/readable.h"
#include "json/rows.h"

#define MAX_FORMS 4
#define MAX_FIELDS 12
#define MAX_OPTIONS 5
#define MAX_LISTS 3
#define MAX_COLUMNS 6
#define MAX_LABEL_CHARACTERS 40
#define MAX_SAMPLE_CHARACTERS 60
#define MAX_NUMBERED_LINKS 3
#define MAX_LINK_BYTES 160
/* Forms and lists are cut until the links have this much room. */
#define MIN_LINK_ROOM 500
/* The rank that puts a link after all those that lead further into the site. */
#define ASIDE_RANK 1000

static size_t size_of(const ScJson *json)
{
    g_autofree char *text = sc_json_to_string(json);

    return strlen(text);
}

static void set_short(ScJson *object, const char *key, const char *text, size_t max_characters)
{
    g_autofree char *cut = text && *text ? sc_text_shorten(text, -1, max_characters) : NULL;

    sc_json_set_string(object, key, cut);
}

static void add_field(ScJson *fields, const ScJson *field)
{
    const char *label = sc_json_get_string(field, "label");
    const ScJson *options = sc_json_get(field, "options");

    if (!*label)
        label = sc_json_get_string(field, "name");
    if (!label || !*label || sc_json_get(fields, label) || sc_json_length(fields) == MAX_FIELDS)
        return;
    if (sc_json_length(options) < 2) {
        sc_json_set_string(
            fields, label,
            sc_json_get_boolean(field, "search") ? "search" : sc_json_get_string(field, "kind"));
        return;
    }

    ScJson *shown = sc_json_set_array(fields, label);

    for (size_t i = 0; i < MIN(sc_json_length(options), MAX_OPTIONS); i++)
        sc_json_append(shown, sc_json_get(sc_json_at(options, i), "label"));
    if (sc_json_length(options) > MAX_OPTIONS)
        sc_json_append_string(shown, "…");
}

static ScJson *describe_form(const ScJson *controls, const ScJson *member)
{
    g_autoptr(GPtrArray) fields = sc_controls_beside(controls, member, sc_reaches_field);
    ScJson *form = sc_json_new_object();

    sc_json_set_string(form, "method", sc_control_method(controls, member));

    ScJson *labels = sc_json_set_object(form, "fields");

    for (guint i = 0; i < fields->len; i++)
        add_field(labels, fields->pdata[i]);
    set_short(form, "submit", sc_json_get_string(sc_control_submitter(controls, member), "label"),
              MAX_LABEL_CHARACTERS);
    return form;
}

static void add_forms(ScJson *forms, const ScJson *controls)
{
    g_autoptr(GPtrArray) fields = sc_controls_where(controls, sc_reaches_field);

    for (guint i = 0; i < fields->len && sc_json_length(forms) < MAX_FORMS; i++) {
        g_autoptr(ScJson) form = describe_form(controls, fields->pdata[i]);

        if (sc_json_length(sc_json_get(form, "fields")) && !sc_json_contains(forms, form))
            sc_json_append(forms, form);
    }
}

static void add_list(ScJson *lists, const ScTable *table, bool has_selectors)
{
    g_autoptr(ScJson) described = sc_table_to_json(table);
    const ScJson *fields = sc_json_get(described, "fields");
    ScJson *list = sc_json_append_object(lists);

    sc_json_set(list, "items", has_selectors ? sc_json_get(described, "items") : NULL);
    sc_json_set(list, "count", sc_json_get(described, "count"));
    set_short(list, "sample", sc_json_get_string(described, "sample"), MAX_SAMPLE_CHARACTERS);

    ScJson *columns = sc_json_set_array(list, has_selectors ? "fields" : "columns");

    /* Selectors are long, so only the likeliest list has them. */
    for (size_t i = 0; i < MIN(sc_json_length(fields), MAX_COLUMNS); i++) {
        ScJson *field = sc_json_at(fields, i);

        set_short(field, "sample", sc_json_get_string(field, "sample"), MAX_LABEL_CHARACTERS);
        if (!has_selectors || sc_json_length(lists) == 1)
            sc_json_append(columns, has_selectors ? field : sc_json_get(field, "name"));
    }
}

/* Drops the last item or member of `holder[key]`, unless that leaves fewer than `kept`. */
static bool drop_last(ScJson *holder, const char *key, size_t kept)
{
    ScJson *all = sc_json_get(holder, key);
    size_t length = sc_json_length(all);

    if (length <= kept)
        return false;
    if (sc_json_is(all, SC_JSON_OBJECT)) {
        g_autofree char *last = g_strdup(sc_json_key_at(all, length - 1));

        sc_json_remove(all, last);
        return true;
    }

    g_autoptr(ScJson) head = sc_rows_head(all, length - 1);

    sc_json_set(holder, key, head);
    return true;
}

static bool drop_detail(ScJson *overview, const char *lists)
{
    ScJson *form = sc_json_at(sc_json_get(overview, "forms"), 0);

    return drop_last(sc_json_at(sc_json_get(overview, lists), 0), "fields", 2) ||
           drop_last(overview, "forms", 2) || drop_last(overview, lists, 1) ||
           drop_last(overview, "forms", 1) || drop_last(form, "fields", 1);
}

typedef struct {
    char *label;
    char *address; /* without the origin, if it is the page's */
    guint place;   /* in the page */
    guint rank;    /* how many earlier links are of its kind */
} Link;

static void link_clear(void *data)
{
    g_free(((Link *)data)->label);
    g_free(((Link *)data)->address);
}

/* Links are of a kind if they lead into one folder, with the same query keys. */
static char *kind_of(const ScUrl *url)
{
    GString *kind = g_string_new("?");
    g_auto(GStrv) pairs = g_strsplit(url->query ? url->query : "", "&", -1);

    g_string_append_len(kind, url->path, strrchr(url->path, '/') - url->path);
    for (char **pair = pairs; *pair; pair++)
        g_string_append_printf(kind, "&%.*s", (int)strcspn(*pair, "="), *pair);
    return g_string_free(kind, FALSE);
}

/* Returns how often the key was counted before. Addresses, their patterns, their kinds and labels
 * each start differently, so one table counts them all. */
static guint count(GHashTable *counts, const char *key)
{
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));

    g_hash_table_replace(counts, g_strdup(key), GUINT_TO_POINTER(earlier + 1));
    return earlier;
}

/* Whether the link adds nothing: its address is there already, or several are that differ from it
 * only in their numbers. */
static bool is_repeat(GHashTable *counts, const char *address)
{
    g_autoptr(GString) pattern = g_string_new("#");

    for (const char *at = address; *at; at++) {
        if (!g_ascii_isdigit(*at))
            g_string_append_c(pattern, *at);
    }
    return count(counts, address) > 0 || count(counts, pattern->str) >= MAX_NUMBERED_LINKS;
}

static char *unique_label(GHashTable *counts, const char *text)
{
    g_autofree char *label = sc_text_shorten(text, -1, MAX_LABEL_CHARACTERS);
    g_autofree char *key = g_strconcat(" ", label, NULL);
    guint earlier = count(counts, key);

    return earlier ? g_strdup_printf("%s (%u)", label, earlier + 1) : g_steal_pointer(&label);
}

static void add_link(GArray *links, GHashTable *counts, const ScJson *control, const char *page_url)
{
    const char *href =
        sc_json_get_string(control, sc_control_is(control, "link") ? "href" : "leadsTo");
    const char *label = sc_json_get_string(control, "label");
    g_autofree char *absolute = href ? sc_url_resolve(page_url, href) : NULL;
    g_autoptr(ScUrl) url = absolute ? sc_url_parse(absolute, NULL) : NULL;

    /* A fragment is a place in this page, unless it is a single-page app's route. */
    if (!url || !*label ||
        (sc_url_same_document(absolute, page_url) &&
         !(url->fragment && strchr(url->fragment, '/'))))
        return;

    bool is_own = sc_url_same_origin(absolute, page_url) && g_str_has_prefix(absolute, url->origin);
    const char *address = absolute + (is_own ? strlen(url->origin) : 0);

    if (strlen(address) > MAX_LINK_BYTES || is_repeat(counts, address))
        return;

    g_autofree char *kind = kind_of(url);
    bool leads_in = is_own && !sc_control_is_in(control, "footer") && !sc_text_is_digits(label);
    Link link = {unique_label(counts, label), g_strdup(address), links->len,
                 leads_in ? count(counts, kind) : ASIDE_RANK};

    g_array_append_val(links, link);
}

static int by_place(const void *one, const void *other)
{
    return (int)((const Link *)one)->place - (int)((const Link *)other)->place;
}

static int by_rank(const void *one, const void *other)
{
    int difference = (int)((const Link *)one)->rank - (int)((const Link *)other)->rank;

    return difference ? difference : by_place(one, other);
}

/* Fills `room` bytes with the first link of each kind, then the second, and so on. */
static void add_links(ScJson *shown, const ScJson *controls, const char *page_url, gssize room)
{
    const ScJson *all = sc_json_get(controls, "controls");
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Link));
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint kept = 0;

    g_array_set_clear_func(links, link_clear);
    for (size_t i = 0; i < sc_json_length(all); i++)
        add_link(links, counts, sc_json_at(all, i), page_url);
    g_array_sort(links, by_rank);
    for (; kept < links->len; kept++) {
        g_autoptr(ScJson) entry = sc_json_new_object();

        sc_json_set_string(entry, g_array_index(links, Link, kept).label,
                           g_array_index(links, Link, kept).address);
        room -= (gssize)size_of(entry) - 1;
        if (room < 0)
            break;
    }
    g_array_set_size(links, kept);
    g_array_sort(links, by_place);
    for (guint i = 0; i < links->len; i++)
        sc_json_set_string(shown, g_array_index(links, Link, i).label,
                           g_array_index(links, Link, i).address);
}

ScJson *sc_overview(ScAnswer *page, const ScJson *controls, bool has_selectors)
{
    const ScDocument *document = sc_answer_document(page, NULL);
    const char *url = sc_answer_response(page)->url, *key = has_selectors ? "candidates" : "lists";
    g_autoptr(ScJson) listed = controls ? sc_json_ref(controls) : sc_controls_in_markup(document);
    g_autoptr(GPtrArray) tables = sc_propose_lists(page, MAX_LISTS);
    g_autoptr(ScNextLink) next = sc_suggest_next_link(document);
    g_autofree char *title = sc_document_title(document);
    ScJson *overview = sc_json_new_object();

    sc_json_set_string(overview, "url", url);
    set_short(overview, "title", title, MAX_SAMPLE_CHARACTERS);
    add_forms(sc_json_set_array(overview, "forms"), listed);

    ScJson *links = sc_json_set_object(overview, "links");
    ScJson *lists = sc_json_set_array(overview, key);

    for (guint i = 0; i < tables->len; i++)
        add_list(lists, tables->pdata[i], has_selectors);
    if (has_selectors)
        sc_json_set_null(overview, "next");
    sc_json_set_string(overview, has_selectors ? "next" : "nextPage", next ? next->url : NULL);
    while (size_of(overview) > SC_MAX_OVERVIEW_BYTES - MIN_LINK_ROOM && drop_detail(overview, key))
        continue;
    add_links(links, listed, url, SC_MAX_OVERVIEW_BYTES - (gssize)size_of(overview));
    return overview;
}

static void describe_pairs(GString *text, const ScJson *pairs)
{
    for (size_t i = 0; i < sc_json_length(pairs); i++) {
        const ScJson *value = sc_json_at(pairs, i);
        g_autofree char *shown =
            sc_json_is_container(value) ? sc_json_join(value, " | ") : sc_json_to_text(value);

        g_string_append_printf(text, "  %s: %s\n", sc_json_key_at(pairs, i), shown);
    }
}

char *sc_overview_describe(const ScJson *overview)
{
    const ScJson *forms = sc_json_get(overview, "forms"), *links = sc_json_get(overview, "links");
    const char *title = sc_json_get_string(overview, "title");
    g_autoptr(GString) text = g_string_new(title);

    if (title)
        g_string_append_c(text, '\n');
    for (size_t i = 0; i < sc_json_length(forms); i++) {
        const char *submit = sc_json_get_string(sc_json_at(forms, i), "submit");

        g_string_append_printf(text, "\nForm%s%s\n", submit ? ": " : "", submit ? submit : "");
        describe_pairs(text, sc_json_get(sc_json_at(forms, i), "fields"));
    }
    if (sc_json_length(links))
        g_string_append(text, "\nLinks\n");
    describe_pairs(text, links);
    return sc_terminal_text(text->str);
}
