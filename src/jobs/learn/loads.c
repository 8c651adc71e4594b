#include "learn/loads.h"

#include "base/text.h"
#include "base/url.h"
#include "infer/counterpart.h"
#include "learn/captured.h"
#include "template/match.h"
#include "template/rpc.h"

#define MAX_SOURCES 40
#define MAX_ANSWERS_OF_A_SOURCE 8

struct ScLoad {
    const ScCapture *capture;
    ScCapture *own; /* the same, if the load has to free it */
    ScJson *arguments;
    GPtrArray *answers; /* by the id of a first hop; each is made when it is first asked for */
    ScAnswer *drawn;
    GPtrArray *fetched; /* borrows from `answers` */
};

/* Returns the answer, borrowed, if it is a success. */
static ScAnswer *answer_of(const ScLoad *load, const ScExchange *exchange)
{
    if (!exchange)
        return NULL;

    ScAnswer **answer = (ScAnswer **)&load->answers->pdata[exchange->id];

    if (!*answer && (*answer = sc_capture_answer(load->capture, exchange)) &&
        exchange->kind == SC_RESOURCE_DOCUMENT)
        sc_answer_assume_charset(*answer, sc_capture_guessed_charset(load->capture, *answer));
    return *answer && sc_answer_response(*answer)->status < 300 ? *answer : NULL;
}

ScLoad *sc_load_new(const ScCapture *capture, const ScJson *arguments)
{
    ScLoad *load = g_new(ScLoad, 1);

    *load = (ScLoad){
        .capture = capture,
        .arguments = sc_json_copy(arguments),
        .answers = g_ptr_array_new_with_free_func((GDestroyNotify)sc_answer_free),
        .drawn = sc_capture_page(capture) ? sc_capture_drawn_page(capture) : NULL,
        .fetched = g_ptr_array_new(),
    };
    g_ptr_array_set_size(load->answers, (int)capture->exchanges->len + 1);
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];
        ScAnswer *answer = exchange->kind == SC_RESOURCE_FETCH && !exchange->redirected_from
                               ? answer_of(load, exchange)
                               : NULL;

        if (answer)
            g_ptr_array_add(load->fetched, answer);
    }
    return load;
}

ScLoad *sc_load_take(ScCapture *capture, const ScJson *arguments)
{
    ScLoad *load = sc_load_new(capture, arguments);

    load->own = capture;
    return load;
}

static void load_free(void *pointer)
{
    ScLoad *load = pointer;

    if (!load)
        return;
    g_ptr_array_unref(load->fetched);
    g_ptr_array_unref(load->answers);
    sc_answer_free(load->drawn);
    sc_json_unref(load->arguments);
    sc_capture_free(load->own);
    g_free(load);
}

ScLoads *sc_loads_new(const ScJson *wants, bool one_record)
{
    ScLoads *loads = g_new(ScLoads, 1);

    *loads = (ScLoads){g_ptr_array_new_with_free_func(load_free), .wants = wants,
                       .one_record = one_record};
    return loads;
}

void sc_loads_free(ScLoads *loads)
{
    if (!loads)
        return;
    g_ptr_array_unref(loads->list);
    load_free(loads->nonsense);
    g_free(loads);
}

void sc_loads_add(ScLoads *loads, ScLoad *load, bool is_example)
{
    g_ptr_array_add(loads->list, load);
    loads->examples += is_example;
}

static const ScLoad *load_at(const ScLoads *loads, guint index)
{
    return loads->list->pdata[index];
}

const ScCapture *sc_loads_capture(const ScLoads *loads, guint index)
{
    return load_at(loads, index)->capture;
}

const ScJson *sc_loads_arguments(const ScLoads *loads, guint index)
{
    return load_at(loads, index)->arguments;
}

bool sc_loads_were_drawn(const ScLoads *loads)
{
    return load_at(loads, 0)->drawn != NULL;
}

bool sc_loads_drew(const ScLoads *loads, const ScTable *table)
{
    return sc_loads_were_drawn(loads) && table->answers->pdata[0] == load_at(loads, 0)->drawn;
}

const ScExchange *sc_loads_request(const ScLoads *loads, const ScTable *table, guint index)
{
    const ScLoad *load = load_at(loads, index);
    const ScAnswer *answer = index < table->answers->len ? table->answers->pdata[index] : NULL;
    guint id;

    if (answer && answer == load->drawn)
        return sc_capture_page(load->capture);
    return answer && g_ptr_array_find(load->answers, answer, &id)
               ? sc_capture_find(load->capture, (int)id)
               : NULL;
}

static bool is_same_request(const ScRequest *one, const ScRequest *other)
{
    return sc_text_equal(one->method, other->method) && sc_text_equal(one->url, other->url) &&
           (one->body && other->body ? g_bytes_equal(one->body, other->body)
                                     : one->body == other->body);
}

GPtrArray *sc_loads_earlier_answers(const ScLoads *loads, const ScTable *table, guint index)
{
    const ScLoad *load = load_at(loads, index);
    const ScExchange *last = sc_loads_request(loads, table, index);
    GPtrArray *answers = g_ptr_array_new();

    for (int id = 1; last && id < last->id; id++) {
        const ScExchange *exchange = sc_capture_find(load->capture, id);

        if (is_same_request(exchange->request, last->request) && answer_of(load, exchange))
            g_ptr_array_add(answers, answer_of(load, exchange));
    }
    return answers;
}

void sc_source_free(ScSource *source)
{
    if (!source)
        return;
    g_free((ScVisit *)source->evidence.visits);
    g_ptr_array_unref(source->answers);
    g_free(source);
}

static ScSource *source_new(const ScLoads *loads, const ScExchange *exchange)
{
    ScSource *source = g_new(ScSource, 1);
    ScVisit *visits = g_new(ScVisit, loads->list->len);

    *source = (ScSource){
        .evidence = {visits, loads->list->len, loads->examples, NULL, loads->wants,
                     loads->one_record},
        .exchange = exchange,
        .answers = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
    };
    for (guint i = 0; i < loads->list->len; i++) {
        g_ptr_array_add(source->answers, g_ptr_array_new());
        visits[i] = (ScVisit){load_at(loads, i)->arguments, source->answers->pdata[i],
                              load_at(loads, i)->fetched};
    }
    return source;
}

static ScAnswer *page_of(const ScLoad *load, bool is_drawn)
{
    ScAnswer *sent = answer_of(load, sc_capture_page(load->capture));

    if (!sent || is_drawn)
        return sent ? load->drawn : NULL;
    return sc_answer_kind(sent) == SC_ANSWER_HTML && !sc_answer_data(sent, NULL) ? sent : NULL;
}

ScSource *sc_loads_page(const ScLoads *loads)
{
    bool is_drawn = sc_loads_were_drawn(loads);

    /* A single-page application's server may answer each of its routes with a 404. */
    if (!is_drawn && !page_of(load_at(loads, 0), false))
        return NULL;

    ScSource *source = source_new(loads, sc_capture_page(load_at(loads, 0)->capture));
    bool minds_status = page_of(load_at(loads, 0), is_drawn) != NULL;

    for (guint i = 0; i < loads->list->len; i++) {
        ScAnswer *page =
            minds_status ? page_of(load_at(loads, i), is_drawn) : load_at(loads, i)->drawn;

        if (page)
            g_ptr_array_add(source->answers->pdata[i], page);
    }
    source->evidence.nonsense = loads->nonsense ? page_of(loads->nonsense, is_drawn) : NULL;
    return source;
}

/* Requests to one endpoint are one source, whatever their queries and bodies. */
static bool have_one_endpoint(const ScExchange *one, const ScExchange *other)
{
    g_autofree char *name = NULL, *other_name = NULL;

    if (other->redirected_from || one->kind != other->kind ||
        !sc_url_same_path(one->request->url, other->request->url) ||
        !sc_text_equal(one->request->method, other->request->method))
        return false;
    name = sc_request_operation_name(one->request);
    other_name = sc_request_operation_name(other->request);
    return sc_text_equal(name, other_name);
}

/* Adds the answer to the likeliest request, and then those to the others of its endpoint. Of too
 * many, the first and the last are kept, since a page draws from one of those. */
static void add_answers(GPtrArray *answers, const ScLoad *load, const ScExchange *likeliest,
                        const ScMatch *match, bool is_alone)
{
    if (answer_of(load, likeliest))
        g_ptr_array_add(answers, answer_of(load, likeliest));
    for (guint i = 0; likeliest && !is_alone && i < load->capture->exchanges->len; i++) {
        const ScExchange *exchange = load->capture->exchanges->pdata[i];

        if (exchange == likeliest || !have_one_endpoint(likeliest, exchange) ||
            (match && !sc_match_request(match, exchange->request)) || !answer_of(load, exchange))
            continue;
        if (answers->len == MAX_ANSWERS_OF_A_SOURCE)
            g_ptr_array_remove_index(answers, MAX_ANSWERS_OF_A_SOURCE / 2);
        g_ptr_array_add(answers, answer_of(load, exchange));
    }
}

static void add_source(GPtrArray *sources, const ScLoads *loads, const ScExchange *exchange,
                       const ScMatch *match, bool is_picked)
{
    const ScLoad *first = load_at(loads, 0);
    bool is_page = exchange == sc_capture_page(first->capture);
    ScSource *source = source_new(loads, exchange);

    for (guint i = 0; i < loads->list->len; i++) {
        const ScLoad *load = load_at(loads, i);
        const ScExchange *own = !i        ? exchange
                                : is_page ? sc_capture_page(load->capture)
                                          : sc_counterpart_for(load->capture, exchange,
                                                               first->arguments, load->arguments);

        add_answers(source->answers->pdata[i], load, own, match, is_picked || is_page);
    }
    source->evidence.nonsense = is_page && loads->nonsense ? page_of(loads->nonsense, false) : NULL;
    g_ptr_array_add(sources, source);
}

static bool is_known(const GPtrArray *sources, const ScExchange *exchange)
{
    for (guint i = 0; exchange->kind != SC_RESOURCE_DOCUMENT && i < sources->len; i++) {
        if (have_one_endpoint(((const ScSource *)sources->pdata[i])->exchange, exchange))
            return true;
    }
    return false;
}

static bool is_data(const ScSource *source)
{
    return sc_answer_data(sc_visit_answer(&source->evidence.visits[0]), NULL) != NULL;
}

static int by_preference(gconstpointer left, gconstpointer right)
{
    const ScSource *one = *(ScSource *const *)left, *other = *(ScSource *const *)right;

    return one->carries != other->carries ? other->carries - one->carries
                                          : is_data(other) - is_data(one);
}

GPtrArray *sc_loads_sources(const ScLoads *loads, const ScMatch *match, int request)
{
    const ScLoad *first = load_at(loads, 0);
    const ScExchange *picked = sc_capture_find(first->capture, request);
    g_autoptr(GPtrArray) choices =
        sc_learn_candidates(first->capture, &(ScWanted){first->arguments, match});
    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)sc_source_free);
    guint most_carried = 0;

    picked = picked ? sc_capture_first_hop(first->capture, picked) : NULL;
    if (answer_of(first, picked)) {
        add_source(sources, loads, picked, NULL, true);
        ((ScSource *)sources->pdata[0])->carries = true;
    }
    for (guint i = 0; i < choices->len; i++)
        most_carried =
            MAX(most_carried, g_strv_length(((const ScChoice *)choices->pdata[i])->carries));
    for (guint i = 0; !picked && i < choices->len && sources->len < MAX_SOURCES; i++) {
        const ScChoice *choice = choices->pdata[i];

        if (!answer_of(first, choice->exchange) || is_known(sources, choice->exchange))
            continue;
        add_source(sources, loads, choice->exchange, match, false);
        ((ScSource *)sources->pdata[sources->len - 1])->carries =
            g_strv_length(choice->carries) == most_carried;
    }
    g_ptr_array_sort(sources, by_preference);
    return sources;
}
