#include "policy/tokens.h"

#include <string.h>

#include "base/regex.h"
#include "policy/names.h"
#include "policy/redact.h"

#define LETTERS G_CSET_a_2_z G_CSET_A_2_Z
#define WORD_CHARACTERS LETTERS G_CSET_DIGITS "_-"
#define MIN_TOKEN_LENGTH 16
#define MIN_DISTINCT_CHARACTERS 6
#define UUID "(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"

/* Code is full of long names, so a word among others must be this long, or mix this often. */
#define MIN_UNMIXED_LENGTH 32
#define MIN_DIGIT_CHANGES 3

/* A compact time or a serial number has a few letters among its digits. So may hex, by chance. */
static bool is_a_number(const char *word)
{
    size_t digits = 0, length = strlen(word);

    for (const char *at = word; *at; at++)
        digits += g_ascii_isdigit(*at);
    return digits == length ||
           (digits * 4 >= length * 3 && strspn(word, G_CSET_DIGITS "abcdefABCDEF") < length);
}

static bool is_generated(const char *word)
{
    bool seen[G_MAXUINT8 + 1] = {0};
    int distinct = 0;

    for (const guchar *at = (const guchar *)word; *at; seen[*at++] = true)
        distinct += !seen[*at];
    return distinct >= MIN_DISTINCT_CHARACTERS && !is_a_number(word) && sc_text_is_hash_like(word);
}

static bool stands_out_among_words(const char *word)
{
    int changes = 0;

    for (const char *at = word; *at; at++)
        changes += (g_ascii_isdigit(at[0]) && g_ascii_isalpha(at[1])) ||
                   (g_ascii_isalpha(at[0]) && g_ascii_isdigit(at[1]));
    return changes >= MIN_DIGIT_CHANGES || strlen(word) >= MIN_UNMIXED_LENGTH;
}

static bool is_token(const char *word, bool stands_alone)
{
    bool has_one_case = !strpbrk(word, G_CSET_a_2_z) || !strpbrk(word, G_CSET_A_2_Z);
    g_auto(GStrv) parts = g_strsplit_set(word, "_-", -1);

    /* Words in one case with marks between them are a slug or a name, unless one is a token. */
    if ((!has_one_case || !parts[1]) && is_generated(word) &&
        (stands_alone || stands_out_among_words(word)))
        return true;
    for (char **part = parts; parts[1] && *part; part++) {
        if (is_generated(*part) && stands_out_among_words(*part))
            return true;
    }
    return sc_regex_occurs(UUID, word, -1) && strpbrk(word, LETTERS);
}

/* Base64's own marks would cut a token into words that are too short to tell. */
static bool is_plain_base64(const char *text)
{
    size_t length = strspn(text, LETTERS G_CSET_DIGITS "+/=");

    return !text[length] && length % 4 == 0 && strpbrk(text, "+/=") &&
           strpbrk(text, G_CSET_A_2_Z) && is_generated(text) &&
           (text[length - 1] == '=' || stands_out_among_words(text));
}

/* Takes in the long words that dots join to a token, as in a JWT, back to `floor` at most. */
static ScTokenSpan widen(const char *text, ScTokenSpan span, size_t floor)
{
    while (text[span.end] == '.' &&
           strspn(text + span.end + 1, WORD_CHARACTERS) >= MIN_TOKEN_LENGTH)
        span.end += 1 + strspn(text + span.end + 1, WORD_CHARACTERS);
    while (span.start > floor && text[span.start - 1] == '.') {
        size_t start = span.start - 1;

        while (start > floor && strchr(WORD_CHARACTERS, text[start - 1]))
            start--;
        if (span.start - start <= MIN_TOKEN_LENGTH)
            break;
        span.start = start;
    }
    return span;
}

bool sc_token_next(const char *text, ScTokenSpan *span)
{
    if (span->end == 0 && is_plain_base64(text)) {
        span->end = strlen(text);
        return true;
    }
    for (const char *at = text + span->end; *at;) {
        /* The digits of a percent escape belong to no word. */
        if (at[0] == '%' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2])) {
            at += strlen("%00");
            continue;
        }

        size_t length = strspn(at, WORD_CHARACTERS);
        g_autofree char *word = length >= MIN_TOKEN_LENGTH ? g_strndup(at, length) : NULL;

        if (word && is_token(word, at == text && !at[length])) {
            size_t start = (size_t)(at - text);

            *span = widen(text, (ScTokenSpan){start, start + length}, span->end);
            return true;
        }
        at += MAX(length, 1);
    }
    return false;
}

bool sc_text_has_token(const char *text)
{
    return sc_token_next(text, &(ScTokenSpan){0});
}

bool sc_could_be_token(const char *text)
{
    bool is_address = (*text == '/' && !is_plain_base64(text)) || strstr(text, "://");

    return !is_address && !strpbrk(text, " \t\r\n<\"") && sc_text_has_token(text);
}

static char *redact_unknown(const char *text, const char *known)
{
    GString *output = g_string_new(NULL);
    size_t done = 0;

    for (ScTokenSpan span = {0}; sc_token_next(text, &span);) {
        g_autofree char *token = g_strndup(text + span.start, span.end - span.start);

        if (strstr(known, token))
            continue;
        g_string_append_len(output, text + done, (gssize)(span.start - done));
        g_string_append(output, SC_REDACTED);
        done = span.end;
    }
    return g_string_free(g_string_append(output, text + done), FALSE);
}

char *sc_redact_tokens(const char *text)
{
    return redact_unknown(text, "");
}

/* Nothing but its key tells a new record's id from a token, and the caller needs that id. */
static void add_record_ids(GString *known, const char *key, const ScJson *json)
{
    const char *text = sc_json_string(json);

    if (text && (sc_name_is_identifier(key) || sc_name_is_revision(key)) &&
        !sc_name_suggests_secret(key) && sc_text_has_token(text))
        g_string_append_printf(known, "\n%s", text);
    for (size_t i = 0; !text && !sc_name_suggests_secret(key) && i < sc_json_length(json); i++)
        add_record_ids(known, sc_json_key_at(json, i) ? sc_json_key_at(json, i) : key,
                       sc_json_at(json, i));
}

static ScJson *redact_text(const char *key, const ScJson *json, const char *known)
{
    const char *text = sc_json_string(json);
    g_autofree char *redacted = redact_unknown(text, known);
    bool has_token = strcmp(redacted, text) != 0;

    if ((has_token && sc_could_be_token(text)) ||
        (sc_field_holds_token(key, text) && !strstr(known, text)))
        return sc_json_new_string(SC_REDACTED);
    return has_token ? sc_json_new_string(redacted) : sc_json_copy(json);
}

static ScJson *redact_value(const char *key, const ScJson *json, const char *known)
{
    if (!sc_json_is_container(json))
        return sc_json_string(json) ? redact_text(key, json, known) : sc_json_copy(json);

    bool is_array = sc_json_is(json, SC_JSON_ARRAY);
    ScJson *copy = is_array ? sc_json_new_array() : sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(json); i++) {
        const char *inner_key = is_array ? key : sc_json_key_at(json, i);
        g_autoptr(ScJson) child = redact_value(inner_key, sc_json_at(json, i), known);

        if (is_array)
            sc_json_append(copy, child);
        else
            sc_json_set(copy, inner_key, child);
    }
    return copy;
}

ScJson *sc_redact_issued(const ScJson *answer, const char *known)
{
    g_autoptr(GString) harmless = g_string_new(known);

    add_record_ids(harmless, "", answer);
    return redact_value("", answer, harmless->str);
}
