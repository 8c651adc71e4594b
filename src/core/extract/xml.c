#include "extract/xml.h"

#include <expat.h>
#include <string.h>

#include "base/bytes.h"
#include "base/charset.h"
#include "base/library.h"
#include "base/limits.h"
#include "base/text.h"
#include "html/document.h"

#define MAX_DECLARATION_BYTES 256
#define MAX_XML_DEPTH 200 /* each level may take two of JSON */
#define BYTES_AROUND_VALUE 16

#define EXPAT_FUNCTIONS(each)                                                                \
    each(XML_ParserCreate) each(XML_ParserFree) each(XML_Parse) each(XML_StopParser)         \
        each(XML_SetUserData) each(XML_SetElementHandler) each(XML_SetCharacterDataHandler)  \
            each(XML_SetSkippedEntityHandler) each(XML_UseForeignDTD) each(XML_GetErrorCode) \
                each(XML_ErrorString) each(XML_GetCurrentLineNumber)

static struct {
    EXPAT_FUNCTIONS(SC_LIBRARY_MEMBER)
} expat;

typedef struct {
    ScJson *members;
    GString *text;
} Element;

typedef struct {
    XML_Parser parser;
    GArray *open; /* of Element; the first stands for the document */
    size_t bytes; /* that have been kept, with entities expanded */
    GError *fault;
} Reader;

static void element_clear(void *pointer)
{
    Element *element = pointer;

    sc_json_unref(element->members);
    g_string_free(element->text, TRUE);
}

static Element *innermost(const Reader *reader)
{
    return &g_array_index(reader->open, Element, reader->open->len - 1);
}

static void open_element(Reader *reader)
{
    Element element = {sc_json_new_object(), g_string_new(NULL)};

    g_array_append_val(reader->open, element);
}

/* Counts what is about to be kept. Returns whether to go on. */
static bool spend(Reader *reader, size_t bytes)
{
    reader->bytes += bytes;
    if (!reader->fault && reader->bytes > SC_MAX_ANSWER_BYTES)
        sc_fail(&reader->fault, SC_ERROR_LIMIT, "the XML holds more than the limit, %zu MiB",
                SC_MAX_ANSWER_BYTES / SC_MIB);
    if (!reader->fault && reader->open->len > MAX_XML_DEPTH)
        sc_fail(&reader->fault, SC_ERROR_LIMIT, "the XML nests deeper than the limit, %d",
                MAX_XML_DEPTH);
    if (reader->fault)
        expat.XML_StopParser(reader->parser, XML_FALSE);
    return !reader->fault;
}

static void on_start(void *user_data, const char *name, const char **attributes)
{
    Reader *reader = user_data;

    if (!reader->fault && reader->open->len == 1 && sc_text_equal_ascii_case(name, "html"))
        sc_fail(&reader->fault, SC_ERROR_DRIFT, "the answer is a page where XML was due");
    if (!spend(reader, strlen(name) + BYTES_AROUND_VALUE))
        return;
    open_element(reader);
    for (const char **at = attributes; *at; at += 2) {
        g_autofree char *key = g_strconcat("@", at[0], NULL);
        bool is_namespace = g_str_equal(at[0], "xmlns") || g_str_has_prefix(at[0], "xmlns:");

        if (!is_namespace && spend(reader, strlen(key) + strlen(at[1]) + BYTES_AROUND_VALUE))
            sc_json_set_string(innermost(reader)->members, key, at[1]);
    }
}

static void add_child(ScJson *members, const char *name, const ScJson *value)
{
    g_autoptr(ScJson) earlier = sc_json_ref(sc_json_get(members, name));

    if (!earlier) {
        sc_json_set(members, name, value);
        return;
    }
    if (!sc_json_is(earlier, SC_JSON_ARRAY))
        sc_json_append(sc_json_set_array(members, name), earlier);
    sc_json_append(sc_json_get(members, name), value);
}

static void on_end(void *user_data, const char *name)
{
    Reader *reader = user_data;

    if (reader->fault)
        return;

    Element *element = innermost(reader);
    const char *text = g_strstrip(element->text->str);
    bool is_text = sc_json_length(element->members) == 0;
    g_autoptr(ScJson) value = is_text ? sc_json_new_string(text) : sc_json_ref(element->members);

    if (!is_text && *text)
        sc_json_set_string(value, "#text", text);
    g_array_set_size(reader->open, reader->open->len - 1);
    add_child(innermost(reader)->members, name, value);
}

static void on_text(void *user_data, const char *text, int length)
{
    if (spend(user_data, length))
        g_string_append_len(innermost(user_data)->text, text, length);
}

/* Feeds use HTML's entities without declaring them, or declare them in a DTD that is not fetched.
 */
static void on_unknown_entity(void *user_data, const char *name, int is_parameter)
{
    g_autofree char *html = g_strdup_printf("(&%s;)", name);
    g_autofree char *text = is_parameter ? NULL : sc_html_text(html);

    if (text)
        on_text(user_data, text + 1, (int)strlen(text) - 2);
}

static void explain(const Reader *reader, GError **error)
{
    enum XML_Error code = expat.XML_GetErrorCode(reader->parser);
    bool is_cut = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
                  code == XML_ERROR_UNCLOSED_CDATA_SECTION;

    if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
        sc_fail(error, SC_ERROR_LIMIT, "the XML's entities expand past the limit");
    else if (is_cut && reader->open->len > 1)
        sc_fail(error, SC_ERROR_SERVER, "the answer is cut short (the XML does not end)");
    else
        sc_fail(error, SC_ERROR_DRIFT, "the answer is not XML (line %lu: %s)",
                (unsigned long)expat.XML_GetCurrentLineNumber(reader->parser),
                expat.XML_ErrorString(code));
}

/* Servers often print a blank line before the declaration, which XML forbids. */
static const char *skip_space(GBytes *bytes, size_t *length)
{
    const char *text = sc_bytes_data(bytes, length);
    size_t start = sc_text_bom_length(text, *length);

    while (start < *length && g_ascii_isspace(text[start]))
        start++;
    *length -= start;
    return text + start;
}

ScJson *sc_xml_read(GBytes *text, GError **error)
{
    static const char *const names[] = {EXPAT_FUNCTIONS(SC_LIBRARY_NAME) NULL};

    if (!sc_library_open(SC_LIBRARY_FILE("expat", 1), names, &expat, error))
        return NULL;

    size_t length;
    const char *start = skip_space(text, &length);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Element));
    Reader reader = {.parser = expat.XML_ParserCreate("UTF-8"), .open = open};
    ScJson *root = NULL;

    g_array_set_clear_func(open, element_clear);
    open_element(&reader);
    expat.XML_SetUserData(reader.parser, &reader);
    expat.XML_SetElementHandler(reader.parser, on_start, on_end);
    expat.XML_SetCharacterDataHandler(reader.parser, on_text);
    expat.XML_SetSkippedEntityHandler(reader.parser, on_unknown_entity);
    expat.XML_UseForeignDTD(reader.parser, XML_TRUE);
    if (expat.XML_Parse(reader.parser, start, (int)length, XML_TRUE) == XML_STATUS_OK)
        root = sc_json_ref(innermost(&reader)->members);
    else if (reader.fault)
        g_propagate_error(error, reader.fault);
    else
        explain(&reader, error);
    expat.XML_ParserFree(reader.parser);
    return root;
}

static char *declaration_of(GBytes *bytes)
{
    size_t length;
    const char *text = skip_space(bytes, &length);
    g_autofree char *start = g_strndup(text, MIN(length, MAX_DECLARATION_BYTES));

    return g_str_has_prefix(start, "<?xml ") ? g_strndup(start, strcspn(start, ">")) : NULL;
}

bool sc_xml_is_declared(GBytes *bytes)
{
    g_autofree char *declaration = declaration_of(bytes);

    return declaration != NULL;
}

char *sc_xml_charset(GBytes *bytes)
{
    g_autofree char *declaration = declaration_of(bytes);
    const char *name = declaration ? strstr(declaration, "encoding") : NULL;
    const char *quote = name ? strpbrk(name, "\"'") : NULL;
    g_autofree char *label = quote ? g_strndup(quote + 1, strcspn(quote + 1, "\"'")) : NULL;

    if (!label || !sc_charset_known(label))
        return NULL;
    /* A declaration that could be read as ASCII is not in UTF-16. */
    return sc_charset_is_legacy(label) ? g_steal_pointer(&label) : g_strdup("utf-8");
}
