#include "policy/redact.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "policy/names.h"
#include "policy/needles.h"
#include "policy/tokens.h"
#include "json/path.h"

/* How long a stored value must be to count as a secret. */
#define MIN_SECRET_LENGTH 6   /* under a name that suggests a secret */
#define MIN_MIXED_LENGTH 8    /* of letters and digits, under any name */
#define MIN_UNNAMED_LENGTH 16 /* of any characters, under any name */

#define MAX_JSON_IN_JSON 3

struct ScRedactor {
    ScNeedles *needles;
};

void sc_redactor_add(ScRedactor *redactor, const char *label, const char *value)
{
    sc_needles_add(redactor->needles, label, value);
}

static bool looks_like_a_setting(const char *value)
{
    bool is_path = *value == '/' && !strpbrk(value, "+=");
    bool is_date =
        g_ascii_isdigit(*value) && sc_regex_occurs("^\\d{4}-\\d\\d-\\d\\d(T|$)", value, -1);

    return is_path || is_date || strpbrk(value, " \t\r\n");
}

/* Sites also keep settings, addresses and dates in cookies and storage. Treating those as secrets
 * would blank out messages and refuse good specs. */
static bool may_be_secret(const char *name, const char *value)
{
    static const char *const placeholders[] = {"deleted", "undefined", "anonymous", NULL};
    size_t length = strlen(value);
    bool is_long = length >= MIN_UNNAMED_LENGTH;
    bool has_digit = strpbrk(value, G_CSET_DIGITS);
    bool has_letter = strpbrk(value, G_CSET_a_2_z G_CSET_A_2_Z);

    if (length < MIN_SECRET_LENGTH || sc_text_listed(value, placeholders))
        return false;
    if (strstr(value, "://"))
        return strchr(value, '?') && sc_name_suggests_secret(name);
    /* A name such as sortKey often holds a plain word. */
    if (g_pattern_match_simple("*?Key", name) && !has_digit && !is_long)
        return false;
    if (sc_name_suggests_secret(name) || sc_is_login_cookie(name, value))
        return true;
    return !looks_like_a_setting(value) &&
           (is_long || (length >= MIN_MIXED_LENGTH && has_digit && has_letter));
}

/* Adds what may be secret in the value of a cookie or a storage item that is called `name`. */
static void add_stored(ScRedactor *redactor, const char *label, const char *name, const char *value,
                       int depth);

static void add_strings(ScRedactor *redactor, const char *label, const char *name,
                        const ScJson *json, int depth)
{
    if (sc_json_string(json))
        add_stored(redactor, label, name, sc_json_string(json), depth);
    for (size_t i = 0; i < sc_json_length(json); i++) {
        const char *key = sc_json_key_at(json, i);

        add_strings(redactor, label, key ? key : name, sc_json_at(json, i), depth);
    }
}

/* Returns the JSON in the text, or NULL. Express puts "j:" before the JSON in a cookie. */
static ScJson *parse_if_json(const char *text)
{
    const char *start = g_str_has_prefix(text, "j:") ? text + strlen("j:") : text;

    return *start && strchr("{[\"", *start) ? sc_json_parse(start, -1, NULL) : NULL;
}

/* A token may be one pair of a value such as user=7&token=..., or of an address's query, and is
 * then sent without the rest. */
static void add_named_pairs(ScRedactor *redactor, const char *label, const char *text)
{
    g_auto(GStrv) pairs = strchr(text, '=') ? g_strsplit_set(text, "?#&;", -1) : NULL;

    for (char **pair = pairs; pair && *pair; pair++) {
        char *equals = strchr(*pair, '=');

        if (!equals)
            continue;
        *equals = '\0';
        if (sc_looks_random(equals + 1) && sc_name_suggests_secret(*pair))
            sc_redactor_add(redactor, label, equals + 1);
    }
}

static void add_stored(ScRedactor *redactor, const char *label, const char *name, const char *value,
                       int depth)
{
    g_autoptr(GString) decoded = sc_percent_decode(value, -1);
    /* JSON that is stored as it is may hold a %22, and would not parse once that is decoded. */
    g_autoptr(ScJson) json = parse_if_json(value);

    if (!json)
        json = parse_if_json(decoded->str);
    if (json && depth < MAX_JSON_IN_JSON) {
        add_strings(redactor, label, name, json, depth + 1);
        return;
    }
    if (may_be_secret(name, decoded->str))
        sc_redactor_add(redactor, label, value);
    add_named_pairs(redactor, label, decoded->str);
}

static void add_cookie(ScRedactor *redactor, const ScCookie *cookie)
{
    g_autofree char *label = g_strconcat("cookie:", cookie->name, NULL);

    if (!sc_text_equal(cookie->value, cookie->domain + (*cookie->domain == '.')))
        add_stored(redactor, label, cookie->name, cookie->value, 0);
}

static void add_secret(ScRedactor *redactor, const ScSecret *secret)
{
    g_autofree char *label = g_strconcat("session:", secret->name, NULL);

    if (secret->kind == SC_SECRET_BASIC) {
        g_autofree char *pair = g_strconcat(secret->name, ":", secret->value, NULL);

        sc_redactor_add(redactor, "password", pair);
        sc_redactor_add(redactor, "password", secret->value);
        return;
    }
    if (secret->kind == SC_SECRET_VALUE && strlen(secret->value) >= MIN_SECRET_LENGTH)
        sc_redactor_add(redactor, label, secret->value);
    add_stored(redactor, label, secret->name, secret->value, 0);

    /* The token of a value such as "Bearer TOKEN" also travels without its scheme. */
    const char *space = strchr(secret->value, ' ');

    if (space && !strchr(space + 1, ' '))
        add_stored(redactor, label, secret->name, space + 1, 0);
}

void sc_redactor_add_credentials(ScRedactor *redactor, const ScCredentials *credentials)
{
    for (guint i = 0; credentials && i < credentials->cookies->len; i++)
        add_cookie(redactor, credentials->cookies->pdata[i]);
    for (guint i = 0; credentials && i < credentials->secrets->len; i++)
        add_secret(redactor, credentials->secrets->pdata[i]);
}

ScRedactor *sc_redactor_new(const ScCredentials *credentials)
{
    ScRedactor *redactor = g_new(ScRedactor, 1);

    redactor->needles = sc_needles_new();
    sc_redactor_add_credentials(redactor, credentials);
    return redactor;
}

void sc_redactor_free(ScRedactor *redactor)
{
    if (redactor)
        sc_needles_free(redactor->needles);
    g_free(redactor);
}

static char *replace_secrets(const ScRedactor *redactor, const char *text, bool with_labels)
{
    if (!text || !redactor)
        return g_strdup(text);

    g_autoptr(GArray) hits = sc_needles_find(redactor->needles, text, strlen(text));
    GString *output = g_string_new(NULL);
    size_t done = 0;

    for (guint i = 0; i < hits->len; i++) {
        const ScNeedleHit *hit = &g_array_index(hits, ScNeedleHit, i);

        if (hit->start >= done) {
            g_string_append_len(output, text + done, (gssize)(hit->start - done));
            if (with_labels)
                g_string_append_printf(output, "[%s]", hit->label);
            else
                g_string_append(output, SC_REDACTED);
        }
        done = MAX(done, hit->end);
    }
    return g_string_free(g_string_append(output, text + done), FALSE);
}

char *sc_redact(const ScRedactor *redactor, const char *text)
{
    return replace_secrets(redactor, text, false);
}

char *sc_redact_to_labels(const ScRedactor *redactor, const char *text)
{
    return replace_secrets(redactor, text, true);
}

static ScJson *replace_in_json(const ScRedactor *redactor, const ScJson *json, bool to_labels)
{
    if (!sc_json_is_container(json)) {
        g_autofree char *text = replace_secrets(redactor, sc_json_scalar_text(json), to_labels);

        return sc_text_equal(text, sc_json_scalar_text(json)) ? sc_json_copy(json)
                                                              : sc_json_new_string(text);
    }

    bool is_array = sc_json_is(json, SC_JSON_ARRAY);
    ScJson *copy = is_array ? sc_json_new_array() : sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(json); i++) {
        g_autoptr(ScJson) child = replace_in_json(redactor, sc_json_at(json, i), to_labels);
        g_autofree char *key = replace_secrets(redactor, sc_json_key_at(json, i), to_labels);

        if (is_array)
            sc_json_append(copy, child);
        else
            sc_json_set(copy, key, child);
    }
    return copy;
}

ScJson *sc_redact_json(const ScRedactor *redactor, const ScJson *json)
{
    return replace_in_json(redactor, json, false);
}

ScJson *sc_redact_json_to_labels(const ScRedactor *redactor, const ScJson *json)
{
    return replace_in_json(redactor, json, true);
}

void sc_redact_error(const ScRedactor *redactor, GError **error)
{
    if (!error || !*error)
        return;

    g_autofree char *message = (*error)->message;
    g_autofree char *advice = sc_redact(redactor, sc_error_advice(*error));

    (*error)->message = sc_redact(redactor, message);
    if (advice)
        sc_advise(error, "%s", advice);
}

/* Appends one key=value of a query or a fragment, with the separator before it. */
static void append_pair(GString *output, const char *pair, size_t length)
{
    size_t key_length = MIN(strcspn(pair, "="), length);
    g_autoptr(GString) key = sc_form_decode(pair + 1, (gssize)key_length - 1);

    if (key_length + 1 < length && sc_name_suggests_secret(key->str))
        g_string_append(g_string_append_len(output, pair, (gssize)key_length), "=" SC_REDACTED);
    else
        g_string_append_len(output, pair, (gssize)length);
}

char *sc_redact_url_by_names(const char *url)
{
    if (!url)
        return NULL;

    const char *slashes = strstr(url, "://");
    const char *authority = slashes && slashes < url + strcspn(url, "?#") ? slashes + 3 : url;
    const char *user_end = g_strrstr_len(authority, (gssize)strcspn(authority, "/?#"), "@");
    const char *at = user_end ? user_end + 1 : authority;
    g_autoptr(GString) output = g_string_new_len(url, authority - url);
    size_t length = strcspn(at, "?#");

    g_string_append_len(output, at, (gssize)length);
    for (at += length; *at; at += length) {
        length = 1 + strcspn(at + 1, "&#");
        append_pair(output, at, length);
    }
    return g_string_free(g_steal_pointer(&output), FALSE);
}

char *sc_redact_url(const ScRedactor *redactor, const char *url)
{
    g_autofree char *unnamed = sc_redact_url_by_names(url);
    g_autofree char *redacted = sc_redact(redactor, unnamed);

    return redacted ? sc_redact_tokens(redacted) : NULL;
}

const char *sc_redactor_find(const ScRedactor *redactor, const char *text, gssize length)
{
    if (!redactor || !text)
        return NULL;

    g_autoptr(GArray) hits =
        sc_needles_find(redactor->needles, text, length < 0 ? strlen(text) : (size_t)length);

    for (guint i = 0; i < hits->len; i++) {
        const ScNeedleHit *hit = &g_array_index(hits, ScNeedleHit, i);

        if (hit->whole)
            return hit->label;
    }
    return NULL;
}

/* Returns the label of the first secret in the JSON, or NULL. Extends `place` to the value that
 * holds the secret, or to the object whose key does. */
static const char *find_in_json(const ScRedactor *redactor, const ScJson *json, GString *place)
{
    const char *label = sc_redactor_find(redactor, sc_json_scalar_text(json), -1);
    size_t mark = place->len;

    for (size_t i = 0; !label && i < sc_json_length(json); i++) {
        const char *key = sc_json_key_at(json, i);

        g_string_truncate(place, mark);
        if ((label = sc_redactor_find(redactor, key, -1)))
            break;
        if (key)
            sc_path_append_key(place, key);
        else
            g_string_append_printf(place, "[%zu]", i);
        label = find_in_json(redactor, sc_json_at(json, i), place);
    }
    return label;
}

bool sc_redactor_check(const ScRedactor *redactor, const ScJson *json, GError **error)
{
    g_autoptr(GString) place = g_string_new(NULL);
    g_autofree char *label = sc_redact(redactor, find_in_json(redactor, json, place));

    if (!label)
        return true;
    sc_fail(error, SC_ERROR_FORBIDDEN, "%s holds the live value of %s",
            place->len > 0 ? place->str : "the text", label);
    return sc_advise(error, "put a reference in its place, or take it out");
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
