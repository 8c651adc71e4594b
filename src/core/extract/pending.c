#include "extract/pending.h"

#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/url.h"
#include "extract/extract.h"
#include "extract/where.h"
#include "html/document.h"
#include "html/selector.h"

/* A page that refreshes later than this keeps itself up to date, and is not making anyone wait. */
#define MAX_REFRESH_SECONDS 60

/* Reads a value such as "1; url='/next'" (HTML, "shared declarative refresh steps"). */
static char *read_refresh(const char *at, const char *page, const char *base, gint64 *delay_ms)
{
    at += strspn(at, SC_HTML_SPACES);

    size_t number = strspn(at, "0123456789.");
    guint64 seconds = g_ascii_strtoull(at, NULL, 10);

    if (!number || seconds > MAX_REFRESH_SECONDS || !strchr(SC_HTML_SPACES ";,", at[number]))
        return NULL;
    *delay_ms = (gint64)seconds * SC_SECOND_MS;
    at += number + strspn(at + number, SC_HTML_SPACES ";,");
    if (g_ascii_strncasecmp(at, "url", strlen("url")) == 0) {
        const char *sign = at + strlen("url") + strspn(at + strlen("url"), SC_HTML_SPACES);

        at = *sign == '=' ? sign + 1 + strspn(sign + 1, SC_HTML_SPACES) : at;
    }

    const char quote[] = {*at == '"' || *at == '\'' ? *at++ : '\0', '\0'};
    g_autofree char *address = g_strndup(at, strcspn(at, quote));

    return *address ? sc_url_resolve(base, address) : g_strdup(page);
}

char *sc_answer_refresh(ScAnswer *answer, gint64 *delay_ms)
{
    const ScResponse *response = sc_answer_response(answer);
    const char *header = sc_headers_get(response->headers, "refresh");
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);

    if (header)
        return read_refresh(header, response->url, response->url, delay_ms);
    /* The first test spares the page with the rows a second parsing. */
    if (!sc_text_find_ascii_case(text, (gssize)length, "refresh"))
        return NULL;

    const ScDocument *document = sc_answer_if_page(answer);
    const ScNode *meta = document ? sc_select_first(sc_document_visible(document),
                                                    "meta[http-equiv=refresh i][content]")
                                  : NULL;

    return meta ? read_refresh(sc_node_attribute(meta, "content"), response->url,
                               sc_node_base_url(meta), delay_ms)
                : NULL;
}

char *sc_pending_refresh(const ScRecipe *recipe, const ScResponse *response, gint64 *delay_ms)
{
    if (!recipe->follows_refresh || response->status >= 300)
        return NULL;

    g_autoptr(ScAnswer) answer = sc_answer_new(response);

    sc_answer_assume_charset(answer, recipe->charset);

    g_autofree char *target = sc_answer_refresh(answer, delay_ms);
    g_autoptr(ScExtraction) extraction = target ? sc_extract(recipe, answer, NULL, NULL) : NULL;
    bool is_waiting =
        extraction && (!extraction->data || extraction->finding == SC_FOUND_EMPTY_CONTAINER);

    return is_waiting ? g_steal_pointer(&target) : NULL;
}

bool sc_pending_is_unfinished(const ScRecipe *recipe, const ScResponse *response,
                              const ScJson *arguments)
{
    if (!recipe->until || response->status >= 300)
        return false;

    const char *const filters[] = {recipe->until, NULL};
    g_autoptr(ScWhere) where = sc_where_new(filters, arguments, NULL);
    g_autoptr(ScAnswer) answer = sc_answer_new(response);
    g_autoptr(ScJson) root = sc_extract_root(recipe, answer, NULL);

    if (!root)
        return sc_answer_kind(answer) == SC_ANSWER_EMPTY && response->status == 202;
    return where && !sc_where_passes(where, root);
}
