/* Each spec struct has a schema: a table that maps its JSON keys to its members. The same table
 * serves to make, copy, free, read and write the struct, so a new key needs only a member and a
 * row. Private to this folder.
 *
 * A spec is written as format version 1 unless it uses something that a reader of version 1 would
 * get wrong. So a new key that changes what a call does needs `.since = 2` in its row, at any
 * depth: a spec in which it has other than its default value is then version 2. */
#pragma once

#include "spec/spec.h"

typedef struct ScSchema ScSchema;
typedef struct ScKey ScKey;

typedef enum {
    SC_KEY_END,
    SC_KEY_TEXT,    /* char * */
    SC_KEY_TEXTS,   /* char ** */
    SC_KEY_BOOLEAN, /* bool */
    SC_KEY_INT,     /* int */
    SC_KEY_INT64,   /* gint64 */
    SC_KEY_CHOICE,  /* an enum, spelled as in `choices` */
    SC_KEY_JSON,    /* ScJson * */
    SC_KEY_OBJECT,  /* a pointer to a struct of `schema` */
    SC_KEY_LIST,    /* a GPtrArray of such structs */
    SC_KEY_REQUEST, /* ScRequest * */
    SC_KEY_FIELDS,  /* a GPtrArray of ScField, written as one object */
    SC_KEY_GROUP,   /* an object in JSON whose `keys` are members of the same struct */
    SC_KEY_VERSION, /* the format's version; no member */
    SC_KEY_HOOKED,  /* left to the schema's hooks; no member */
} ScKeyKind;

struct ScKey {
    const char *name; /* NULL for a member that the hooks read and write */
    ScKeyKind kind;
    size_t offset;
    bool required;
    bool always;     /* written even at its default; an object is created with its owner */
    bool scalars;    /* a number or a boolean will do for text */
    gint64 fallback; /* the default of a number, a boolean or a choice */
    gint64 minimum, maximum;
    const char *const *choices; /* the spellings, by enum value; "" where a value has none */
    ScJsonType type;            /* the JSON type that is required; SC_JSON_NULL takes any */
    const ScSchema *schema;
    const ScKey *keys;
    int since;        /* the format version that a spec needs once it has this key */
    int newer_choice; /* the first of the `choices` that needs version 2; 0 if none does */
    bool (*is_newer)(const char *text); /* whether the text's syntax needs version 2 */
};

/* Where in the JSON a value is being read. The readers of the values around it form a chain on the
 * stack, from which the place is written out only when there is a fault to report. */
typedef struct ScReader {
    const struct ScReader *outer; /* NULL at the top */
    const char *key;              /* the value's key in the outer object; NULL in a list */
    size_t index;                 /* its position in the outer list */
    bool strict;                  /* an unknown key is a fault */
    GError **error;
} ScReader;

struct ScSchema {
    size_t size;
    size_t unknown_offset;
    const ScKey *keys;
    bool typed_by_hand; /* when it is read by itself, an unknown key is a fault */
    /* Runs after the keys are read: reads the hooked ones, and checks the whole. */
    bool (*finish)(const ScReader *reader, const ScJson *json, void *value);
    /* Runs before the keys are written: writes the hooked ones. */
    void (*begin)(ScJson *json, const void *value);
    /* Runs after they are written. */
    void (*end)(ScJson *json, const void *value);
    GDestroyNotify free;
};

#define SC_MEMBER(Type, value, offset) (*(Type *)((char *)(value) + (offset)))

void *sc_schema_new(const ScSchema *schema);
void *sc_schema_copy(const ScSchema *schema, const void *value);
void sc_schema_free(const ScSchema *schema, void *value);
ScJson *sc_schema_write(const ScSchema *schema, const void *value);
void *sc_schema_read(const ScSchema *schema, const ScJson *json, GError **error);

/* Returns the lowest format version that can hold the struct with these keys. */
int sc_schema_version(const ScKey *keys, const void *value);

/* These are for `is_newer`. The last is for a text that may be a path or an HTML field. */
bool sc_path_is_newer(const char *text);
bool sc_pick_is_newer(const char *text);
bool sc_filter_is_newer(const char *text);
bool sc_expression_is_newer(const char *text);

/* Each reads or writes a list of such structs. `name` stands for the list in messages, and a NULL
 * `json` gives an empty list. */
GPtrArray *sc_schema_read_list(const ScSchema *schema, const char *name, const ScJson *json,
                               GError **error);
ScJson *sc_schema_write_list(const ScSchema *schema, const GPtrArray *list);

/* Each returns the reader for one member or item of the value that `outer` reads. */
ScReader sc_reader_at_key(const ScReader *outer, const char *key);
ScReader sc_reader_at_index(const ScReader *outer, size_t index);

/* Fails with SC_ERROR_INPUT, as "place: cause". The place is the reader's, followed by `key` unless
 * that is NULL. */
bool sc_reader_fail(const ScReader *reader, const char *key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Fails unless `url`, which stands at `key`, starts as an http or https address. */
bool sc_reader_check_url(const ScReader *reader, const char *key, const char *url);

/* Requests have no schema, because they belong to another folder. */
extern const char *const sc_request_key_names[];
ScRequest *sc_request_read(const ScReader *reader, const ScJson *json);
ScJson *sc_request_write(const ScRequest *request);

extern const ScSchema sc_param_schema, sc_lookup_schema, sc_slot_schema, sc_volatile_schema,
    sc_match_schema, sc_step_schema, sc_confirm_schema, sc_trigger_schema, sc_html_recipe_schema,
    sc_embedded_recipe_schema, sc_recipe_schema, sc_paging_schema, sc_check_schema, sc_link_schema,
    sc_readback_schema, sc_operation_schema, sc_site_schema;

/* Defines prefix_schema, with the given members, and what SC_DECLARE_SPEC_TYPE declared. */
#define SC_DEFINE_SPEC_TYPE(Type, prefix, ...)                                   \
    const ScSchema prefix##_schema = {.size = sizeof(Type),                      \
                                      .unknown_offset = offsetof(Type, unknown), \
                                      .free = (GDestroyNotify)prefix##_free,     \
                                      __VA_ARGS__};                              \
    Type *prefix##_new(void)                                                     \
    {                                                                            \
        return sc_schema_new(&prefix##_schema);                                  \
    }                                                                            \
    Type *prefix##_copy(const Type *value)                                       \
    {                                                                            \
        return sc_schema_copy(&prefix##_schema, value);                          \
    }                                                                            \
    void prefix##_free(Type *value)                                              \
    {                                                                            \
        sc_schema_free(&prefix##_schema, value);                                 \
    }                                                                            \
    Type *prefix##_from_json(const ScJson *json, GError **error)                 \
    {                                                                            \
        return sc_schema_read(&prefix##_schema, json, error);                    \
    }                                                                            \
    ScJson *prefix##_to_json(const Type *value)                                  \
    {                                                                            \
        return sc_schema_write(&prefix##_schema, value);                         \
    }
