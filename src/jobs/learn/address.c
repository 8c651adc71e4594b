#include "learn/address.h"

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "template/trigger.h"

#define PART_SEPARATORS "/?&#"
#define MEANINGLESS_WORD "(?i)^(index|default|api|v\\d+|web|app|[a-z]|[a-z]{2}-[a-z]{2})$"
#define MAX_NAME_LENGTH 40

ScTrigger *sc_trigger_for_address(const char *url)
{
    ScTrigger *trigger = sc_trigger_new();
    g_autofree char *opened = sc_text_replace(url, "{", "%7B");

    trigger->url = sc_text_replace(opened, "}", "%7D");
    return trigger;
}

/* How well a place in an address fits an input's value, from the surest to the least sure. */
typedef enum {
    FIT_NAMED, /* the whole value of a key that is the input's name, or its start: q for query */
    FIT_WHOLE, /* a whole segment or value, or a run of whole segments */
    FIT_WORD,  /* a part of one, with no letter or digit beside it */
    FIT_NONE,
} Fit;

/* Returns whether the value at `at` follows a key, or a segment, that the input's name starts
 * with. */
static bool follows_key(const char *path, const char *at, const char *name)
{
    const char *key = at - 1;

    while (key > path && !strchr(PART_SEPARATORS, key[-1]))
        key--;
    return key < at - 1 && g_ascii_strncasecmp(key, name, at - 1 - key) == 0;
}

static Fit judge_fit(const char *path, const char *at, size_t length, const char *name)
{
    bool ends = !at[length] || strchr(PART_SEPARATORS, at[length]);
    bool in_escape = at[-1] == '%' || (at - path > 1 && at[-2] == '%');
    bool after_escape = at - path > 2 && at[-3] == '%';

    if (!length || in_escape || at[-1] == '{' || at[length] == '=')
        return FIT_NONE;
    if (ends && (at[-1] == '=' || at[-1] == '/'))
        return follows_key(path, at, name) ? FIT_NAMED : FIT_WHOLE;
    if ((g_ascii_isalnum(at[-1]) && !after_escape) || g_ascii_isalnum(at[length]))
        return FIT_NONE;
    return FIT_WORD;
}

typedef struct {
    Fit fit;
    guint rivals; /* other places that fit as well */
    size_t start, length;
} Place;

static Place find_value(const char *url, const char *name, const char *value)
{
    const char *authority = strstr(url, "//") + strlen("//");
    const char *path = authority + strcspn(authority, "/?#");
    const char *query = path + strcspn(path, "?");
    Place best = {.fit = FIT_NONE};

    for (const char *at = path + (*path != '\0'); *at; at++) {
        size_t length = sc_percent_spelled_length(at, value, at > query);
        Fit fit = judge_fit(path, at, length, name);

        if (fit < best.fit)
            best = (Place){fit, 0, at - url, length};
        else if (fit == best.fit && fit != FIT_NONE)
            best.rivals++;
    }
    return best;
}

static bool make_hole(GString *url, const char *name, const char *value, GError **error)
{
    g_autofree char *hole = g_strdup_printf("{%s}", name);
    g_autofree char *doubled = g_strdup_printf("{{%s}}", name);

    g_string_replace(url, doubled, hole, 0);
    if (strstr(url->str, hole))
        return true;

    Place place = find_value(url->str, name, value);

    if (place.fit == FIT_NONE || place.rivals) {
        sc_fail(error, SC_ERROR_INPUT, "the %s \"%s\" is %s the address", name, value,
                place.rivals ? "in several places of" : "not in");
        return sc_advise(error, "write %s into --url where the value belongs", hole);
    }
    g_string_erase(url, (gssize)place.start, (gssize)place.length);
    g_string_insert(url, (gssize)place.start, hole);
    return true;
}

char *sc_address_template(const char *url, const ScJson *inputs, GError **error)
{
    g_autoptr(ScUrl) address = sc_url_parse(url, error);
    g_autoptr(GString) template = g_string_new(url);

    if (!address)
        return NULL;

    for (size_t i = 0; i < sc_json_length(inputs); i++) {
        g_autofree char *value = sc_json_to_text(sc_json_at(inputs, i));

        if (!make_hole(template, sc_json_key_at(inputs, i), value, error))
            return NULL;
    }
    return g_string_free(g_steal_pointer(&template), FALSE);
}

void sc_trigger_add_holes(ScTrigger *trigger, const ScJson *examples)
{
    g_auto(GStrv) holes = sc_trigger_hole_names(trigger);
    GString *url = g_string_new(trigger->url);

    for (size_t i = 0; i < sc_json_length(examples); i++) {
        const char *name = sc_json_key_at(examples, i);
        g_autofree char *value = sc_json_to_text(sc_json_at(examples, i));

        if (!g_strv_contains((const char *const *)holes, name) &&
            find_value(url->str, name, value).fit <= FIT_WHOLE)
            make_hole(url, name, value, NULL);
    }
    g_free(trigger->url);
    trigger->url = g_string_free(url, FALSE);
}

char *sc_address_site_name(const char *template)
{
    g_autoptr(ScUrl) url = sc_url_parse(template, NULL);

    if (!url)
        return NULL;

    const char *host = url->host + (g_str_has_prefix(url->host, "www.") ? strlen("www.") : 0);
    g_autofree char *domain = sc_host_registrable_domain(host);
    bool has_port =
        !g_str_has_suffix(url->origin, url->host) && !g_str_has_suffix(url->origin, "]");
    size_t suffix = strlen(domain + strcspn(domain, "."));
    GString *name = g_string_new(sc_host_is_loopback(host) ? "localhost" : host);

    if (!sc_host_is_loopback(host) && !g_hostname_is_ip_address(host))
        g_string_truncate(name, name->len - suffix);
    /* An IPv6 address may start with a colon, and a name may not start with a dash. */
    g_string_erase(name, 0, (gssize)strspn(name->str, ":"));
    if (has_port)
        g_string_append_printf(name, "-%d", url->port);
    return g_strdelimit(g_string_free(name, FALSE), ":", '-');
}

/* Returns a path segment as an operation's name, or NULL if it would make a poor one. */
static char *word_of(const char *segment)
{
    g_autofree char *word = g_ascii_strdown(segment, (gssize)strcspn(segment, "."));

    if (strlen(word) > MAX_NAME_LENGTH || !sc_regex_occurs("^[a-z][a-z0-9_-]*$", word, -1) ||
        sc_regex_occurs(MEANINGLESS_WORD, word, -1))
        return NULL;
    return g_steal_pointer(&word);
}

char *sc_address_operation_name(const char *template)
{
    g_autoptr(ScUrl) url = sc_url_parse(template, NULL);
    g_auto(GStrv) segments = g_strsplit(url ? url->path : "", "/", -1);
    bool hole_follows = false;

    for (guint i = g_strv_length(segments); i-- > 0;) {
        char *word = word_of(segments[i]);

        if (word && hole_follows && sc_regex_occurs("[^siu]s$", word, -1) &&
            !g_str_has_suffix(word, "ies"))
            word[strlen(word) - 1] = '\0';
        if (word)
            return word;
        hole_follows = hole_follows || strchr(segments[i], '{');
    }
    return g_strdup(strchr(template, '{') ? "search" : "list");
}
