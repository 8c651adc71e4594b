#include "session/contrast.h"

#include "base/clock.h"
#include "base/text.h"
#include "classify/classify.h"
#include "session/evidence.h"
#include "template/place.h"
#include "transport/attempt.h"
#include "json/rows.h"

static const char *const contrast_names[] = {
    [SC_CONTRAST_NONE] = "none",
    [SC_CONTRAST_REFUSAL] = "refusal",
    [SC_CONTRAST_SIGN_OUT] = "signOutLink",
    [SC_CONTRAST_STATUS] = "status",
    [SC_CONTRAST_SIGN_IN] = "signInLink",
    [SC_CONTRAST_ROWS] = "rows",
    [SC_CONTRAST_DATA] = "data",
};

void sc_sample_free(ScSample *sample)
{
    if (!sample)
        return;
    sc_answer_free(sample->answer);
    sc_json_unref(sample->data);
    g_free(sample);
}

ScSample *sc_sample_new(const ScResponse *response, const char *requested_url,
                        const ScOperation *op, const ScJson *arguments, GError **error)
{
    g_autoptr(ScSample) sample = g_new0(ScSample, 1);

    sample->answer = sc_answer_new(response);
    sample->status = response->status;

    g_autoptr(ScVerdict) verdict =
        op ? sc_classify(op, sample->answer, arguments, sc_clock_now())
           : sc_classify_access(sample->answer, requested_url, sc_clock_now());
    ScClass class = sc_verdict_class(verdict);

    if (class == SC_CLASS_RATE || class == SC_CLASS_ERROR ||
        (class == SC_CLASS_BLOCKED && verdict->doubt != SC_DOUBT_FORBIDDEN)) {
        sc_verdict_check(verdict, error);
        return NULL;
    }
    sample->refused = class == SC_CLASS_AUTH;
    if (op && verdict->extraction)
        sample->data = sc_json_ref(verdict->extraction->data);
    else if (!op && sc_answer_kind(sample->answer) == SC_ANSWER_JSON)
        sample->data = sc_json_ref(sc_answer_json(sample->answer, NULL));
    return g_steal_pointer(&sample);
}

/* Returns an operation that GETs `path` with the headers of `op` and the credentials in them. */
static ScOperation *probe_for(const ScOperation *op, const char *path)
{
    static const char *const unwanted[] = {"content-type", "origin", "x-requested-with"};
    g_autofree char *origin = sc_url_origin(op->request->url);
    ScOperation *probe = sc_operation_copy(op);
    ScRequest *request = probe->request;

    probe->read_only = true;
    g_clear_pointer(&probe->paging, sc_paging_free);
    g_clear_pointer(&request->body, g_bytes_unref);
    g_free(request->method);
    g_free(request->url);
    request->method = g_strdup("GET");
    request->url = g_strconcat(origin, path[0] == '/' ? "" : "/", path, NULL);
    sc_headers_set(request->headers, "accept", "*/*");
    for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
        sc_headers_remove(request->headers, unwanted[i]);
    for (guint i = probe->slots->len; i-- > 0;) {
        const ScSlot *slot = probe->slots->pdata[i];
        bool is_credential = slot->source == SC_SLOT_COOKIE || slot->source == SC_SLOT_SESSION;

        if (!is_credential || !sc_place_starts_in(slot->at, SC_LAYER_HEADER))
            g_ptr_array_remove_index(probe->slots, i);
    }
    return probe;
}

/* A lookup that is refused, or finds nothing, also tells something about the login, so it
 * becomes a sample with no answer. Other failures are passed on. */
static ScSample *sample_of_failure(GError *failure, GError **error)
{
    ScClass class = sc_error_class(failure);

    if (class != SC_CLASS_AUTH && class != SC_CLASS_INPUT && class != SC_CLASS_DRIFT) {
        g_propagate_error(error, g_error_copy(failure));
        return NULL;
    }

    ScSample *sample = g_new0(ScSample, 1);

    sample->refused = class == SC_CLASS_AUTH;
    return sample;
}

ScSample *sc_sample_ask(ScClient *client, const ScQuestion *question, GError **error)
{
    g_autoptr(ScOperation) probe = question->path ? probe_for(question->op, question->path) : NULL;
    const ScOperation *op = probe ? probe : question->op;
    ScAttempt attempt = {
        .tier = probe ? MIN(question->tier, SC_TIER_FETCH) : question->tier,
        .arguments = question->arguments,
        .unpaced = true,
    };
    g_autoptr(GError) failure = NULL;
    g_autoptr(ScResponse) response = sc_attempt_run(client, op, &attempt, &failure);

    if (!response)
        return sample_of_failure(failure, error);
    return sc_sample_new(response, op->request->url, probe ? NULL : op, question->arguments, error);
}

ScSample *sc_sample_ask_signed_out(ScClient *client, const ScQuestion *question, GError **error)
{
    g_autoptr(ScClient) guest = sc_client_new(client->runtime, client->site, question->op, error);

    if (!guest)
        return NULL;
    sc_client_use_credentials(guest, NULL);

    ScSample *sample = sc_sample_ask(guest, question, error);

    client->cost.requests += guest->cost.requests;
    return sample;
}

bool sc_sample_is_good(const ScSample *sample)
{
    return sample->status / 100 == 2 && !sample->refused;
}

static bool take_marker(char *found, char **marker)
{
    if (marker)
        *marker = found;
    else
        g_free(found);
    return found != NULL;
}

ScContrast sc_contrast(const ScSample *signed_in, const ScSample *signed_out, char **marker)
{
    if (!sc_sample_is_good(signed_in))
        return SC_CONTRAST_NONE;
    if (signed_out->refused)
        return SC_CONTRAST_REFUSAL;
    if (take_marker(sc_evidence_sign_out_marker(signed_in->answer, signed_out->answer), marker))
        return SC_CONTRAST_SIGN_OUT;
    if (!sc_sample_is_good(signed_out))
        return SC_CONTRAST_STATUS;
    if (take_marker(sc_evidence_no_sign_in_marker(signed_in->answer, signed_out->answer), marker))
        return SC_CONTRAST_SIGN_IN;
    if (sc_rows_count(signed_in->data) > sc_rows_count(signed_out->data))
        return SC_CONTRAST_ROWS;
    if (signed_in->data && !sc_json_equal(signed_in->data, signed_out->data))
        return SC_CONTRAST_DATA;
    return SC_CONTRAST_NONE;
}

const char *sc_contrast_name(ScContrast contrast)
{
    return contrast_names[contrast];
}

ScContrast sc_contrast_from_name(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(contrast_names); i++) {
        if (sc_text_equal(name, contrast_names[i]))
            return (ScContrast)i;
    }
    return SC_CONTRAST_NONE;
}
