/* The life of a value, and the lazy reading of text that has been validated. */
#include "json/node.h"

#define MIN_FIRST_ROOM 4
#define MAX_FIRST_ROOM 32
#define USUAL_CHILD_BYTES 8
#define MAX_SCANNED_MEMBERS 256 /* a wider object is searched through a table */
#define UNICODE_ESCAPE_LENGTH 6

ScJson *sc_json_node_new(ScJsonType type)
{
    ScJson *json = g_new(ScJson, 1);

    *json = (ScJson){.references = 1, .type = type};
    return json;
}

ScJson *sc_json_ref(const ScJson *json)
{
    ScJson *shared = (ScJson *)json;

    if (shared)
        shared->references++;
    return shared;
}

static void free_children(ScJson *container)
{
    g_clear_pointer(&container->positions, g_hash_table_unref);
    for (size_t i = 0; i < container->child_count; i++) {
        if (container->children[i].value)
            sc_json_unref(container->children[i].value);
    }
    g_free(container->children);
}

void sc_json_unref(ScJson *json)
{
    if (!json || --json->references > 0)
        return;
    if (sc_json_node_is_container(json))
        free_children(json);
    else if (json->spelling)
        g_free(json->text);
    if (json->source)
        g_bytes_unref(json->source);
    g_free(json);
}

static ScJsonType type_starting_with(char character)
{
    switch (character) {
    case '{':
        return SC_JSON_OBJECT;
    case '[':
        return SC_JSON_ARRAY;
    case '"':
        return SC_JSON_STRING;
    case 't':
    case 'f':
        return SC_JSON_BOOLEAN;
    case 'n':
        return SC_JSON_NULL;
    default:
        return SC_JSON_NUMBER;
    }
}

ScJson *sc_json_node_over(GBytes *source, const char *start, const char *end, bool is_compact)
{
    ScJson *json = sc_json_node_new(type_starting_with(*start));

    json->source = g_bytes_ref(source);
    json->spelling = start;
    json->spelling_length = (guint32)(end - start);
    json->is_compact = is_compact;
    return json;
}

static const char *skip_container(const char *at, const char *end)
{
    size_t depth = 0;

    do {
        if (*at == '"') {
            at = sc_json_skip_string(at, end);
            continue;
        }
        if (*at == '{' || *at == '[')
            depth++;
        else if (*at == '}' || *at == ']')
            depth--;
        at++;
    } while (depth > 0);
    return at;
}

/* Outside the strings of valid text, whatever is not above a space is white space. */
static inline bool is_separator(char character)
{
    return character == ',' || character == ':' || (guchar)character <= ' ';
}

static const char *skip_bare_value(const char *at, const char *end)
{
    while (at < end && !is_separator(*at))
        at++;
    return at;
}

void sc_json_node_grow(ScJson *container)
{
    /* A parsed container's length hints at its count, so most need just one allocation. */
    size_t hint = container->spelling_length / USUAL_CHILD_BYTES;

    container->child_room =
        MAX(CLAMP(hint, MIN_FIRST_ROOM, MAX_FIRST_ROOM), 2 * container->child_room);
    container->children = g_renew(ScJsonChild, container->children, container->child_room);
}

void sc_json_node_add(ScJson *container, ScJson *value)
{
    sc_json_node_add_child(container, (ScJsonChild){.value = value});
}

static void locate_children(ScJson *container)
{
    const char *spelling = container->spelling, *end = spelling + container->spelling_length - 1;

    /* A separator or the closing bracket comes after each child, and is stepped over with it. */
    for (const char *at = spelling + 1; at < end; at++) {
        const char *start = at;

        if (G_LIKELY(*at == '"'))
            at = sc_json_skip_string(at, end);
        else if (*at == '{' || *at == '[')
            at = skip_container(at, end);
        else if (!is_separator(*at))
            at = skip_bare_value(at, end);
        else
            continue;
        sc_json_node_add_child(container,
                               (ScJsonChild){(guint32)(start - spelling), (guint32)(at - start)});
    }
}

size_t sc_json_node_count(const ScJson *container)
{
    if (!container->children && container->spelling)
        locate_children((ScJson *)container);
    return container->child_count;
}

ScJson *sc_json_node_transient_child(const ScJson *container, size_t position)
{
    const ScJsonChild *child = &container->children[position];

    if (child->value)
        return sc_json_ref(child->value);

    const char *start = container->spelling + child->offset;

    return sc_json_node_over(container->source, start, start + child->length,
                             container->is_compact);
}

ScJson *sc_json_node_child(const ScJson *container, size_t position)
{
    ScJsonChild *child = &container->children[position];

    if (!child->value)
        child->value = sc_json_node_transient_child(container, position);
    return child->value;
}

bool sc_json_node_is_as_spelled(const ScJson *json)
{
    if (!json->spelling || !sc_json_node_is_container(json))
        return json->spelling;
    for (size_t i = 0; i < json->child_count; i++) {
        if (json->children[i].value && !sc_json_node_is_as_spelled(json->children[i].value))
            return false;
    }
    return true;
}

static gunichar read_hex(const char *at)
{
    gunichar value = 0;

    for (int i = 0; i < SC_JSON_HEX_DIGITS; i++)
        value = value * 16 + (gunichar)g_ascii_xdigit_value(at[i]);
    return value;
}

/* Reads \uXXXX, with its partner if it is half of a UTF-16 pair, and moves the cursor on. */
static gunichar read_unicode_escape(const char **cursor)
{
    gunichar first = read_hex(*cursor + 2);

    *cursor += UNICODE_ESCAPE_LENGTH;
    if (first < 0xd800 || first > 0xdfff)
        return first;

    gunichar second = (*cursor)[0] == '\\' && (*cursor)[1] == 'u' ? read_hex(*cursor + 2) : 0;

    if (first > 0xdbff || second < 0xdc00 || second > 0xdfff)
        return 0xfffd;
    *cursor += UNICODE_ESCAPE_LENGTH;
    return 0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00);
}

static char unescape(char letter)
{
    static const char letters[] = "bfnrt";
    static const char meanings[] = "\b\f\n\r\t";
    const char *found = strchr(letters, letter);

    return found ? meanings[found - letters] : letter;
}

/* No escape is shorter than what it stands for, so the spelling's length is room enough. */
static void decode_string(ScJson *json)
{
    const char *at = json->spelling + 1;
    const char *end = json->spelling + json->spelling_length - 1;
    char *output = json->text = g_malloc(json->spelling_length);

    while (at < end) {
        const char *backslash = memchr(at, '\\', (size_t)(end - at));
        size_t plain = (size_t)((backslash ? backslash : end) - at);

        memcpy(output, at, plain);
        output += plain;
        at += plain;
        if (backslash && at[1] == 'u') {
            output += g_unichar_to_utf8(read_unicode_escape(&at), output);
        } else if (backslash) {
            *output++ = unescape(at[1]);
            at += 2;
        }
    }
    *output = '\0';
    json->text_length = (size_t)(output - json->text);
}

const char *sc_json_node_text(const ScJson *scalar, size_t *length)
{
    ScJson *json = (ScJson *)scalar;

    if (!json->text && json->type == SC_JSON_STRING) {
        decode_string(json);
    } else if (!json->text) {
        json->text = g_strndup(json->spelling, json->spelling_length);
        json->text_length = json->spelling_length;
    }
    if (length)
        *length = json->text_length;
    return json->text;
}

static bool is_made_key(const ScJson *name, const char *key)
{
    const char *text = name->text ? name->text : sc_json_node_text(name, NULL);

    return *text == *key && strcmp(text, key) == 0 && strlen(text) == name->text_length;
}

static inline bool is_key(const ScJson *object, const ScJsonChild *child, const char *key)
{
    if (child->value)
        return is_made_key(child->value, key);

    /* Most keys have no escapes, and can be compared where they are spelled. */
    const char *spelled = object->spelling + child->offset + 1, *rest = key;

    while (*spelled == *rest && *spelled != '\\' && *spelled != '"') {
        spelled++;
        rest++;
    }
    if (G_LIKELY(*spelled != '\\'))
        return !*rest && *spelled == '"';
    return is_made_key(sc_json_node_child(object, (size_t)(child - object->children)), key);
}

bool sc_json_has_key_at(const ScJson *object, size_t index, const char *key)
{
    return sc_json_is(object, SC_JSON_OBJECT) && index < sc_json_length(object) &&
           is_key(object, &object->children[2 * index], key);
}

static void note_position(ScJson *object, size_t key_position)
{
    size_t length;
    const char *key = sc_json_node_text(sc_json_node_child(object, key_position), &length);

    /* One that holds a NUL cannot be asked for. */
    if (strlen(key) == length)
        g_hash_table_insert(object->positions, (char *)key, GSIZE_TO_POINTER(key_position + 1));
}

static size_t find_in_wide(ScJson *object, const char *key)
{
    if (!object->positions) {
        object->positions = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t position = 0; position < object->child_count; position += 2)
            note_position(object, position);
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(object->positions, key));
}

void sc_json_node_add_member(ScJson *object, const char *key, ScJson *value)
{
    ScJson *name = sc_json_new_string(key);

    sc_json_node_add(object, name);
    sc_json_node_add(object, value);
    if (object->positions)
        g_hash_table_insert(object->positions, name->text,
                            GSIZE_TO_POINTER(object->child_count - 1));
}

size_t sc_json_node_find(const ScJson *object, const char *key)
{
    size_t count = sc_json_node_count(object);

    if (count / 2 > MAX_SCANNED_MEMBERS)
        return find_in_wide((ScJson *)object, key);
    for (size_t end = count; end > 0; end -= 2) {
        if (is_key(object, &object->children[end - 2], key))
            return end - 1;
    }
    return 0;
}
