#include "paging/envelope.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "extract/extract.h"
#include "html/field.h"
#include "paging/rows.h"
#include "json/path.h"
#include "json/rows.h"

#define MAX_DEPTH 5
#define MAX_MEMBERS 64
#define MAX_VALUES 400
#define MAX_SENTENCE_BYTES 160
#define EACH_ITEM "[*]."
#define NUMBER "(\\d{1,3}(?:[.,' \u202f]\\d{3})+(?!\\d)|\\d+)"

/* A batch of operations is answered with an array. Returns the position in `root` of the only item
 * that holds the recipe's rows, or -1 if there is no such item. */
static int batch_position(const ScRecipe *recipe, const ScJson *root)
{
    int position = -1;

    if (!sc_json_is(root, SC_JSON_ARRAY) || !recipe->extract ||
        !g_str_has_prefix(recipe->extract, EACH_ITEM))
        return -1;

    for (size_t i = 0; i < sc_json_length(root); i++) {
        g_autoptr(ScJson) rows =
            sc_path_lookup(recipe->extract + strlen(EACH_ITEM), sc_json_at(root, i));

        if (rows && position >= 0)
            return -1;
        if (rows)
            position = (int)i;
    }
    return position;
}

/* Looks only through objects, since what an array holds describes an item and not the list. */
static void add_members(ScJson *values, GString *path, const ScJson *object, int depth)
{
    size_t length = path->len;

    for (size_t i = 0; depth && i < MAX_MEMBERS && sc_json_key_at(object, i) &&
                       sc_json_length(values) < MAX_VALUES;
         i++) {
        const ScJson *value = sc_json_at(object, i);

        sc_path_append_key(path, sc_json_key_at(object, i));

        g_autofree char *place = g_strconcat(SC_AT_JSON, path->str, NULL);

        if (sc_json_is_container(value))
            add_members(values, path, value, depth - 1);
        else
            sc_json_set(values, place, value);
        g_string_truncate(path, length);
    }
}

static ScJson *root_of(const ScRecipe *recipe, ScAnswer *answer)
{
    if (recipe->format != SC_FORMAT_HTML)
        return sc_extract_root(recipe, answer, NULL);

    const ScJson *json = recipe->html && recipe->html->within ? sc_answer_json(answer, NULL) : NULL;

    return json ? sc_json_ref(json) : NULL;
}

/* Returns the path of the item, in an array of answers, that holds the rows; or "". */
static GString *path_of_item(const ScRecipe *recipe, const ScJson *root)
{
    int position = batch_position(recipe, root);
    const char *end = recipe->extract ? g_strrstr(recipe->extract, "].") : NULL;
    GString *path = g_string_new(NULL);

    if (position >= 0)
        g_string_printf(path, "[%d]", position);
    else if (end && end > recipe->extract && g_ascii_isdigit(end[-1]))
        g_string_append_len(path, recipe->extract, end + 1 - recipe->extract);
    return path;
}

ScJson *sc_envelope_values(const ScRecipe *recipe, ScAnswer *answer)
{
    const ScHeaders *headers = sc_answer_response(answer)->headers;
    ScJson *values = sc_json_new_object();
    g_autoptr(ScJson) root = root_of(recipe, answer);
    g_autoptr(GString) path = path_of_item(recipe, root);
    g_autoptr(ScJson) item = path->len ? sc_path_lookup(path->str, root) : NULL;

    add_members(values, path, item ? item : root, MAX_DEPTH);
    for (guint i = 0; i < headers->len; i++) {
        const ScHeader *header = headers->pdata[i];
        g_autofree char *place = g_strconcat(SC_AT_HEADER, header->name, NULL);

        if (!sc_text_listed(header->name,
                            (const char *const[]){"content-length", "age", "set-cookie", NULL}))
            sc_json_set_string(values, place, header->value);
    }
    return values;
}

static ScJson *read_number(const char *pattern, const ScNode *root)
{
    g_autoptr(ScRegex) regex = sc_regex_new(pattern, NULL);
    const char *text = sc_node_text_data(root);
    g_autoptr(GString) digits = g_string_new(NULL);
    ScRegexMatch match = {0};

    if (!regex || !sc_regex_search(regex, text, root->text_length, 0, &match, NULL) || !match.found)
        return NULL;
    for (size_t i = match.group_start; i < match.group_end; i++) {
        if (g_ascii_isdigit(text[i]))
            g_string_append_c(digits, text[i]);
    }
    return sc_json_new_string(digits->str);
}

static ScJson *read_field(const char *spec, const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(spec, NULL);
    const ScDocument *page = field ? sc_answer_page(answer, recipe->html, NULL) : NULL;
    g_autofree char *text = page ? sc_html_field_read(field, sc_document_visible(page)) : NULL;

    return text ? sc_json_new_string(text) : NULL;
}

ScJson *sc_envelope_read(const char *place, const ScRecipe *recipe, ScAnswer *answer)
{
    if (g_str_has_prefix(place, SC_AT_HEADER)) {
        const char *value =
            sc_headers_get(sc_answer_response(answer)->headers, place + strlen(SC_AT_HEADER));

        return value ? sc_json_new_string(value) : NULL;
    }
    if (g_str_has_prefix(place, SC_AT_TEXT)) {
        const ScDocument *page = recipe->html ? sc_answer_page(answer, recipe->html, NULL) : NULL;

        return page ? read_number(place + strlen(SC_AT_TEXT), sc_document_visible(page)) : NULL;
    }

    size_t prefix = g_str_has_prefix(place, SC_AT_JSON) ? strlen(SC_AT_JSON) : 0;

    if (!prefix && recipe->html)
        return read_field(place, recipe, answer);

    g_autoptr(ScJson) root = root_of(recipe, answer);

    return root ? sc_path_lookup(place + prefix, root) : NULL;
}

/* Returns a pattern for the word on one side of a number, with its space; or "". */
static char *neighbour(const char *start, const char *end, const ScJson *arguments)
{
    g_autofree char *text = g_strndup(start, end - start);
    g_autofree char *word = g_strstrip(g_strdup(text));

    if (!*word || strpbrk(word, G_CSET_DIGITS) || sc_rows_mentioning(arguments, word))
        return g_strdup("");
    return sc_regex_quote(text);
}

static char *place_of_number(const char *sentence, const ScRegexMatch *number,
                             const ScJson *arguments)
{
    const char *start = sentence + number->start, *end = sentence + number->end;
    const char *before = start - (start > sentence), *after = end + (*end != '\0');

    while (before > sentence && before[-1] != ' ' && !g_ascii_isdigit(before[-1]))
        before--;
    after += strcspn(after, " " G_CSET_DIGITS);

    g_autofree char *left = neighbour(before, start, arguments);
    g_autofree char *right = neighbour(end, after, arguments);

    return *left || *right ? g_strconcat(SC_AT_TEXT, left, NUMBER, right, NULL) : NULL;
}

static void add_sentence(ScJson *values, const ScNode *block, const ScJson *arguments)
{
    g_autofree char *sentence = sc_node_text(block);
    g_autoptr(ScRegex) regex = strpbrk(sentence, G_CSET_DIGITS) ? sc_regex_new(NUMBER, NULL) : NULL;
    ScRegexMatch match = {0};

    while (regex && sc_regex_search(regex, sentence, strlen(sentence), match.end, &match, NULL) &&
           match.found) {
        g_autofree char *place = place_of_number(sentence, &match, arguments);
        g_autoptr(ScJson) value =
            place ? read_number(place + strlen(SC_AT_TEXT), sc_node_root(block)) : NULL;

        if (value)
            sc_json_set(values, place, value);
    }
}

void sc_envelope_add_numbers(ScJson *values, const ScRecipe *recipe, ScAnswer *answer,
                             const ScJson *arguments)
{
    g_autoptr(GPtrArray) rows = sc_page_row_nodes(recipe, answer);

    if (!rows->len)
        return;

    const ScNode *first = rows->pdata[0], *last = rows->pdata[rows->len - 1];
    const ScNode *root = sc_node_root(first);

    for (const ScNode *node = root;
         node < sc_node_end(root) && sc_json_length(values) < MAX_VALUES;) {
        bool has_rows = sc_node_end(node) > first && node < sc_node_end(last);
        bool is_sentence =
            !has_rows && node->text_length && node->text_length <= MAX_SENTENCE_BYTES;

        if (is_sentence)
            add_sentence(values, node, arguments);
        node += is_sentence ? node->size : 1;
    }
}

gint64 sc_envelope_count(const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);
    gint64 count = -1;

    return text && g_ascii_string_to_signed(text, 10, 0, G_MAXINT32, &count, NULL) ? count : -1;
}

const char *sc_envelope_key(const char *place)
{
    const char *dot = strrchr(place, '.');

    return dot ? dot + 1 : strchr(place, ':') + 1;
}
