#include "learn/leftovers.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"

#define TOKEN "(?=[\\w+/-]*\\d)(?=[\\w+/-]*[A-Za-z])[\\w+/-]{12}"
#define TELLING_LENGTH 3 /* a shorter example may stand in a token by chance */

static bool holds_in_any_form(const char *text, const char *word)
{
    g_autoptr(GString) decoded = sc_form_decode(text, -1);
    g_autoptr(GBytes) bytes = sc_base64_decode(decoded->str, -1);
    size_t length = 0;
    const char *data = sc_bytes_data(bytes, &length);
    g_autofree char *unpacked = g_strndup(data ? data : "", length);

    return sc_text_has_word(text, word) || sc_text_has_word(decoded->str, word) ||
           (g_utf8_validate(unpacked, -1, NULL) && sc_text_has_word(unpacked, word));
}

/* `earlier` is NULL for a value that is new. */
static bool gained_example(const char *value, const char *earlier, const ScJson *examples)
{
    for (size_t i = 0; i < sc_json_length(examples); i++) {
        const char *word = sc_json_scalar_text(sc_json_at(examples, i));

        if (!word || !*word || (strlen(word) < TELLING_LENGTH && sc_regex_occurs(TOKEN, value, -1)))
            continue;
        if (holds_in_any_form(value, word) && !(earlier && holds_in_any_form(earlier, word)))
            return true;
    }
    return false;
}

/* One stored object may hold both the filter and a token that has just been renewed. */
static void undo_members(ScJson *object, const ScJson *earlier, const ScJson *examples)
{
    for (size_t i = sc_json_length(object); i-- > 0;) {
        g_autofree char *key = g_strdup(sc_json_key_at(object, i));
        ScJson *member = sc_json_get(object, key);
        const ScJson *old = sc_json_get(earlier, key);
        g_autofree char *text = sc_json_to_text(member);
        g_autofree char *old_text = old ? sc_json_to_text(old) : NULL;

        if (!gained_example(text, old_text, examples))
            continue;
        if (sc_json_type(member) == SC_JSON_OBJECT && sc_json_type(old) == SC_JSON_OBJECT)
            undo_members(member, old, examples);
        else if (old)
            sc_json_set(object, key, old);
        else
            sc_json_remove(object, key);
    }
}

static void restore(char **value, const char *earlier, const ScJson *examples)
{
    g_autoptr(GBytes) bytes = sc_bytes_from_text(*value);
    g_autoptr(GBytes) old_bytes = sc_bytes_from_text(earlier);
    g_autoptr(ScJson) parsed = sc_json_parse_bytes(bytes, NULL);
    g_autoptr(ScJson) old = sc_json_parse_bytes(old_bytes, NULL);
    g_autoptr(ScJson) object =
        sc_json_type(parsed) == SC_JSON_OBJECT && sc_json_type(old) == SC_JSON_OBJECT
            ? sc_json_copy(parsed)
            : NULL;

    if (object)
        undo_members(object, old, examples);
    g_free(*value);
    *value = object ? sc_json_to_string(object) : g_strdup(earlier);
}

static void undo_storage(GPtrArray *secrets, const ScCredentials *before, const ScJson *examples)
{
    for (guint i = secrets->len; i-- > 0;) {
        ScSecret *item = secrets->pdata[i];
        const ScSecret *old = sc_credentials_find(before, item->kind, item->origin, item->name);

        if (!sc_secret_is_web_storage(item))
            continue;
        if (old && gained_example(item->value, old->value, examples))
            restore(&item->value, old->value, examples);
        else if (!old && (!sc_regex_occurs(TOKEN, item->value, -1) ||
                          gained_example(item->value, NULL, examples) ||
                          gained_example(item->name, NULL, examples)))
            g_ptr_array_remove_index(secrets, i);
    }
}

static void undo_cookies(ScJar *jar, const ScJar *before, const ScJson *examples)
{
    for (guint i = jar->len; i-- > 0;) {
        ScCookie *cookie = jar->pdata[i];
        const ScCookie *old = sc_jar_find_same(before, cookie);

        if (!gained_example(cookie->value, old ? old->value : NULL, examples))
            continue;
        /* A login's cookie may carry the filter too, and its earlier value may no longer work. */
        if (!old)
            g_ptr_array_remove_index(jar, i);
        else if (!cookie->http_only || !sc_regex_occurs(TOKEN, old->value, -1))
            restore(&cookie->value, old->value, examples);
    }
}

void sc_leftovers_undo(ScCredentials *credentials, const ScCredentials *before,
                       const ScJson *examples)
{
    undo_storage(credentials->secrets, before, examples);
    undo_cookies(credentials->cookies, before->cookies, examples);
}
