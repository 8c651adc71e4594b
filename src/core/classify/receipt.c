#include "classify/receipt.h"

#include <string.h>

#include "base/text.h"
#include "classify/signs.h"
#include "html/selector.h"
#include "template/slots.h"

#define CREATED 201
#define MIN_SHOWN_LENGTH 4 /* a shorter text is on most pages by chance */

static int count_in(const ScNode *node, const char *text)
{
    const char *at = sc_node_text_data(node), *end = at + node->text_length;
    int count = 0;

    for (; (at = sc_text_find(at, end - at, text)); at += strlen(text))
        count++;
    return count;
}

/* A form that hands a text back has not stored it. */
static int times_shown(ScAnswer *answer, const char *text)
{
    const ScNode *root = sc_page_root(answer);
    g_autoptr(GPtrArray) controls = root ? sc_select_all(root, "textarea, select") : NULL;
    int count = root ? count_in(root, text) : 0;

    for (guint i = 0; controls && i < controls->len; i++)
        count -= count_in(controls->pdata[i], text);
    return count;
}

static bool json_holds(const ScJson *json, const char *text)
{
    for (size_t i = 0; i < sc_json_length(json); i++) {
        if (json_holds(sc_json_at(json, i), text))
            return true;
    }
    return sc_json_string(json) && strstr(sc_json_string(json), text);
}

static bool shows_value(ScAnswer *answer, const GPtrArray *earlier, const char *value)
{
    g_autofree char *text = sc_text_collapse(value, -1);
    int before = 0;

    if (strlen(text) < MIN_SHOWN_LENGTH)
        return false;
    if (sc_answer_kind(answer) == SC_ANSWER_JSON)
        return json_holds(sc_answer_json(answer, NULL), value);
    for (guint i = 0; earlier && i < earlier->len; i++)
        before = MAX(before, times_shown(earlier->pdata[i], text));
    return times_shown(answer, text) > before;
}

static bool is_in_address(const ScOperation *write, const char *param)
{
    g_autofree char *hole = g_strdup_printf("{%s}", param);

    return strstr(write->trigger->url, hole);
}

/* A server that is given a token which it does not take must answer 401 (RFC 9110, 11.6.2). */
static bool sends_authorization(const ScOperation *write)
{
    char step[] = "header:authorization";

    return sc_slots_find_at(write->slots, (char *[]){step, NULL});
}

bool sc_answer_shows_write(ScAnswer *answer, const GPtrArray *earlier, const ScOperation *write,
                           const ScJson *arguments)
{
    bool is_json = sc_answer_kind(answer) == SC_ANSWER_JSON;

    if (sc_answer_response(answer)->status == CREATED || sends_authorization(write) ||
        (is_json && sc_json_scalar_text(sc_json_get(sc_answer_json(answer, NULL), "id")) &&
         !sc_json_get(sc_answer_json(answer, NULL), "jsonrpc")))
        return true;
    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const char *value = sc_json_string(sc_json_at(arguments, i));

        if (value && !is_in_address(write, sc_json_key_at(arguments, i)) &&
            shows_value(answer, earlier, value))
            return true;
    }
    return false;
}
