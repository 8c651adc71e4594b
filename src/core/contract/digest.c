#include "contract/digest.h"

#include <string.h>

#include "base/text.h"
#include "json/rows.h"

#define FNV_OFFSET 14695981039346656037ULL
#define FNV_PRIME 1099511628211ULL
#define LETTERS 26
#define STRIDE (SC_DIGEST_LETTERS + 1)
#define MAX_GIST_BYTES 65536
#define MAX_ROWS_DIGESTED 40

/* It is written in letters, so that nobody takes it for a number or a token. */
ScDigest sc_digest(const char *text, gssize length)
{
    size_t size = length >= 0 ? (size_t)length : text ? strlen(text) : 0;
    guint64 hash = FNV_OFFSET;
    ScDigest digest = {0};

    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (guchar)text[i]) * FNV_PRIME;
    for (size_t i = 0; i < SC_DIGEST_LETTERS; i++, hash /= LETTERS)
        digest.text[i] = (char)('a' + hash % LETTERS);
    return digest;
}

ScDigest sc_digest_json(const ScJson *json)
{
    g_autofree char *text = sc_json_scalar_text(json) ? NULL : sc_json_to_canonical(json);

    return sc_digest(text ? text : sc_json_scalar_text(json), -1);
}

static bool is_within_word(const char *text, const char *start, const char *end)
{
    return (start > text && g_ascii_isalnum(start[-1]) && g_ascii_isalnum(*start)) ||
           (g_ascii_isalnum(*end) && g_ascii_isalnum(end[-1]));
}

static char *without_value(const char *text, const char *value)
{
    GString *rest = g_string_new(NULL);
    const char *at = text;

    for (const char *found; *value && (found = strstr(at, value)); at = found + strlen(value)) {
        bool stays = is_within_word(text, found, found + strlen(value));

        g_string_append_len(rest, at, found - at + (stays ? (gssize)strlen(value) : 0));
    }
    return g_string_free(g_string_append(rest, at), FALSE);
}

static char *without_arguments(const char *text, gssize length, const ScJson *arguments)
{
    g_autofree char *valid = g_utf8_make_valid(text, length);
    char *rest = sc_text_fold(valid);

    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const char *value = sc_json_scalar_text(sc_json_at(arguments, i));
        g_autofree char *folded = sc_text_fold(value ? value : "");
        g_autofree char *earlier = rest;

        rest = without_value(earlier, folded);
    }
    return rest;
}

char *sc_wording(const char *text, gssize length, const ScJson *arguments)
{
    g_autofree char *rest = without_arguments(text, length, arguments);
    char *end = rest;

    for (const char *at = rest; *at; at++) {
        if (!g_ascii_isdigit(*at))
            *end++ = *at;
        else if (!g_ascii_isdigit(at[1]))
            *end++ = '0';
    }
    return sc_text_collapse(rest, end - rest);
}

ScDigest sc_digest_gist(ScAnswer *answer, const ScJson *arguments)
{
    g_autofree char *text = sc_answer_excerpt(answer, MAX_GIST_BYTES);
    g_autofree char *wording = sc_wording(text, -1, arguments);

    return sc_digest(wording, -1);
}

ScDigest sc_digest_rows(const ScJson *rows, const ScJson *arguments)
{
    g_autoptr(ScJson) head = sc_rows_head(rows, MAX_ROWS_DIGESTED);
    g_autofree char *text = sc_json_to_canonical(head);
    g_autofree char *rest = without_arguments(text, -1, arguments);

    return sc_digest(rest, -1);
}

bool sc_digests_have(const char *set, ScDigest digest)
{
    return set && strstr(set, digest.text);
}

void sc_digests_add(GString *set, ScDigest digest)
{
    if (!sc_digests_have(set->str, digest))
        g_string_append_printf(set, "%s%s", set->len ? " " : "", digest.text);
}

size_t sc_digests_count(const char *set)
{
    return set ? (strlen(set) + 1) / STRIDE : 0;
}

ScDigest sc_digests_at(const char *set, size_t index)
{
    ScDigest digest = {0};

    memcpy(digest.text, set + index * STRIDE, SC_DIGEST_LETTERS);
    return digest;
}

char *sc_digests_union(const char *one, const char *other)
{
    GString *set = g_string_new(one);

    for (size_t i = 0, count = sc_digests_count(other); i < count; i++)
        sc_digests_add(set, sc_digests_at(other, i));
    return g_string_free(set, FALSE);
}
