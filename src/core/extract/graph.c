#include "extract/graph.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"

#define MAX_REFERENCE_DEPTH 64
#define MAX_TREE_DEPTH 200
#define MAX_WRITTEN_BYTES (2 * SC_MAX_PAGE_BYTES)

typedef struct {
    const ScGraph *graph;
    GString *output; /* JSON text */
    GPtrArray *open; /* what the references on the way here led to */
    guint max_references;
    size_t max_bytes;
} Expansion;

static void expand(Expansion *expansion, const ScJson *value, int depth);

/* When several keys would be renamed to the same name, only the first is. */
static void write_key(Expansion *expansion, const char *key, GHashTable *names)
{
    char *name = expansion->graph->rename ? expansion->graph->rename(key) : NULL;

    g_string_append_c(expansion->output, '"');
    sc_json_write_escaped(expansion->output, name && g_hash_table_add(names, name) ? name : key,
                          -1);
    g_string_append(expansion->output, "\":");
}

static void expand_children(Expansion *expansion, const ScJson *value, int depth)
{
    GString *output = expansion->output;
    bool is_list = sc_json_is(value, SC_JSON_ARRAY);

    if (!sc_json_is_container(value)) {
        sc_json_write(output, value);
        return;
    }

    g_autoptr(GHashTable) names = expansion->graph->rename
                                      ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)
                                      : NULL;

    g_string_append_c(output, is_list ? '[' : '{');
    for (size_t i = 0; i < sc_json_length(value) && output->len <= expansion->max_bytes; i++) {
        if (i > 0)
            g_string_append_c(output, ',');
        if (!is_list)
            write_key(expansion, sc_json_key_at(value, i), names);
        expand(expansion, sc_json_at(value, i), depth + 1);
    }
    g_string_append_c(output, is_list ? ']' : '}');
}

static void expand(Expansion *expansion, const ScJson *value, int depth)
{
    g_autoptr(ScJson) target = expansion->graph->follow(value, expansion->graph);
    GPtrArray *open = expansion->open;

    if (depth <= MAX_TREE_DEPTH && !sc_json_is_container(target)) {
        expand_children(expansion, target ? target : value, depth);
    } else if (g_ptr_array_find(open, target, NULL)) {
        g_string_append(expansion->output, "null");
    } else if (depth > MAX_TREE_DEPTH || open->len >= expansion->max_references) {
        g_string_append(expansion->output, "\"" SC_GRAPH_CUT "\"");
    } else {
        g_ptr_array_add(open, target);
        expand_children(expansion, target, depth);
        g_ptr_array_set_size(open, open->len - 1);
    }
}

/* Tries again with half as many references whenever the tree comes out too large. Each try may use
 * only half of the remaining budget, to leave room for the next. */
ScJson *sc_graph_expand(ScGraph *graph, const ScJson *value)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();

    for (guint references = MAX_REFERENCE_DEPTH;
         references > 0 && graph->bytes_written < MAX_WRITTEN_BYTES; references /= 2) {
        g_autoptr(GString) output = g_string_new(NULL);
        Expansion expansion = {graph, output, open, references,
                               (MAX_WRITTEN_BYTES - graph->bytes_written) / 2};

        expand(&expansion, value, 0);
        graph->bytes_written += output->len;
        if (output->len <= expansion.max_bytes)
            return sc_json_parse(output->str, output->len, NULL);
    }
    return sc_json_new_string(SC_GRAPH_CUT);
}

/* devalue writes ["Set", 1, 2], ["Map", key, value, ...], and ["null", "key", value, ...] for a
 * bare object. */
static ScJson *devalue_collection(const ScJson *tagged, const ScJson *table, bool has_keys)
{
    ScJson *collection = has_keys ? sc_json_new_object() : sc_json_new_array();

    for (size_t i = 1; i < sc_json_length(tagged); i += has_keys ? 2 : 1) {
        const ScJson *item = sc_json_at(tagged, i);
        const ScJson *key =
            sc_json_string(item) ? item : sc_json_at(table, sc_json_integer(item, -1));

        if (!has_keys)
            sc_json_append(collection, item);
        else if (sc_json_scalar_text(key))
            sc_json_set(collection, sc_json_scalar_text(key), sc_json_at(tagged, i + 1));
    }
    return collection;
}

/* In devalue, every number is an index into the flat list. An array that starts with a word, such
 * as ["Reactive", 3], wraps a value in a type. */
static ScJson *follow_devalue(const ScJson *value, const ScGraph *graph)
{
    for (int wrappers = 0; wrappers < MAX_REFERENCE_DEPTH; wrappers++) {
        const ScJson *target = sc_json_at(graph->list, sc_json_integer(value, -1));
        bool is_list = sc_json_is(target, SC_JSON_ARRAY);
        const char *tag = is_list ? sc_json_string(sc_json_at(target, 0)) : NULL;

        if (!tag)
            return target ? sc_json_ref(target) : sc_json_new_null();
        if (sc_text_equal(tag, "Set") || sc_text_equal(tag, "Map") || sc_text_equal(tag, "null"))
            return devalue_collection(target, graph->list, !sc_text_equal(tag, "Set"));
        if (g_str_has_prefix(tag, "Empty"))
            break;
        value = sc_json_at(target, 1);
        if (sc_json_string(value))
            return sc_json_ref(value);
    }
    return sc_json_new_null();
}

ScJson *sc_graph_from_devalue(const ScJson *values)
{
    ScGraph graph = {.follow = follow_devalue, .list = values};
    g_autoptr(ScJson) root = sc_json_new_integer(0);

    return sc_json_is(values, SC_JSON_ARRAY) ? sc_graph_expand(&graph, root) : NULL;
}

/* Merges the data of a route's layouts and page, as SvelteKit does for the page's own code. */
static ScJson *merge_route_nodes(const ScJson *nodes)
{
    ScGraph graph = {.follow = follow_devalue};
    g_autoptr(ScJson) first = sc_json_new_integer(0);
    ScJson *merged = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(nodes); i++) {
        const ScJson *node = sc_json_at(nodes, i);

        graph.list = sc_json_get(node, "data");

        g_autoptr(ScJson) data = graph.list ? sc_graph_expand(&graph, first) : NULL;

        if (sc_json_is(data, SC_JSON_OBJECT))
            sc_json_merge(merged, data);
        if (sc_json_get(node, "error"))
            sc_json_set(merged, "error", sc_json_get(node, "error"));
    }
    return merged;
}

static bool is_route_node(const ScJson *node)
{
    const char *type = sc_json_get_string(node, "type");

    return sc_json_is(node, SC_JSON_NULL) || sc_text_equal(type, "skip") ||
           sc_text_equal(type, "error") ||
           (sc_text_equal(type, "data") && sc_json_get(node, "uses"));
}

ScJson *sc_graph_from_sveltekit(const ScJson *answer)
{
    /* Values that the server streams follow the first as further lines, and are not read. */
    const ScJson *head = sc_json_is(answer, SC_JSON_ARRAY) ? sc_json_at(answer, 0) : answer;
    const ScJson *nodes = sc_json_get(head, "nodes");

    if (!sc_text_equal(sc_json_get_string(head, "type"), "data") || !sc_json_length(nodes))
        return NULL;
    for (size_t i = 0; i < sc_json_length(nodes); i++) {
        if (!is_route_node(sc_json_at(nodes, i)))
            return NULL;
    }
    return merge_route_nodes(nodes);
}

/* Apollo 3 writes {__ref}, and Apollo 2 {type: "id", id}. */
static ScJson *follow_apollo(const ScJson *value, const ScGraph *graph)
{
    bool is_old = sc_text_equal(sc_json_get_string(value, "type"), "id");
    const char *id = sc_json_get_string(value, is_old ? "id" : "__ref");

    return id ? sc_json_ref(g_hash_table_lookup(graph->by_id, id)) : NULL;
}

static char *without_arguments(const char *key)
{
    const char *keyed = strstr(key, ":{");

    return g_strndup(key, MIN(strcspn(key, "("), keyed ? (size_t)(keyed - key) : G_MAXSIZE));
}

ScJson *sc_graph_from_apollo(const ScJson *cache)
{
    const ScJson *queries = sc_json_get(cache, "ROOT_QUERY");

    if (!queries)
        return NULL;

    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    ScGraph graph = {.follow = follow_apollo, .rename = without_arguments, .by_id = by_id};

    for (size_t i = 0; i < sc_json_length(cache); i++)
        g_hash_table_insert(by_id, (void *)sc_json_key_at(cache, i), sc_json_at(cache, i));
    return sc_graph_expand(&graph, queries);
}
