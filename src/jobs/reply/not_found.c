/* Many sites answer a record that does not exist with status 200: they show a "not found" page, or
 * redirect to their front page. A record's recipe finds a heading there too. A record that gives a
 * sign of this is compared with the site's answer to nonsense. */
#include <string.h>

#include "base/text.h"
#include "classify/complaint.h"
#include "reply/inquiry.h"
#include "json/rows.h"

/* A notice is short. An article, or the depths of a large record, may well hold its words. */
#define MAX_NOTICE_BYTES 1000
#define MAX_FIELDS_READ 32

/* Returns the data that the reply holds, even if it lacks a field; or NULL. */
static const ScJson *data_of(const ScReply *reply)
{
    return reply && reply->verdict->extraction ? reply->verdict->extraction->data : NULL;
}

static bool says_not_found(const ScInquiry *inquiry, const ScJson *value)
{
    const char *text = sc_json_string(value);

    return text && strlen(text) <= MAX_NOTICE_BYTES &&
           sc_wording_of(text, inquiry->arguments) == SC_WORDING_NOT_FOUND;
}

/* Whether the reply is one row that lacks a required field, or says that something is not found. */
static bool may_be_not_found(const ScInquiry *inquiry, const ScReply *reply)
{
    if (sc_rows_count(data_of(reply)) != 1)
        return false;

    const ScJson *row = sc_rows_at(data_of(reply), 0);

    for (size_t i = 0; i < MIN(sc_json_length(row), MAX_FIELDS_READ); i++) {
        if (says_not_found(inquiry, sc_json_at(row, i)))
            return true;
    }
    return says_not_found(inquiry, row) ||
           reply->verdict->extraction->finding == SC_FOUND_LOST_FIELD;
}

/* Whether the row has fields, and the fuller one has each of them with the same value. */
static bool is_part_of(const ScJson *row, const ScJson *fuller)
{
    for (size_t i = 0; sc_json_key_at(row, i); i++) {
        if (!sc_json_equal(sc_json_at(row, i), sc_json_get(fuller, sc_json_key_at(row, i))))
            return false;
    }
    return sc_json_key_at(row, 0) != NULL;
}

/* Whether the two say the same, apart from repeating the value that each was asked for. */
static bool say_the_same(const ScJson *ours, const char *value, const ScJson *theirs,
                         const char *nonsense)
{
    g_autoptr(GPtrArray) our_texts = sc_rows_texts(ours);
    g_autoptr(GPtrArray) their_texts = sc_rows_texts(theirs);

    if (our_texts->len != their_texts->len)
        return false;
    for (guint i = 0; i < our_texts->len; i++) {
        g_autoptr(GString) text = g_string_new(their_texts->pdata[i]);

        g_string_replace(text, nonsense, value, 0);
        if (!sc_text_equal(text->str, our_texts->pdata[i]))
            return false;
    }
    return true;
}

/* Nonsense also gives our record where the param is only an option, such as a language. So the
 * sign has to go away with the param's example. */
static bool names_nothing(const ScInquiry *inquiry, const ScParam *param)
{
    const char *value = sc_json_scalar_text(sc_json_get(inquiry->arguments, param->name));
    const char *example = sc_json_scalar_text(param->example);
    g_autoptr(ScJson) nonsense = sc_param_nonsense(param);

    if (!value || !example || !nonsense || sc_text_equal(value, example))
        return false;

    g_autoptr(ScReply) for_nonsense = sc_inquiry_ask_with(inquiry, param, nonsense);
    const ScJson *ours = data_of(inquiry->reply);

    if (for_nonsense &&
        !say_the_same(ours, value, data_of(for_nonsense), sc_json_scalar_text(nonsense)))
        return false;

    g_autoptr(ScReply) for_example = sc_inquiry_ask_with(inquiry, param, param->example);

    if (!sc_reply_has_rows(for_example) || may_be_not_found(inquiry, for_example))
        return false;
    /* Another param may name the record, and this one only choose how much of it is shown. */
    return inquiry->op->params->len == 1 ||
           !is_part_of(sc_rows_at(ours, 0), sc_rows_at(data_of(for_example), 0));
}

void sc_inquire_into_existence(const ScInquiry *inquiry)
{
    if (!may_be_not_found(inquiry, inquiry->reply))
        return;

    for (guint i = 0; i < inquiry->op->params->len; i++) {
        const ScParam *param = inquiry->op->params->pdata[i];

        if (names_nothing(inquiry, param)) {
            sc_reply_reject(
                inquiry->reply, SC_ERROR_INPUT,
                "the site has nothing for that %s: it gives the same answer for nonsense",
                param->name);
            return;
        }
    }
}
