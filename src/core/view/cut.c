#include "view/cut.h"

#include <string.h>

#include "base/text.h"
#include "extract/pick.h"
#include "view/table.h"

#define PREVIEW_CHARACTERS_PER_ITEM 16

static ScPick *compile_fields(const char *const *fields, GError **error)
{
    for (const char *const *field = fields; *field; field++) {
        if (sc_pick_entry_regex(*field)) {
            sc_fail(error, SC_ERROR_INPUT, "field \"%s\": a view takes no ~regex", *field);
            sc_advise(error, "write each field as path or name=path");
            return NULL;
        }
    }
    return sc_pick_new(fields, error);
}

bool sc_view_validate_fields(const char *const *fields, GError **error)
{
    g_autoptr(ScPick) pick = fields ? compile_fields(fields, error) : NULL;

    return !fields || pick;
}

ScJson *sc_view_project(const ScJson *data, const char *const *fields, GError **error)
{
    if (!fields || !*fields)
        return sc_json_ref(data);

    g_autoptr(ScPick) pick = compile_fields(fields, error);

    return pick ? sc_pick_apply(pick, data, SC_PICK_KEEP_EMPTY, error) : NULL;
}

void sc_cut_free(ScCut *cut)
{
    if (!cut)
        return;
    sc_json_unref(cut->data);
    g_free(cut->truncated);
    g_free(cut);
}

static size_t count_characters(const ScJson *value)
{
    g_autofree char *text = sc_json_to_string(value);

    return g_utf8_strlen(text, -1);
}

/* A copy in which strings have at most `room` characters, and containers are cut in proportion. */
static ScJson *shorten(const ScJson *value, size_t room)
{
    size_t length;
    const char *string = sc_json_string_with_length(value, &length);

    if (string) {
        g_autofree char *text = sc_text_shorten(string, length, room);

        return sc_json_new_string(text);
    }
    if (!sc_json_is_container(value))
        return sc_json_ref(value);

    bool is_list = sc_json_is(value, SC_JSON_ARRAY);
    ScJson *preview = is_list ? sc_json_new_array() : sc_json_new_object();
    size_t count = MIN(sc_json_length(value), is_list ? room / PREVIEW_CHARACTERS_PER_ITEM : room);

    for (size_t i = 0; i < count; i++) {
        g_autoptr(ScJson) child = shorten(sc_json_at(value, i), room);

        if (is_list)
            sc_json_append(preview, child);
        else
            sc_json_set(preview, sc_json_key_at(value, i), child);
    }
    return preview;
}

static ScJson *make_preview(const ScJson *value, size_t max_characters)
{
    for (size_t room = max_characters; room > 0; room = room * 2 / 3) {
        g_autoptr(ScJson) preview = shorten(value, room);

        if (count_characters(preview) <= max_characters)
            return g_steal_pointer(&preview);
    }
    return sc_json_new_null();
}

static bool refuse_offset(size_t offset, size_t end, const char *unit, GError **error)
{
    sc_fail(error, SC_ERROR_INPUT, "offset %zu is past the end: there are %zu %s", offset, end,
            unit);
    return sc_advise(error, "start again from offset 0");
}

static ScCut *cut_record(const ScJson *data, size_t max_characters)
{
    ScCut *cut = g_new0(ScCut, 1);
    size_t characters = count_characters(data);

    cut->as_fragments = characters > max_characters;
    cut->data = cut->as_fragments ? make_preview(data, max_characters) : sc_json_ref(data);
    if (cut->as_fragments)
        cut->truncated = g_strdup_printf("shortened from %zu characters to fit the cap of %zu",
                                         characters, max_characters);
    return cut;
}

static ScCut *cut_list(const ScJson *list, size_t offset, size_t max_characters)
{
    ScCut *cut = g_new0(ScCut, 1);
    size_t count = sc_json_length(list), used = 1, end = offset;

    cut->data = sc_json_new_array();
    while (end < count && (used += count_characters(sc_json_at(list, end)) + 1) <= max_characters)
        sc_json_append(cut->data, sc_json_at(list, end++));
    if (end == count)
        return cut;
    if (end > offset) {
        cut->next_offset = end;
        cut->truncated = g_strdup_printf("showing items %zu to %zu of %zu (cap: %zu characters)",
                                         offset + 1, end, count, max_characters);
        return cut;
    }

    g_autoptr(ScJson) preview = make_preview(sc_json_at(list, end), max_characters - strlen("[]"));

    sc_json_append(cut->data, preview);
    cut->as_fragments = true;
    cut->truncated =
        g_strdup_printf("showing only item %zu of %zu, shortened (cap: %zu characters)", offset + 1,
                        count, max_characters);
    return cut;
}

ScCut *sc_view_cut(const ScJson *data, size_t offset, size_t max_characters, GError **error)
{
    bool is_list = sc_json_is(data, SC_JSON_ARRAY);

    if (offset > (is_list ? sc_json_length(data) : 0)) {
        refuse_offset(offset, is_list ? sc_json_length(data) : 1, "items", error);
        return NULL;
    }
    return is_list ? cut_list(data, offset, max_characters) : cut_record(data, max_characters);
}

ScCut *sc_view_fragment(const ScJson *data, size_t offset, size_t max_characters, GError **error)
{
    g_autofree char *text = sc_json_to_string(data);
    size_t total = g_utf8_strlen(text, -1), used = strlen("\"\""), end_offset = offset;

    if (offset > total) {
        refuse_offset(offset, total, "characters", error);
        return NULL;
    }

    const char *start = g_utf8_offset_to_pointer(text, offset), *end = start;
    ScCut *cut = g_new0(ScCut, 1);

    /* JSON text has no control characters, so only these two grow when it is quoted again. */
    for (; *end && (used += *end == '"' || *end == '\\' ? 2 : 1) <= max_characters; end_offset++)
        end = g_utf8_next_char(end);
    cut->data = sc_json_new_string_with_length(start, end - start);
    if (*end) {
        cut->as_fragments = true;
        cut->next_offset = end_offset;
        cut->truncated =
            g_strdup_printf("showing characters %zu to %zu of %zu", offset + 1, end_offset, total);
    }
    return cut;
}

ScJson *sc_view_compact(const ScJson *data)
{
    g_autoptr(ScJson) columns = sc_json_new_object();
    size_t count = sc_json_is(data, SC_JSON_ARRAY) ? sc_json_length(data) : 0;
    size_t characters = count_characters(data);

    for (size_t i = 0; i < count; i++) {
        if (!sc_json_is(sc_json_at(data, i), SC_JSON_OBJECT))
            return sc_json_ref(data);
    }
    sc_columns_add(columns, data);
    if (count == 0 || count * sc_json_length(columns) > characters)
        return sc_json_ref(data);

    g_autoptr(ScJson) table = sc_json_new_object();
    ScJson *names = sc_json_set_array(table, "columns");
    ScJson *rows = sc_json_set_array(table, "rows");

    for (size_t i = 0; i < sc_json_length(columns); i++)
        sc_json_append_string(names, sc_json_key_at(columns, i));
    for (size_t i = 0; i < count; i++) {
        ScJson *row = sc_json_append_array(rows);

        for (size_t j = 0; j < sc_json_length(columns); j++) {
            const ScJson *cell = sc_json_get(sc_json_at(data, i), sc_json_key_at(columns, j));

            sc_json_append(row, cell ? cell : sc_json_at(columns, j));
        }
    }
    return sc_json_ref(count_characters(table) < characters ? table : data);
}
