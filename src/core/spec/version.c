/* The lowest format version that can hold a spec. */
#include <string.h>

#include "base/regex.h"
#include "spec/schema.h"
#include "json/path.h"

#define QUOTED "\"(?:[^\"\\\\]|\\\\.)*\""

/* The start of a pick or a filter, up to any place outside a quoted key and before its regex. */
#define IN_PATH "^(?:[^\"~]|" QUOTED ")*?"

/* The same for an HTML field, in which either kind of quote counts. */
#define IN_FIELD "^(?:[^\"'\\\\]|\\\\.|'[^']*'|" QUOTED ")*?"
#define FIELD_START "^\\s*(?:all:)?\\s*"

bool sc_path_is_newer(const char *text)
{
    for (const char *at = strchr(text, '(') ? text : ""; *at; at++) {
        if ((at == text || strchr(".]={ ", at[-1])) && sc_path_function_length(at))
            return true;
    }
    return false;
}

/* Every call hashes its operation, so a regex is compiled only for a text that has the sign. */
static bool has_syntax(const char *text, const char *sign, const char *pattern)
{
    return strstr(text, sign) && sc_regex_occurs(pattern, text, -1);
}

bool sc_pick_is_newer(const char *text)
{
    return sc_path_is_newer(text) || has_syntax(text, "text:", "^(?:[\\w$-]+=)?text:.*\\{") ||
           has_syntax(text, "||", IN_PATH " \\|\\| ");
}

bool sc_filter_is_newer(const char *text)
{
    return sc_path_is_newer(text) || has_syntax(text, "!=", "^(?:[^\"~=]|" QUOTED ")*!=");
}

bool sc_expression_is_newer(const char *text)
{
    return sc_path_is_newer(text) || has_syntax(text, "column(", FIELD_START "column\\(") ||
           has_syntax(text, "above(", FIELD_START "above\\(") ||
           has_syntax(text, "||", IN_FIELD "\\|\\|") ||
           has_syntax(text, "::", IN_FIELD "::(?:own|without|line|link|match)\\b");
}

static bool is_set(const ScKey *key, const void *value)
{
    switch (key->kind) {
    case SC_KEY_BOOLEAN:
        return SC_MEMBER(bool, value, key->offset) != key->fallback;
    case SC_KEY_INT:
    case SC_KEY_CHOICE:
        return SC_MEMBER(int, value, key->offset) != key->fallback;
    case SC_KEY_INT64:
        return SC_MEMBER(gint64, value, key->offset) != key->fallback;
    case SC_KEY_LIST:
    case SC_KEY_FIELDS:
        return SC_MEMBER(GPtrArray *, value, key->offset)->len > 0;
    case SC_KEY_GROUP:
        for (const ScKey *inner = key->keys; inner->kind != SC_KEY_END; inner++) {
            if (is_set(inner, value))
                return true;
        }
        return false;
    case SC_KEY_VERSION:
    case SC_KEY_HOOKED:
        return false;
    default:
        return SC_MEMBER(void *, value, key->offset) != NULL;
    }
}

static int text_version(const ScKey *key, const char *text)
{
    return key->is_newer && key->is_newer(text) ? 2 : 1;
}

static int field_version(const ScKey *key, const ScField *field)
{
    return strstr(field->name, "[].") ? 2 : text_version(key, field->spec);
}

static int list_version(const ScKey *key, const GPtrArray *list)
{
    int version = 1;

    for (guint i = 0; i < list->len; i++) {
        int needed = key->kind == SC_KEY_FIELDS
                         ? field_version(key, list->pdata[i])
                         : sc_schema_version(key->schema->keys, list->pdata[i]);

        version = MAX(version, needed);
    }
    return version;
}

/* The version that the value of a key that is set needs. */
static int value_version(const ScKey *key, const void *value)
{
    switch (key->kind) {
    case SC_KEY_TEXT:
        return text_version(key, SC_MEMBER(char *, value, key->offset));
    case SC_KEY_TEXTS:
        for (char **text = SC_MEMBER(char **, value, key->offset); *text; text++) {
            if (text_version(key, *text) > 1)
                return 2;
        }
        return 1;
    case SC_KEY_CHOICE:
        return key->newer_choice && SC_MEMBER(int, value, key->offset) >= key->newer_choice ? 2 : 1;
    case SC_KEY_OBJECT:
        return sc_schema_version(key->schema->keys, SC_MEMBER(void *, value, key->offset));
    case SC_KEY_GROUP:
        return sc_schema_version(key->keys, value);
    case SC_KEY_LIST:
    case SC_KEY_FIELDS:
        return list_version(key, SC_MEMBER(GPtrArray *, value, key->offset));
    default:
        return 1;
    }
}

int sc_schema_version(const ScKey *keys, const void *value)
{
    int version = 1;

    for (const ScKey *key = keys; key->kind != SC_KEY_END; key++) {
        if (!is_set(key, value))
            continue;

        int needed = value_version(key, value);

        version = MAX(version, MAX(needed, key->since));
    }
    return version;
}
