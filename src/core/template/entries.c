#include "template/entries.h"

#include <string.h>

#include "base/charset.h"
#include "base/text.h"
#include "template/fields.h"

#define FILE_HEAD "; filename=\"\"\r\nContent-Type: application/octet-stream"

static void entry_free(void *pointer)
{
    ScEntry *entry = pointer;

    g_free(entry->name);
    g_string_free(entry->value, TRUE);
    g_free(entry);
}

GPtrArray *sc_entries_new(void)
{
    return g_ptr_array_new_with_free_func(entry_free);
}

static void add(GPtrArray *entries, ScEntry entry)
{
    g_ptr_array_add(entries, g_memdup2(&entry, sizeof entry));
}

void sc_entries_add_copy(GPtrArray *entries, const ScEntry *entry)
{
    add(entries,
        (ScEntry){g_strdup(entry->name),
                  g_string_new_len(entry->value->str, (gssize)entry->value->len), entry->is_file});
}

char *sc_entries_encode(const char *text, const char *charset)
{
    return charset ? g_string_free(sc_charset_encode(text, charset), FALSE) : g_strdup(text);
}

void sc_entries_add_control(GPtrArray *entries, const ScNode *control, const char *charset)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);

    sc_control_add_values(control, values);
    for (guint i = 0; i < values->len; i++) {
        g_autofree char *value = sc_entries_encode(values->pdata[i], charset);

        add(entries, (ScEntry){sc_entries_encode(sc_node_attribute(control, "name"), charset),
                               g_string_new(value), sc_control_kind(control) == SC_CONTROL_FILE});
    }
}

ScEntry *sc_entries_find(const GPtrArray *entries, const char *name, const char *value)
{
    for (guint i = 0; i < entries->len; i++) {
        ScEntry *entry = entries->pdata[i];

        if (sc_text_equal(entry->name, name) &&
            (!value || sc_text_equal_lines(entry->value->str, value)))
            return entry;
    }
    return NULL;
}

GPtrArray *sc_entries_read(const ScRequest *request)
{
    g_autofree char *type = sc_headers_media_type(request->headers);
    ScLayerKind kind = sc_fields_body_kind(request);
    bool is_pairs = sc_text_equal(type, "application/x-www-form-urlencoded") &&
                    (kind == SC_LAYER_FORM || !sc_fields_source(request, SC_LAYER_BODY).length);

    if (!is_pairs && kind != SC_LAYER_PART)
        return NULL;

    g_autoptr(GArray) fields = sc_fields_split(request, is_pairs ? SC_LAYER_FORM : SC_LAYER_PART);
    GPtrArray *entries = sc_entries_new();

    for (guint i = 0; i < fields->len; i++) {
        const ScRawField *field = &g_array_index(fields, ScRawField, i);
        gssize head_length = field->value.data - field->whole.data;

        add(entries,
            (ScEntry){g_strdup(field->key), sc_field_decode(field->value, kind),
                      !is_pairs && sc_text_find(field->whole.data, head_length, "; filename=")});
    }
    return entries;
}

/* The URL Standard, 5.2. */
static void append_encoded(GString *body, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (g_ascii_isalnum(text[i]) || (text[i] && strchr("*-._", text[i])))
            g_string_append_c(body, text[i]);
        else if (text[i] == ' ')
            g_string_append_c(body, '+');
        else
            g_string_append_printf(body, "%%%02X", (guchar)text[i]);
    }
}

static void append_pair(GString *body, const ScEntry *entry)
{
    g_string_append(body, body->len ? "&" : "");
    append_encoded(body, entry->name, strlen(entry->name));
    g_string_append_c(body, '=');
    append_encoded(body, entry->value->str, entry->value->len);
}

static void append_part(GString *body, const ScEntry *entry, const char *boundary)
{
    g_string_append_printf(body, "--%s\r\nContent-Disposition: form-data", boundary);
    sc_fields_append_name(body, "name", entry->name);
    g_string_append_printf(body, "%s\r\n\r\n", entry->is_file ? FILE_HEAD : "");
    g_string_append_len(body, entry->value->str, (gssize)entry->value->len);
    g_string_append(body, "\r\n");
}

void sc_entries_write(ScRequest *request, const GPtrArray *entries)
{
    GString *body = g_string_new(NULL);

    for (guint i = 0; i < entries->len; i++)
        sc_fields_avoid_boundary(request, sc_slice_of(((ScEntry *)entries->pdata[i])->value));

    g_autofree char *boundary = sc_fields_boundary(request);

    for (guint i = 0; i < entries->len; i++) {
        if (boundary)
            append_part(body, entries->pdata[i], boundary);
        else
            append_pair(body, entries->pdata[i]);
    }
    if (boundary)
        g_string_append_printf(body, "--%s--\r\n", boundary);
    g_clear_pointer(&request->body, g_bytes_unref);
    request->body = g_string_free_to_bytes(body);
}
