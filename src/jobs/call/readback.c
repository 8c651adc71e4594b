#include "call/readback.h"

#include "base/text.h"
#include "call/ask.h"
#include "spec/params.h"
#include "template/holes.h"
#include "json/path.h"
#include "json/rows.h"

void sc_snapshot_free(ScSnapshot *snapshot)
{
    if (!snapshot)
        return;
    sc_json_unref(snapshot->data);
    g_free(snapshot);
}

static ScJson *read_arguments(const ScReadback *readback, const ScOperation *read,
                              const ScJson *write_arguments, GError **error)
{
    g_autoptr(ScJson) filled = sc_json_new_object();

    for (size_t i = 0; i < sc_json_length(readback->args); i++) {
        g_autofree char *template = sc_json_to_text(sc_json_at(readback->args, i));
        g_autofree char *text = sc_holes_fill_plain(template, write_arguments);

        sc_json_set_string(filled, sc_json_key_at(readback->args, i), text);
    }
    return sc_params_bind(read->params, filled, error);
}

/* Pages and forms change line ends and runs of spaces, so white space does not count. */
static bool holds_text(const ScJson *value, const char *wanted)
{
    for (size_t i = 0; sc_json_is(value, SC_JSON_ARRAY) && i < sc_json_length(value); i++) {
        if (holds_text(sc_json_at(value, i), wanted))
            return true;
    }

    const char *text = sc_json_scalar_text(value);
    g_autofree char *collapsed = text ? sc_text_collapse(text, -1) : NULL;

    return sc_text_equal(collapsed, wanted);
}

static bool shows_write(const ScJson *item, const char *field, const char *wanted)
{
    const ScJson *member = sc_json_get(item, field);
    g_autoptr(ScJson) value = member ? sc_json_ref(member) : sc_path_lookup(field, item);

    return holds_text(value, wanted);
}

static gint64 count_matches(const ScReadback *readback, const ScJson *data, const ScJson *arguments)
{
    size_t length = sc_rows_count(data);

    if (!readback->find_field)
        return (gint64)length;

    g_autofree char *filled = sc_holes_fill_plain(readback->find_equals, arguments);
    g_autofree char *wanted = sc_text_collapse(filled, -1);
    gint64 count = 0;

    for (size_t i = 0; i < length; i++)
        count += shows_write(sc_rows_at(data, i), readback->find_field, wanted);
    return count;
}

/* A read that is written inside the write's spec has no entry of its own, and takes the write's
 * restrictions. */
static bool load_read(ScCall *call, const ScCall *write, GError **error)
{
    const ScReadback *readback = write->op->readback;

    if (!sc_call_load(call, write->site->name,
                      readback->read ? write->op->name : readback->operation, error))
        return false;
    if (readback->read) {
        sc_call_set_operation(call, sc_operation_copy(readback->read));
        sc_operation_keep_restrictions(call->op, write->site, write->op);
    }
    return call->op->read_only ||
           sc_fail(error, SC_ERROR_INPUT, "the readback, %s, is not a read", call->op->name);
}

ScSnapshot *sc_readback_take_snapshot(ScCall *write, const ScJson *arguments, GError **error)
{
    const ScReadback *readback = write->op->readback;
    const ScCallOptions options = {.force = write->options->force,
                                   .no_heal = write->options->no_heal || readback->read};
    g_autoptr(ScCall) call = sc_call_new(write->runtime, &options);
    g_autoptr(ScJson) bound =
        load_read(call, write, error) ? read_arguments(readback, call->op, arguments, error) : NULL;

    if (!bound)
        return NULL;

    g_autoptr(ScReply) reply = sc_call_ask(call, bound);
    bool not_there = reply->answer && sc_reply_class(reply) == SC_CLASS_INPUT;

    if (!not_there && !sc_verdict_check(reply->verdict, error)) {
        sc_client_redact_error(call->client, error);
        return NULL;
    }

    ScSnapshot *snapshot = g_new0(ScSnapshot, 1);

    if (sc_reply_has_rows(reply)) {
        snapshot->data = sc_json_ref(sc_reply_data(reply));
        snapshot->matches = count_matches(readback, snapshot->data, arguments);
    }
    return snapshot;
}

bool sc_readback_shows_change(const ScReadback *readback, const ScSnapshot *before,
                              const ScSnapshot *after)
{
    if (after->matches > before->matches)
        return true;
    /* With nothing to find in it, a single record shows a write by being different. */
    return !readback->find_field && before->matches == 1 && after->matches == 1 &&
           !sc_json_equal(before->data, after->data);
}
