#include "infer/counterpart.h"

#include <string.h>

#include "base/text.h"
#include "infer/cells.h"
#include "policy/tokens.h"
#include "template/place.h"
#include "template/rpc.h"
#include "template/transform.h"

enum {
    FOLLOWS = 6,
    SAME = 2,
    SAME_SEGMENT = 8,
    SAME_STATUS = 3,
    SAME_STEP = 1,
    MISSING = -2,
    OTHER_SEGMENT = -8,
    UNLIKE = G_MININT,
};

static bool holds_in_any_spelling(const char *text, const char *value)
{
    if (sc_text_holds(text, value))
        return true;

    g_autofree char *text_slug = sc_transform_apply(text, SC_TRANSFORM_SLUG);
    g_autofree char *value_slug = sc_transform_apply(value, SC_TRANSFORM_SLUG);

    return *value_slug && sc_text_holds(text_slug, value_slug);
}

static bool follows(const ScCell *cell, const GPtrArray *examples)
{
    for (guint i = 0; i < examples->len; i++) {
        const ScExample *example = examples->pdata[i];

        if (example->changed && holds_in_any_spelling(cell->texts[0], example->texts[0]) &&
            holds_in_any_spelling(cell->texts[1], example->texts[1]))
            return true;
    }
    return false;
}

static bool looks_like_id(const char *text)
{
    return strpbrk(text, G_CSET_DIGITS) || sc_text_is_hash_like(text);
}

static int cell_likeness(const ScCell *cell, const GPtrArray *examples)
{
    bool in_path = sc_place_in_path(cell->at);

    if (!cell->texts[1])
        return in_path ? OTHER_SEGMENT : MISSING;
    if (sc_text_equal(cell->texts[0], cell->texts[1]))
        return in_path ? SAME_SEGMENT : SAME;
    if (follows(cell, examples))
        return in_path ? SAME_SEGMENT + FOLLOWS : FOLLOWS;
    if (!in_path)
        return 0;
    return looks_like_id(cell->texts[0]) && looks_like_id(cell->texts[1]) ? SAME : OTHER_SEGMENT;
}

/* Scores how well the values of `other` agree with those of `one`, and adds the share of the
 * path to `*path_score`. */
static int values_likeness(const ScRequest *one, const ScRequest *other, const GPtrArray *examples,
                           int *path_score)
{
    g_autoptr(GPtrArray) cells = sc_cells_new(one, other, examples);
    int score = 0;

    for (guint i = 0; i < cells->len; i++) {
        const ScCell *cell = cells->pdata[i];
        int likeness = cell_likeness(cell, examples);

        if (sc_place_in_path(cell->at) && !cell->at[1])
            *path_score += likeness;
        if (!sc_place_starts_in(cell->at, SC_LAYER_HEADER))
            score += likeness;
    }
    return score;
}

static int status_of(const ScExchange *exchange)
{
    return exchange->response ? exchange->response->status : 0;
}

static bool same_name(const ScRequest *one, const ScRequest *other)
{
    g_autofree char *name = sc_request_operation_name(one);
    g_autofree char *other_name = sc_request_operation_name(other);

    return sc_text_equal(name, other_name);
}

static int likeness(const ScExchange *exchange, const ScExchange *other, const GPtrArray *examples)
{
    int path_score = 0;

    if (other->redirected_from || other->kind != exchange->kind ||
        !sc_text_equal(exchange->request->method, other->request->method) ||
        !sc_url_same_origin(exchange->request->url, other->request->url) ||
        !same_name(exchange->request, other->request))
        return UNLIKE;

    int score = values_likeness(exchange->request, other->request, examples, &path_score);

    if (path_score <= 0)
        return UNLIKE;
    return score + (status_of(exchange) == status_of(other) ? SAME_STATUS : 0) +
           (exchange->step == other->step ? SAME_STEP : 0);
}

static size_t request_size(const ScRequest *request)
{
    return strlen(request->url) + (request->body ? g_bytes_get_size(request->body) : 0);
}

const ScExchange *sc_counterpart(const ScCapture *capture, const ScExchange *exchange,
                                 const GPtrArray *examples)
{
    const ScExchange *best = NULL;
    int best_score = UNLIKE;

    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *other = capture->exchanges->pdata[i];
        int score = likeness(exchange, other, examples);

        /* Of two that agree equally well, the shorter has fewer values of its own. */
        if (score > best_score || (best && score == best_score &&
                                   request_size(other->request) < request_size(best->request))) {
            best = other;
            best_score = score;
        }
    }
    return best;
}

const ScExchange *sc_counterpart_for(const ScCapture *capture, const ScExchange *exchange,
                                     const ScJson *own_arguments, const ScJson *arguments)
{
    g_autoptr(GPtrArray) examples = sc_examples_new(own_arguments, arguments);

    return sc_counterpart(capture, exchange, examples);
}
