#include "infer/reads.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "html/document.h"
#include "html/selector.h"
#include "infer/occurrences.h"
#include "policy/tokens.h"
#include "template/holes.h"
#include "template/transform.h"
#include "json/path.h"

#define MAX_READS 64       /* for one value in one answer */
#define MAX_TEXT_PLACES 16 /* tried for one spelling of the value */
#define MAX_WALK_DEPTH 32
#define MAX_CONTEXT_BYTES 60
#define MAX_CONTEXT_WORDS 3
#define UNRELATED_HEADERS "^(content-length|date|age|expires|set-cookie|:.*|x-ratelimit.*)$"

typedef struct {
    const char *value;
    const GPtrArray *examples;
    GPtrArray *reads;
} Search;

static void found_read_free(void *pointer)
{
    ScFoundRead *found = pointer;

    g_free(found->read.expression);
    g_free(found->read.rows);
    g_free(found->read.where);
    g_free(found->read.unless);
    g_free(found->key);
    g_free(found->param);
    g_free(found);
}

static ScFoundRead *propose(Search *search, ScWay way, ScReadKind kind, const char *expression,
                            const char *key)
{
    ScFoundRead *found = g_new0(ScFoundRead, 1);

    found->way = way;
    found->read.kind = kind;
    found->read.expression = g_strdup(expression);
    found->key = g_strdup(key ? key : "");
    g_ptr_array_add(search->reads, found);
    return found;
}

static void find_in_cookie(Search *search, const char *set_cookie)
{
    g_autofree char *text = g_strndup(set_cookie, strcspn(set_cookie, ";"));
    g_auto(GStrv) pair = g_strsplit(text, "=", 2);

    for (ScTransform transform = SC_TRANSFORM_NONE;
         pair[0] && pair[1] && transform <= SC_TRANSFORM_URL_DECODE; transform++) {
        g_autofree char *value = sc_transform_apply(g_strstrip(pair[1]), transform);

        if (sc_text_equal(value, search->value)) {
            propose(search, SC_WAY_COOKIE, SC_READ_COOKIE, g_strstrip(pair[0]), pair[0])
                ->transform = transform;
            return;
        }
    }
}

static void find_in_headers(Search *search, const ScHeaders *headers)
{
    for (guint i = 0; i < headers->len; i++) {
        const ScHeader *header = headers->pdata[i];

        if (sc_text_equal(header->name, "set-cookie"))
            find_in_cookie(search, header->value);
        else if (sc_text_equal(header->value, search->value) &&
                 !sc_regex_occurs(UNRELATED_HEADERS, header->name, -1))
            propose(search, SC_WAY_HEADER, SC_READ_HEADER, header->name, header->name);
    }
}

/* Where a walk through JSON stands. */
typedef struct {
    const char *key;
    const ScJson *row; /* the innermost item of a list */
    size_t list_end;   /* the length of that list's path */
    size_t row_end;    /* the length of that item's path */
    int choices;       /* how many lists on the way had several items */
    int choices_before_row;
    int depth;
} Spot;

/* Proposes to choose the item by each of its fields that equals an example. */
static void propose_rows(Search *search, const GString *path, const Spot *spot)
{
    for (size_t i = 0; i < sc_json_length(spot->row) && sc_json_is(spot->row, SC_JSON_OBJECT);
         i++) {
        const char *text = sc_json_scalar_text(sc_json_at(spot->row, i));

        for (guint j = 0; j < search->examples->len; j++) {
            const ScExample *example = search->examples->pdata[j];
            const char *rest = path->str + spot->row_end;

            if (!sc_text_equal(text, example->texts[0]))
                continue;

            ScFoundRead *found =
                propose(search, SC_WAY_ROW, SC_READ_JSON, rest + (*rest == '.'), spot->key);

            found->read.rows = g_strndup(path->str, spot->list_end);
            found->read.where =
                g_strdup_printf("%s={%s}", sc_json_key_at(spot->row, i), example->name);
            found->param = g_strdup(example->name);
        }
    }
}

static void find_in_json(Search *search, const ScJson *json, GString *path, Spot spot)
{
    size_t length = path->len;

    if (sc_text_equal(sc_json_scalar_text(json), search->value)) {
        if (spot.row && !spot.choices_before_row)
            propose_rows(search, path, &spot);
        if (search->reads->len < MAX_READS)
            propose(search, spot.choices ? SC_WAY_POSITION : SC_WAY_JSON, SC_READ_JSON, path->str,
                    spot.key);
    }
    for (size_t i = 0; spot.depth < MAX_WALK_DEPTH && i < sc_json_length(json); i++) {
        Spot inner = spot;

        inner.depth++;
        if (sc_json_is(json, SC_JSON_OBJECT)) {
            sc_path_append_key(path, inner.key = sc_json_key_at(json, i));
        } else {
            g_string_append_printf(path, "[%zu]", i);
            inner.row = sc_json_at(json, i);
            inner.list_end = length;
            inner.row_end = path->len;
            inner.choices_before_row = inner.choices;
            inner.choices += sc_json_length(json) > 1;
        }
        find_in_json(search, sc_json_at(json, i), path, inner);
        g_string_truncate(path, length);
    }
}

/* Proposes `tag[attribute="x"]` followed by `tail`, and the same within its form if that has an
 * id. */
static void propose_control(Search *search, const ScNode *node, const char *attribute,
                            const char *tail)
{
    const char *name = sc_node_attribute(node, attribute);
    const char *form_id = sc_node_attribute(sc_node_closest(node, "form"), "id");
    g_autoptr(GString) spec = g_string_new(NULL);

    if (!name)
        return;

    g_string_printf(spec, "%s[%s=", node->name, attribute);
    sc_selector_append_string(spec, name);
    g_string_append_printf(spec, "]%s", tail);
    propose(search, SC_WAY_FIELD, SC_READ_CSS, spec->str, name);
    if (form_id) {
        g_autoptr(GString) scoped = g_string_new("#");

        sc_selector_append_name(scoped, form_id);
        g_string_append_printf(scoped, " %s", spec->str);
        propose(search, SC_WAY_FIELD, SC_READ_CSS, scoped->str, name);
    }
}

static void propose_attribute(Search *search, const ScNode *node, const char *attribute)
{
    const char *id = sc_text_equal(attribute, "id") ? NULL : sc_node_attribute(node, "id");
    const char *type = sc_node_attribute(node, "type");
    g_autoptr(GString) spec = g_string_new(NULL);

    if (sc_node_is(node, "input") && sc_text_equal(attribute, "value")) {
        /* The value of a box or a button is the user's choice, not the server's state. */
        if (!type || !sc_regex_occurs("(?i)^(checkbox|radio|submit|button|image)$", type, -1))
            propose_control(search, node, sc_node_attribute(node, "name") ? "name" : "id",
                            "@value");
    } else if (sc_node_is(node, "meta") && sc_text_equal(attribute, "content")) {
        propose_control(search, node, sc_node_attribute(node, "name") ? "name" : "property",
                        "@content");
    } else if (sc_node_is(node, "option")) {
        if (sc_node_attribute(node, "selected") && sc_node_closest(node, "select"))
            propose_control(search, sc_node_closest(node, "select"), "name", " [selected]@value");
    } else {
        g_string_append(spec, id ? "#" : "");
        sc_selector_append_name(spec, id ? id : node->name);
        g_string_append_c(spec, '[');
        sc_selector_append_name(spec, attribute);
        g_string_append_printf(spec, "]@%s", attribute);

        g_autofree char *selector = g_strndup(spec->str, spec->len - strlen(attribute) - 1);
        g_autoptr(GPtrArray) alike = sc_select_all(sc_node_root(node), selector);

        propose(search, alike->len > 1 ? SC_WAY_POSITION : SC_WAY_ATTRIBUTE, SC_READ_CSS, spec->str,
                attribute);
    }
}

static void find_in_page(Search *search, const ScNode *root)
{
    for (const ScNode *node = root + 1; node < sc_node_end(root) && search->reads->len < MAX_READS;
         node++) {
        if (!sc_node_is_element(node))
            continue;

        g_autofree char *text = sc_node_is(node, "textarea") ? sc_node_raw_text(node) : NULL;

        if (text && sc_text_is_value(search->value, text))
            propose_control(search, node, "name", "");
        for (const ScAttribute *attribute = node->attributes; attribute->name; attribute++) {
            if (sc_text_equal(attribute->value, search->value))
                propose_attribute(search, node, attribute->name);
        }
    }
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '-';
}

/* Returns the regex group for the value that stands from `*start` to `end`, or NULL if that is
 * part of a longer word. Moves `*start` back if the group takes in the quotes. */
static const char *value_group(const char **start, const char *end, const char *value)
{
    char before = (*start)[-1];

    if (before == '"' && *end == '"') {
        (*start)--;
        return "(\"(?:[^\"\\\\]|\\\\.)*\")";
    }
    if (before == '\'' && *end == '\'')
        return "([^']*)'";
    if (g_ascii_isalnum(before) || g_ascii_isalnum(*end))
        return NULL;
    return sc_text_is_digits(value) ? "(\\d+)" : "([\\w.~+/=-]*[\\w=])";
}

/* Proposes the value after its nearest word, then after more of them, in case that is ambiguous. */
static void propose_contexts(Search *search, const char *text, const char *start, const char *end)
{
    const char *group = start > text ? value_group(&start, end, search->value) : NULL;
    const char *limit = start - MIN(start - text, MAX_CONTEXT_BYTES), *from = start;
    g_autofree char *key = NULL;

    for (int words = 0; group && words < MAX_CONTEXT_WORDS; words++) {
        while (from > limit && !is_word_byte(from[-1]))
            from--;

        const char *word_end = from;

        while (from > limit && is_word_byte(from[-1]))
            from--;
        if (from == word_end || (from == limit && from > text))
            return;

        g_autofree char *context = g_strndup(from, (size_t)(start - from));
        g_autofree char *quoted = sc_regex_quote(context);
        g_autofree char *pattern = g_strconcat("(?<![\\w-])", quoted, group, NULL);

        /* The word before a token may be another one. */
        if (sc_text_has_token(context) || sc_short_token_next(context, &(ScTokenSpan){0}))
            return;
        if (!key)
            key = g_strndup(from, (size_t)(word_end - from));
        propose(search, SC_WAY_TEXT, SC_READ_REGEX, pattern, key);
    }
}

static void find_in_text(Search *search, const char *text, size_t length)
{
    g_autofree char *escaped = sc_escape_apply(search->value, SC_ESCAPE_JSON);
    g_autofree char *slashed = sc_text_replace(escaped, "/", "\\/");
    const char *spellings[] = {escaped, slashed, search->value};
    const char *end = text + length;

    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        const char *at = text;
        guint first = search->reads->len;

        if (i > 0 && sc_text_equal(spellings[i], escaped))
            continue;
        while (search->reads->len - first < MAX_TEXT_PLACES * MAX_CONTEXT_WORDS &&
               (at = sc_text_find(at, end - at, spellings[i]))) {
            const char *after = at + strlen(spellings[i]);

            if (after < end)
                propose_contexts(search, text, at, after);
            at = after;
        }
    }
}

/* Returns whether the body has the value's longest run of letters and digits, which no escape
 * changes. This spares most answers their parsing. */
static bool may_hold(const char *text, size_t length, const char *value)
{
    const char *longest = value;
    size_t longest_length = 0;

    for (const char *at = value; *at;) {
        size_t run = strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);

        if (run > longest_length) {
            longest = at;
            longest_length = run;
        }
        at += MAX(run, 1);
    }

    g_autofree char *word = g_strndup(longest, longest_length);

    return !*word || sc_text_find(text, (gssize)length, word);
}

static void find_in_body(Search *search, ScAnswer *answer)
{
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);

    if (!may_hold(text, length, search->value))
        return;
    if (sc_answer_kind(answer) == SC_ANSWER_JSON) {
        g_autoptr(GString) path = g_string_new(NULL);

        find_in_json(search, sc_answer_json(answer, NULL), path, (Spot){0});
        return;
    }

    const ScDocument *document = sc_answer_if_page(answer);
    g_autofree char *trimmed = length <= strlen(search->value) + strlen("\r\n")
                                   ? g_strstrip(g_strndup(text, length))
                                   : NULL;

    if (document)
        find_in_page(search, sc_document_source(document));
    if (sc_text_equal(trimmed, search->value))
        propose(search, SC_WAY_JSON, SC_READ_REGEX, "^\\s*(\\S+)\\s*$", NULL);
    find_in_text(search, text, length);
}

GPtrArray *sc_reads_find(ScAnswer *answer, const char *value, const GPtrArray *examples)
{
    Search search = {value, examples, g_ptr_array_new_with_free_func(found_read_free)};

    if (*value) {
        find_in_headers(&search, sc_answer_response(answer)->headers);
        find_in_body(&search, answer);
    }
    return search.reads;
}

void sc_read_copy(ScRead *copy, const ScRead *read)
{
    *copy = (ScRead){
        read->kind,   g_strdup(read->expression), g_strdup(read->rows), g_strdup(read->where),
        read->copies, g_strdup(read->unless),     read->single};
}

GPtrArray *sc_reads_of(const ScRead *read)
{
    Search search = {.reads = g_ptr_array_new_with_free_func(found_read_free)};

    sc_read_copy(&propose(&search, SC_WAY_FIELD, read->kind, NULL, NULL)->read, read);
    return search.reads;
}
