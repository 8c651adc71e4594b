#include "share/rebase.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "spec/site.h"
#include "template/place.h"

typedef struct {
    const char *url;
    const char *path; /* the end of `url`; "" for none */
    ScUrl *parsed;
    int depth;
} Base;

typedef struct {
    Base from, to;
} Move;

char *sc_base_url_parse(const char *text, GError **error)
{
    g_autoptr(ScUrl) url = sc_url_parse(text, error);

    if (!url)
        return NULL;
    if (url->userinfo || url->query || url->fragment || strpbrk(url->path, "{} ")) {
        sc_fail(error, SC_ERROR_INPUT, "a base is an origin and perhaps a path, and nothing more");
        sc_advise(error, "give an address such as %s", url->origin);
        return NULL;
    }

    char *base = g_strconcat(url->origin, url->path, NULL);

    while (g_str_has_suffix(base, "/"))
        base[strlen(base) - 1] = '\0';
    return base;
}

/* Replaces the text's prefix, provided that it ends at the end of a host or a path segment. Returns
 * whether it did. */
static bool swap_prefix(char **text, const char *prefix, const char *replacement)
{
    if (!*text || !g_str_has_prefix(*text, prefix) || !strchr("/?#", (*text)[strlen(prefix)]))
        return false;

    g_autofree char *earlier = *text;

    *text = g_strconcat(replacement, earlier + strlen(prefix), NULL);
    return true;
}

/* Moves an address under the base or, failing that, elsewhere on its origin. Returns true only in
 * the first case, in which its path segments shift. */
static bool move_url(const Move *move, char **url)
{
    if (swap_prefix(url, move->from.url, move->to.url))
        return true;
    swap_prefix(url, move->from.parsed->origin, move->to.parsed->origin);
    return false;
}

/* Renumbers a place in the path by the difference in the two bases' depths. */
static void move_place(const Move *move, char **at)
{
    int shift = move->to.depth - move->from.depth;
    ScLayer layer;

    if (!at[0] || !sc_place_in_path(at) || !sc_layer_parse(at[0], &layer, NULL))
        return;
    g_free(at[0]);
    at[0] = layer.kind == SC_LAYER_SPAN
                ? g_strdup_printf("path:%d-%d", (int)layer.index + shift, (int)layer.last + shift)
                : g_strdup_printf("path:%d", (int)layer.index + shift);
}

static bool move_request(ScRequest *request, GPtrArray *slots, void *user_data)
{
    const Move *move = user_data;
    bool moved = move_url(move, &request->url);

    for (guint i = 0; i < request->headers->len; i++) {
        ScHeader *header = request->headers->pdata[i];

        if (sc_text_equal(header->name, "origin"))
            swap_prefix(&header->value, move->from.parsed->origin, move->to.parsed->origin);
        else
            move_url(move, &header->value);
    }
    for (guint i = 0; i < slots->len; i++) {
        ScSlot *slot = slots->pdata[i];

        move_url(move, &slot->template);
        if (moved)
            move_place(move, slot->at);
    }
    return true;
}

static void move_match(const Move *move, ScMatch *match)
{
    if (match->host && !sc_text_equal_ascii_case(match->host, move->from.parsed->host))
        return;
    if (match->host) {
        g_free(match->host);
        match->host = g_strdup(move->to.parsed->host);
    }
    swap_prefix(&match->path, move->from.path, move->to.path);
}

static void move_operation(Move *move, ScOperation *operation)
{
    ScTrigger *trigger = operation->trigger;
    g_autoptr(GPtrArray) addresses = sc_trigger_addresses(trigger);
    bool is_on_base = sc_url_same_origin(operation->request->url, move->from.url);

    sc_operation_each_request(operation, move_request, move);
    for (guint i = 0; i < addresses->len; i++)
        move_url(move, addresses->pdata[i]);
    for (guint i = 0; i < trigger->companions->len; i++)
        move_match(move, trigger->companions->pdata[i]);
    for (guint i = 0; is_on_base && i < operation->volatiles->len; i++)
        move_place(move, ((ScVolatile *)operation->volatiles->pdata[i])->at);
    if (is_on_base)
        move_match(move, operation->match);
    if (sc_operation_inline_read(operation))
        move_operation(move, sc_operation_inline_read(operation));
}

static Base describe_base(const char *url, ScUrl *parsed)
{
    Base base = {url, url + strlen(parsed->origin), parsed};

    for (const char *at = base.path; *at; at++)
        base.depth += *at == '/';
    return base;
}

bool sc_site_rebase(ScSite *site, const char *base_url, GError **error)
{
    g_autofree char *earlier = sc_base_url_parse(site->base_url, error);
    g_autoptr(ScUrl) from = earlier ? sc_url_parse(earlier, error) : NULL;
    g_autoptr(ScUrl) to = from ? sc_url_parse(base_url, error) : NULL;

    if (!to)
        return false;

    Move move = {describe_base(earlier, from), describe_base(base_url, to)};

    for (guint i = 0; i < site->operations->len; i++)
        move_operation(&move, site->operations->pdata[i]);
    g_free(site->base_url);
    site->base_url = g_strdup(base_url);
    return true;
}
