#include "learn/sources.h"

#include "learn/captured.h"
#include "json/rows.h"

#define MAX_REQUESTS_SEARCHED 40

bool sc_source_is_data(const ScSource *source)
{
    return source->kind == SC_SOURCE_JSON || source->kind == SC_SOURCE_EMBEDDED;
}

const char *sc_source_kind_name(ScSourceKind kind)
{
    static const char *const names[] = {"json", "embedded", "html", "rendered"};

    return names[kind];
}

void sc_sources_free(ScSources *sources)
{
    if (!sources)
        return;

    g_array_unref(sources->list);
    g_ptr_array_unref(sources->answers);
    g_strfreev(sources->terms);
    g_free(sources);
}

static void add_source(ScSources *sources, ScSourceKind kind, ScSource source)
{
    source.kind = kind;
    g_array_append_val(sources->list, source);
}

static void add_request(ScSources *sources, const ScCapture *capture, const ScExchange *exchange,
                        bool carries)
{
    ScSource source = {
        .exchange = exchange, .answer = sc_capture_answer(capture, exchange), .carries = carries};

    if (!source.answer)
        return;

    g_ptr_array_add(sources->answers, source.answer);
    if (sc_answer_response(source.answer)->status >= 300)
        return;

    if (sc_answer_kind(source.answer) == SC_ANSWER_JSON) {
        add_source(sources, SC_SOURCE_JSON, source);
    } else if (sc_answer_kind(source.answer) == SC_ANSWER_HTML) {
        add_source(sources, SC_SOURCE_EMBEDDED, source);
        add_source(sources, SC_SOURCE_HTML, source);
        if (exchange == sc_capture_page(capture))
            sources->page = source.answer;
    }
}

static void add_requests(ScSources *sources, const ScCapture *capture, const ScWanted *wanted)
{
    g_autoptr(GPtrArray) choices = sc_learn_candidates(capture, wanted);
    guint most_carried = 0;

    for (guint i = 0; i < choices->len; i++) {
        const ScChoice *choice = choices->pdata[i];

        most_carried = MAX(most_carried, g_strv_length(choice->carries));
    }
    for (guint i = 0; i < MIN(choices->len, MAX_REQUESTS_SEARCHED); i++) {
        const ScChoice *choice = choices->pdata[i];

        add_request(sources, capture, choice->exchange,
                    g_strv_length(choice->carries) == most_carried);
    }
}

static int by_preference(gconstpointer left, gconstpointer right)
{
    const ScSource *one = left;
    const ScSource *other = right;

    return one->carries != other->carries ? other->carries - one->carries
                                          : (int)one->kind - (int)other->kind;
}

ScSources *sc_sources_new(const ScCapture *capture, const ScWanted *wanted, int request)
{
    ScSources *sources = g_new0(ScSources, 1);
    const ScExchange *picked = sc_capture_find(capture, request);
    const ScExchange *page = sc_capture_page(capture);
    ScAnswer *drawn = page ? sc_capture_drawn_page(capture) : NULL;

    sources->list = g_array_new(FALSE, FALSE, sizeof(ScSource));
    sources->answers = g_ptr_array_new_with_free_func((GDestroyNotify)sc_answer_free);
    sources->terms = sc_json_texts(wanted->examples);

    if (picked)
        add_request(sources, capture, picked, true);
    else
        add_requests(sources, capture, wanted);
    g_array_sort(sources->list, by_preference);

    if (drawn) {
        g_ptr_array_add(sources->answers, drawn);
        sources->page = drawn;
        if (!picked && !wanted->match)
            add_source(sources, SC_SOURCE_DRAWN, (ScSource){.exchange = page, .answer = drawn});
    }
    return sources;
}
