/* The inside of a JSON value. Private to this folder. */
#pragma once

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "json/json.h"

#define SC_JSON_HEX_DIGITS 4 /* in a \u escape */

/* A container's child: where it is spelled inside its parent, and its value once that was asked
 * for. A container that has no spelling has every value. */
typedef struct {
    guint32 offset;
    guint32 length;
    ScJson *value;
} ScJsonChild;

struct ScJson {
    guint references;
    ScJsonType type;

    /* For a parsed value: its spelling, inside `source`. A container that is changed lets go. */
    GBytes *source;
    const char *spelling;
    guint32 spelling_length;
    bool is_compact; /* known to have no white space between its tokens */

    /* For a parsed value, these are made on first use. A built scalar's text follows this struct.
     */
    union {
        struct {
            ScJsonChild *children; /* an array's items; an object's keys and values in turn */
            guint32 child_count;
            guint32 child_room;
            GHashTable *positions; /* of a wide object's values, by key; else NULL */
        };
        struct {
            char *text; /* a string decoded; another scalar as spelled */
            size_t text_length;
        };
    };
};

ScJson *sc_json_node_new(ScJsonType type);

/* A value over text that is known to be valid JSON. */
ScJson *sc_json_node_over(GBytes *source, const char *start, const char *end, bool is_compact);

static inline bool sc_json_node_is_container(const ScJson *json)
{
    return json->type == SC_JSON_ARRAY || json->type == SC_JSON_OBJECT;
}

/* Whether the value was parsed, and nothing in it has been changed since. */
bool sc_json_node_is_as_spelled(const ScJson *json);

/* The number of a container's children, which are located now if they were not yet. */
size_t sc_json_node_count(const ScJson *container);

/* One of those children, made now if it was not yet. */
ScJson *sc_json_node_child(const ScJson *container, size_t position);

/* The same child, owned. If it is made now, the container does not keep it. */
ScJson *sc_json_node_transient_child(const ScJson *container, size_t position);

/* Makes room for more children. */
void sc_json_node_grow(ScJson *container);

static inline void sc_json_node_add_child(ScJson *container, ScJsonChild child)
{
    if (G_UNLIKELY(!container->children || container->child_count == container->child_room))
        sc_json_node_grow(container);
    container->children[container->child_count++] = child;
}

/* Adds a child at the end, taking the reference to `value`. */
void sc_json_node_add(ScJson *container, ScJson *value);

/* The position of the value of an object's last `key`, or 0 if it has none. */
size_t sc_json_node_find(const ScJson *object, const char *key);

/* Adds a member at the end, taking the reference to `value`. */
void sc_json_node_add_member(ScJson *object, const char *key, ScJson *value);

/* A scalar's text, decoded now if it was not yet. */
const char *sc_json_node_text(const ScJson *scalar, size_t *length);

/* Strings are most of any large answer, so their bytes are tested a block at a time. The function
 * returns the position in the block of the first quote, backslash or control character, or -1. */
#ifdef __SSE2__
#define SC_JSON_BLOCK_BYTES 16

static inline int sc_json_find_special(const char *block)
{
    __m128i bytes = _mm_loadu_si128((const void *)block);
    /* Flipping this bit makes a quote the next byte above the control characters. */
    __m128i flipped = _mm_xor_si128(bytes, _mm_set1_epi8('"' ^ ' '));
    __m128i low = _mm_cmpeq_epi8(_mm_min_epu8(flipped, _mm_set1_epi8(' ')), flipped);
    int found = _mm_movemask_epi8(_mm_or_si128(low, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))));

    return found ? __builtin_ctz((unsigned)found) : -1;
}
#else
#define SC_JSON_BLOCK_BYTES 8

static inline int sc_json_find_special(const char *block)
{
    const guint64 ones = G_MAXUINT64 / 0xff;
    guint64 word;

    memcpy(&word, block, sizeof word);
    word = GUINT64_FROM_LE(word);

    /* Subtracting borrows into a byte's top bit where the byte is smaller. Only the lowest such bit
     * is sure, since a borrow runs on into the next byte. */
    guint64 borrows =
        (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
    guint64 found = borrows & ~word & ones * 0x80;

    return found ? __builtin_ctzll(found) / 8 : -1;
}
#endif

/* The first quote, backslash or control character from `at` on, or `end`. */
static inline const char *sc_json_skip_plain_text(const char *at, const char *end)
{
    for (; G_LIKELY(end - at >= SC_JSON_BLOCK_BYTES); at += SC_JSON_BLOCK_BYTES) {
        int found = sc_json_find_special(at);

        if (found >= 0)
            return at + found;
    }
    while (at < end && (guchar)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* The end of the string that starts at `at`, in text that is known to be valid JSON. */
static inline const char *sc_json_skip_string(const char *at, const char *end)
{
    at = sc_json_skip_plain_text(at + 1, end);
    while (G_UNLIKELY(*at == '\\'))
        at = sc_json_skip_plain_text(at + 2, end);
    return at + 1;
}

static inline bool sc_json_is_space(char character)
{
    /* The first comparison settles it for nearly every byte. */
    return (guchar)character <= ' ' &&
           (character == ' ' || character == '\n' || character == '\t' || character == '\r');
}
