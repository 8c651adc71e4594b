#include "infer/refusals.h"

#include "base/bytes.h"
#include "base/regex.h"
#include "base/shell.h"
#include "base/text.h"
#include "infer/steps.h"
#include "policy/tokens.h"
#include "template/match.h"
#include "template/place.h"
#include "template/rpc.h"

#define MAX_SUSPECTS 16
#define READ_THE_PAGE                                                                             \
    "name a value that the page shows with --want name=value, to read the rows from the page in " \
    "a browser"

char *sc_exchange_label(const ScExchange *exchange)
{
    g_autoptr(ScUrl) url = sc_url_parse(exchange->request->url, NULL);

    return g_strdup_printf("%s %s", exchange->request->method, url ? url->path : "");
}

bool sc_refuse_no_request(const ScLesson *lesson, GError **error)
{
    if (lesson->match) {
        sc_fail(error, SC_ERROR_INPUT, "the page sent no request that fits --match");
        return sc_advise(error, "run `sitecall capture` on the page to see its requests");
    }
    if (lesson->write) {
        sc_fail(error, SC_ERROR_INPUT, "the page sent nothing that could be the write");
        return sc_advise(error, "give --steps that end with the click or key that sends it");
    }
    sc_fail(error, SC_ERROR_INPUT, "the capture holds no request that could carry data");
    return sc_advise(error, "run `sitecall capture` on the page to see its requests");
}

bool sc_check_may_replay(const ScLesson *lesson, const ScExchange *exchange, GError **error)
{
    const ScRequest *request = exchange->request;
    ScIntent intent = sc_request_intent(request);
    bool unknown_import = sc_capture_is_import(lesson->runs[0].capture) &&
                          !sc_method_is_safe(request->method) && intent != SC_INTENT_QUERY;

    if (lesson->write || lesson->match ||
        (lesson->heals && sc_match_request(lesson->previous->match, request)) ||
        !(unknown_import || exchange->stopped || intent == SC_INTENT_WRITE))
        return true;

    g_autofree char *label = sc_exchange_label(exchange);

    sc_fail(error, SC_ERROR_REFUSED, "%s may change something on the site, so it is not replayed",
            label);
    return sc_advise(error,
                     "if it is an action, add it with --write, which does not send it; only if "
                     "it changes nothing, as a search does, pin it with --match");
}

bool sc_check_host_is_fixed(const ScLesson *lesson, GError **error)
{
    if (!lesson->trigger || !sc_regex_occurs("^\\w+://[^/?#]*\\{", lesson->trigger->url, -1))
        return true;

    sc_fail(error, SC_ERROR_INPUT, "a param cannot be part of the host name");
    return sc_advise(error, "write the host out, and learn one site for each host");
}

static bool may_be_an_id(const ScCell *cell)
{
    const char *text = cell->texts[0];

    if (cell->closed || cell->pieces->len || cell->inner_count || cell->in_trigger || cell->fixed ||
        !*text)
        return false;
    if (sc_place_in_path(cell->at))
        return sc_text_is_digits(text) || sc_text_is_hash_like(text);
    return sc_name_is_identifier(cell->name);
}

/* A short id that stayed in a write as a constant would send every call to the example's record. */
static bool check_no_example_stays(const ScStudy *study, const ScDraft *draft, GError **error)
{
    for (guint i = 0; i < draft->cells->len; i++) {
        const ScCell *cell = draft->cells->pdata[i];
        bool is_constant = !cell->closed && !cell->pieces->len && !cell->inner_count &&
                           !cell->in_trigger && !cell->echoes && !cell->fixed &&
                           !sc_place_starts_in(cell->at, SC_LAYER_HEADER);

        for (guint j = 0; is_constant && j < study->examples->len; j++) {
            const ScExample *example = study->examples->pdata[j];
            bool holds = sc_place_is_key(cell->at)
                             ? sc_text_holds(cell->texts[0], example->texts[0])
                             : sc_text_equal(cell->texts[0], example->texts[0]);

            if (!holds || !*example->texts[0] || (example->changed && draft->exchanges[1]))
                continue;
            sc_fail(error, SC_ERROR_INPUT,
                    "%s holds the example of \"%s\", which is too short to show whether it follows "
                    "that argument",
                    cell->place, example->name);
            return sc_advise(error, "add --example2 with another value, or --slot '%s=constant'",
                             cell->place);
        }
    }
    return true;
}

bool sc_check_constants(ScStudy *study, const ScDraft *draft, GError **error)
{
    int suspects = 0;

    if (study->lesson->write && !study->lesson->heals &&
        !check_no_example_stays(study, draft, error))
        return false;

    for (guint i = 0; !draft->exchanges[1] && i < draft->cells->len; i++) {
        const ScCell *cell = draft->cells->pdata[i];
        const ScExchange *source = may_be_an_id(cell) && suspects++ < MAX_SUSPECTS
                                       ? sc_suspect_lookup(study, draft, cell)
                                       : NULL;

        if (!source)
            continue;

        g_autofree char *label = sc_exchange_label(source);

        sc_fail(error, SC_ERROR_INPUT,
                "the value at %s looks looked up in the answer to %s, and one example cannot show "
                "whether it follows the arguments",
                cell->place, label);
        return sc_advise(error, "add --example2 with other values, or --slot '%s=constant'",
                         cell->place);
    }
    return true;
}

static bool arrives_by_socket(const ScCapture *capture, const char *value)
{
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];
        size_t length;

        if (exchange->kind != SC_RESOURCE_WEBSOCKET || !exchange->response)
            continue;

        const char *messages = sc_bytes_data(exchange->response->body, &length);

        if (sc_text_find_ascii_case(messages, (gssize)length, value))
            return true;
    }
    return false;
}

typedef struct {
    const ScCell *respelled;
    bool echoed;
} Traces;

static Traces find_traces(const ScDraft *draft, const ScExample *example)
{
    Traces traces = {0};

    for (guint i = 0; i < draft->cells->len; i++) {
        const ScCell *cell = draft->cells->pdata[i];
        bool respelled = false;

        for (int run = 0; run < SC_MAX_RUNS && !cell->closed && cell->texts[run]; run++) {
            g_autofree char *sent = sc_letters_and_digits(cell->texts[run]);
            g_autofree char *given = sc_letters_and_digits(example->texts[run]);

            respelled |= *given && sc_text_equal(sent, given) &&
                         !sc_text_equal(cell->texts[run], example->texts[run]);
        }
        if (respelled && !traces.respelled)
            traces.respelled = cell;
        traces.echoed |= cell->echoes && cell->pieces->len && !sc_place_is_echo(cell->at);
    }
    return traces;
}

static bool travels_in_cookie(const ScDraft *draft, const ScExample *example)
{
    const char *cookies = sc_headers_get(draft->exchanges[0]->request->headers, "cookie");

    return cookies && example->distinctive && sc_text_holds(cookies, example->texts[0]);
}

static void explain_unplaced(const ScStudy *study, const ScDraft *draft, const ScExample *example,
                             GString *reason, GString *advice)
{
    Traces traces = find_traces(draft, example);

    if (traces.respelled) {
        g_string_append_printf(reason, ": the page respells it, at %s", traces.respelled->place);
        g_string_assign(advice, "give the examples as the request spells them");
    } else if (!example->distinctive && !example->changed) {
        g_string_append(reason, " for certain: so short a value turns up by chance");
        g_string_assign(advice, "add --example2 with another value for it");
    } else if (travels_in_cookie(draft, example)) {
        g_string_append(reason, ", except in a cookie");
        g_string_assign(advice, READ_THE_PAGE);
    } else if (draft->warnings->len) {
        g_string_assign(advice, draft->warnings->pdata[0]);
    } else if (arrives_by_socket(study->captures[0], example->texts[0])) {
        g_string_append(reason, ": its answer arrives over a WebSocket, which HTTP cannot replay");
        g_string_assign(advice, READ_THE_PAGE);
    } else if (draft->nonces->len) {
        g_string_append_printf(reason, ": the page's script computes the value at %s",
                               (const char *)draft->nonces->pdata[0]);
        g_string_assign(advice, "make that value the param, or " READ_THE_PAGE);
    } else if (traces.echoed) {
        g_string_append(reason, ", except in a copy of the page's address");
        g_string_printf(advice, "if the site does read it there, add --pick-request %d",
                        draft->exchanges[0]->id);
    }
}

bool sc_refuse_unplaced(ScStudy *study, const ScDraft *draft, const ScExample *example,
                        const ScFilter *filter, GError **error)
{
    g_autofree char *label = sc_exchange_label(draft->exchanges[0]);
    g_autoptr(GString) reason = g_string_new(NULL);
    g_autoptr(GString) advice = g_string_new(
        "run `sitecall capture` with --example to see which requests carry it, and choose one with "
        "--pick-request or --match");

    g_string_printf(reason, "%s does not carry the example of \"%s\"", label, example->name);
    if (filter->where && !draft->nonces->len && !travels_in_cookie(draft, example)) {
        g_autofree char *word = sc_shell_word(filter->where);

        g_string_append(reason, ", though rows of its answer do");
        g_string_printf(advice, "if the page filters the rows itself, add --where %s", word);
        if (filter->list && *filter->list)
            g_string_append_printf(advice, " --extract '%s'", filter->list);
    } else {
        explain_unplaced(study, draft, example, reason, advice);
    }
    sc_fail(error, SC_ERROR_INPUT, "%s", reason->str);
    return sc_advise(error, "%s", advice->str);
}
