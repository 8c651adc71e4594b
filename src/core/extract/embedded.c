#include "extract/embedded.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/spelling.h"
#include "base/text.h"
#include "extract/filing.h"
#include "extract/flight.h"
#include "extract/graph.h"
#include "extract/literal.h"
#include "html/selector.h"

#define MAX_CACHE_SEARCH_DEPTH 4
/* A page is only a frame for the JSON that it shows if that is this many times as long as its
 * prose. */
#define MIN_JSON_OVER_PROSE 2

#define INLINE_SCRIPTS "script:not([src], [type*=json i], [type*=template i])"
#define DATA_START "\\s*(?=[{[(]|JSON\\.parse)"
/* Group 1 is a name, and the match ends where its value starts. */
#define ASSIGNMENT                                                                         \
    "(?:\\b(?:window|self|globalThis)(?:\\.|\\[[\"'])|\\b(?:var|let|const)\\s+|\\b(?=__))" \
    "([\\w$.]{1,80})(?:[\"']\\])?\\s*=" DATA_START
#define CALL "(?:^|[;\\n])[ \\t]{0,80}([\\w$.]{1,80})\\(\\s*(?=[{[])"
#define FLIGHT_PUSH "\\b(__next_f)(?:\\s*\\|\\|\\s*\\[\\]\\))?\\.push\\("

static const char *const frame_tags[] = {"head", "nav",    "header", "footer",
                                         "form", "button", "a",      NULL};

/* What the readers work from: the page, and the formats read before them. */
typedef struct {
    const ScNode *root;
    const ScJson *found;
} Page;

typedef void (*Take)(void *into, const char *name, const ScJson *value);

static GBytes *script_bytes(const ScNode *script)
{
    char *text = sc_node_raw_text(script);

    return g_bytes_new_take(text, strlen(text));
}

/* The value in a data script. Hand-written ones may have raw line ends in their strings, or wrap
 * the value in a comment or CDATA. */
static ScJson *script_data(const ScNode *script)
{
    g_autofree char *text = g_strdelimit(sc_node_raw_text(script), "\r\n\t", ' ');
    const char *start = strpbrk(text, "{[");
    size_t end;

    if (start && g_str_has_prefix(start, "[CDATA["))
        start = strpbrk(start + strlen("[CDATA["), "{[");

    g_autoptr(GBytes) bytes = sc_bytes_from_text(start ? start : "");

    return sc_literal_read(bytes, 0, &end);
}

static void scan_script(GBytes *script, const ScRegex *regex, Take take, void *into)
{
    size_t length;
    const char *text = sc_bytes_data(script, &length);
    ScRegexMatch match;

    for (size_t at = 0; sc_regex_search(regex, text, length, at, &match, NULL) && match.found;) {
        g_autoptr(ScJson) value = sc_literal_read(script, match.end, &at);
        g_autofree char *name =
            g_strndup(text + match.group_start, match.group_end - match.group_start);

        if (sc_json_length(value))
            take(into, name, value);
    }
}

/* Gives `take` each literal that follows a match of the pattern in an inline script. */
static void scan_scripts(const Page *page, const char *pattern, Take take, void *into)
{
    g_autoptr(ScRegex) regex = sc_regex_new(pattern, NULL);
    g_autoptr(GPtrArray) scripts = sc_select_all(page->root, INLINE_SCRIPTS);

    for (guint i = 0; i < scripts->len; i++) {
        g_autoptr(GBytes) script = script_bytes(scripts->pdata[i]);

        scan_script(script, regex, take, into);
    }
}

static void take_member(void *object, const char *name, const ScJson *value)
{
    sc_json_set(object, name, value);
}

static void take_call(void *object, const char *name, const ScJson *value)
{
    sc_file_under(object, name, value);
}

/* A push of [1, text] adds a piece to the stream. Pieces may end in the middle of a record. */
static void take_flight(void *stream, G_GNUC_UNUSED const char *name, const ScJson *value)
{
    size_t length;
    const char *piece = sc_json_string_with_length(sc_json_at(value, 1), &length);

    if (piece && sc_json_integer(sc_json_at(value, 0), 0) == 1)
        g_string_append_len(stream, piece, length);
}

static ScJson *read_json_ld(const Page *page)
{
    g_autoptr(GPtrArray) scripts = sc_select_all(page->root, "script[type*='ld+json' i]");
    ScJson *index = sc_json_new_object();

    for (guint i = 0; i < scripts->len; i++) {
        g_autoptr(ScJson) data = script_data(scripts->pdata[i]);

        sc_file_json_ld(index, data);
    }
    return index;
}

static ScJson *read_next_data(const Page *page)
{
    const ScNode *script = sc_select_first(page->root, "script#__NEXT_DATA__");

    return script ? script_data(script) : NULL;
}

static ScJson *read_next_flight(const Page *page)
{
    GString *stream = g_string_new(NULL);

    scan_scripts(page, FLIGHT_PUSH, take_flight, stream);

    g_autoptr(GBytes) bytes = g_string_free_to_bytes(stream);

    return g_bytes_get_size(bytes) ? sc_flight_read(bytes) : NULL;
}

static ScJson *read_nuxt(const Page *page)
{
    const ScNode *script =
        sc_select_first(page->root, "script:is(#__NUXT_DATA__, [data-nuxt-data])");
    g_autoptr(ScJson) values = script ? script_data(script) : NULL;

    return sc_graph_from_devalue(values);
}

static ScJson *read_window(const Page *page)
{
    ScJson *state = sc_json_new_object();

    scan_scripts(page, ASSIGNMENT, take_member, state);
    return state;
}

static ScJson *read_jsonp(const Page *page)
{
    ScJson *calls = sc_json_new_object();

    scan_scripts(page, CALL, take_call, calls);
    sc_json_remove(calls, "self.__next_f.push");
    return calls;
}

static ScJson *read_json_scripts(const Page *page)
{
    g_autoptr(GPtrArray) scripts = sc_select_all(
        page->root, "script[type*=json i]:not([type*='ld+' i], #__NEXT_DATA__, #__NUXT_DATA__)");
    ScJson *index = sc_json_new_object();

    for (guint i = 0; i < scripts->len; i++) {
        const char *id = sc_node_attribute(scripts->pdata[i], "id");
        g_autoptr(ScJson) data = script_data(scripts->pdata[i]);

        if (data)
            sc_file_under(index, id ? id : "unnamed", data);
    }
    return index;
}

static ScJson *read_attributes(const Page *page)
{
    ScJson *index = sc_json_new_object();

    for (const ScNode *node = page->root; node < sc_node_end(page->root); node++) {
        if (!sc_node_is_element(node))
            continue;
        for (const ScAttribute *attribute = node->attributes; attribute->name; attribute++) {
            bool is_data = *attribute->value == '{' || *attribute->value == '[';
            g_autoptr(ScJson) data = is_data ? sc_json_parse(attribute->value, -1, NULL) : NULL;

            if (sc_json_length(data))
                sc_file_under(index, attribute->name, data);
        }
    }
    return index;
}

/* Returns the object or array that ends the block's text, or NULL. It must start a line, and other
 * lines, such as the headers of an answer, may stand before it. */
static ScJson *shown_data(const ScNode *block)
{
    g_autofree char *text = sc_node_raw_text(block);
    const char *line = g_strchug(text);

    while (line && *line != '{' && *line != '[') {
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    return line ? sc_json_parse(line, -1, NULL) : NULL;
}

/* Returns the first <pre> that shows JSON, or NULL. */
static const ScNode *find_shown_data(const ScNode *root)
{
    for (const ScNode *node = root; node < sc_node_end(root); node++) {
        if (!sc_node_is(node, "pre"))
            continue;

        g_autoptr(ScJson) data = shown_data(node);

        if (data)
            return node;
        node = sc_node_end(node) - 1;
    }
    return NULL;
}

static ScJson *read_pre(const Page *page)
{
    const ScNode *block = find_shown_data(page->root);

    return block ? shown_data(block) : NULL;
}

static ScJson *find_apollo_cache(const ScJson *value, int depth)
{
    ScJson *queries = sc_graph_from_apollo(value);

    for (size_t i = 0; !queries && depth > 0 && i < sc_json_length(value); i++)
        queries = find_apollo_cache(sc_json_at(value, i), depth - 1);
    return queries;
}

static ScJson *read_apollo(const Page *page)
{
    return find_apollo_cache(page->found, MAX_CACHE_SEARCH_DEPTH + 1);
}

/* Apollo's cache stands inside the data of another format, so it is read last. */
static const struct {
    const char *name;
    ScJson *(*read)(const Page *page);
    int filing_depth;
} formats[] = {
    {"json-ld", read_json_ld, 1},
    {"next-data", read_next_data},
    {"next-flight", read_next_flight, 2},
    {"nuxt", read_nuxt},
    {"window", read_window},
    {"json-script", read_json_scripts, 1},
    {"jsonp", read_jsonp, 1},
    {"attribute", read_attributes, 1},
    {SC_EMBEDDED_PRE, read_pre},
    {"apollo", read_apollo},
};

ScJson *sc_embedded_read_all(const ScDocument *document)
{
    ScJson *found = sc_json_new_object();
    const Page page = {sc_document_source(document), found};

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(ScJson) data = formats[i].read(&page);

        /* Most readers give an empty index where they find nothing, but [] is a real answer. */
        if (sc_json_length(data) || sc_json_is(data, SC_JSON_ARRAY))
            sc_json_set(found, formats[i].name, data);
    }
    return found;
}

/* Returns the length of the text that is neither in `block` nor a part of the page's frame. */
static size_t prose_length(const ScNode *root, const ScNode *block)
{
    size_t length = 0;

    for (const ScNode *node = root; node < sc_node_end(root); node++) {
        /* Some sites wrap all their content in one form. */
        bool is_frame = sc_text_listed(node->name, frame_tags) && !sc_node_contains(node, block);

        if (node == block || is_frame)
            node = sc_node_end(node) - 1;
        else if (node->kind == SC_NODE_TEXT)
            length += node->text_length;
    }
    return length;
}

bool sc_embedded_is_whole_page(const ScDocument *document)
{
    const ScNode *root = sc_document_visible(document);
    const ScNode *block = find_shown_data(root);

    return block && block->text_length >= MIN_JSON_OVER_PROSE * prose_length(root, block);
}

int sc_embedded_filing_depth(const char *source)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (sc_text_equal(source, formats[i].name))
            return formats[i].filing_depth;
    }
    return 0;
}

bool sc_embedded_check_source(const char *source, GError **error)
{
    const char *names[G_N_ELEMENTS(formats) + 1] = {NULL};

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (sc_text_equal(source, formats[i].name))
            return true;
        names[i] = formats[i].name;
    }

    g_autofree char *nearest = sc_did_you_mean(source, names);
    g_autofree char *all = g_strjoinv(", ", (char **)names);

    sc_fail(error, SC_ERROR_INPUT, "\"%s\" is no format of embedded data%s", source, nearest);
    return sc_advise(error, "name one of: %s", all);
}
