/* Making, copying and freeing a struct by its schema. */
#include "spec/schema.h"

static void field_free(void *pointer)
{
    ScField *field = pointer;

    g_free(field->name);
    g_free(field->spec);
    g_free(field);
}

static void *field_copy(const void *pointer, G_GNUC_UNUSED void *unused)
{
    const ScField *field = pointer;
    ScField *copy = g_new(ScField, 1);

    copy->name = g_strdup(field->name);
    copy->spec = g_strdup(field->spec);
    return copy;
}

static void *item_copy(const void *item, void *schema)
{
    return sc_schema_copy(schema, item);
}

/* Calls `visit` for each key that has a member, those of groups too. */
static void each_member(const ScKey *keys, void *value, void (*visit)(const ScKey *, void *))
{
    for (const ScKey *key = keys; key->kind != SC_KEY_END; key++) {
        if (key->kind == SC_KEY_GROUP)
            each_member(key->keys, value, visit);
        else
            visit(key, (char *)value + key->offset);
    }
}

static void init_member(const ScKey *key, void *member)
{
    switch (key->kind) {
    case SC_KEY_BOOLEAN:
        *(bool *)member = key->fallback;
        break;
    case SC_KEY_INT:
    case SC_KEY_CHOICE:
        *(int *)member = (int)key->fallback;
        break;
    case SC_KEY_INT64:
        *(gint64 *)member = key->fallback;
        break;
    case SC_KEY_OBJECT:
        *(void **)member = key->always ? sc_schema_new(key->schema) : NULL;
        break;
    case SC_KEY_LIST:
        *(GPtrArray **)member = g_ptr_array_new_with_free_func(key->schema->free);
        break;
    case SC_KEY_FIELDS:
        *(GPtrArray **)member = g_ptr_array_new_with_free_func(field_free);
        break;
    default:
        break;
    }
}

/* Replaces a pointer that is shared with the original by a copy of what it points to. */
static void unshare_member(const ScKey *key, void *member)
{
    void **pointer = member;

    switch (key->kind) {
    case SC_KEY_TEXT:
        *pointer = g_strdup(*pointer);
        break;
    case SC_KEY_TEXTS:
        *pointer = g_strdupv(*pointer);
        break;
    case SC_KEY_JSON:
        *pointer = sc_json_copy(*pointer);
        break;
    case SC_KEY_OBJECT:
        *pointer = sc_schema_copy(key->schema, *pointer);
        break;
    case SC_KEY_LIST:
        *pointer = g_ptr_array_copy(*pointer, item_copy, (void *)key->schema);
        break;
    case SC_KEY_FIELDS:
        *pointer = g_ptr_array_copy(*pointer, field_copy, NULL);
        break;
    case SC_KEY_REQUEST:
        *pointer = *pointer ? sc_request_copy(*pointer) : NULL;
        break;
    default:
        break;
    }
}

static void clear_member(const ScKey *key, void *member)
{
    void **pointer = member;

    switch (key->kind) {
    case SC_KEY_TEXT:
        g_free(*pointer);
        break;
    case SC_KEY_TEXTS:
        g_strfreev(*pointer);
        break;
    case SC_KEY_JSON:
        g_clear_pointer(pointer, sc_json_unref);
        break;
    case SC_KEY_OBJECT:
        sc_schema_free(key->schema, *pointer);
        break;
    case SC_KEY_LIST:
    case SC_KEY_FIELDS:
        g_clear_pointer(pointer, g_ptr_array_unref);
        break;
    case SC_KEY_REQUEST:
        sc_request_free(*pointer);
        break;
    default:
        break;
    }
}

void *sc_schema_new(const ScSchema *schema)
{
    void *value = g_malloc0(schema->size);

    each_member(schema->keys, value, init_member);
    return value;
}

void *sc_schema_copy(const ScSchema *schema, const void *value)
{
    if (!value)
        return NULL;

    void *copy = g_memdup2(value, schema->size);
    ScJson **unknown = &SC_MEMBER(ScJson *, copy, schema->unknown_offset);

    each_member(schema->keys, copy, unshare_member);
    *unknown = sc_json_copy(*unknown);
    return copy;
}

void sc_schema_free(const ScSchema *schema, void *value)
{
    if (!value)
        return;
    each_member(schema->keys, value, clear_member);
    g_clear_pointer(&SC_MEMBER(ScJson *, value, schema->unknown_offset), sc_json_unref);
    g_free(value);
}
