#include "template/role.h"

#include "base/regex.h"
#include "base/text.h"
#include "template/place.h"
#include "template/slots.h"

#define SEARCH_NAME "(?i)^_?(q|s|k|kw|text|name|title)$|query|search|term|keyword|find"
#define MORE_THAN_A_NUMBER_OR_DATE "[^\\d\\s.:-]"

static bool is_free_text(const ScOperation *operation, const ScParam *param)
{
    const char *example = sc_json_string(param->example);
    bool pages = operation->paging && sc_text_equal(operation->paging->param, param->name);

    return example && !param->allowed && !param->pattern && !pages &&
           sc_regex_occurs(MORE_THAN_A_NUMBER_OR_DATE, example, -1);
}

ScRole sc_param_role(const ScOperation *operation, const ScParam *param)
{
    ScRole role = SC_ROLE_OTHER;

    if (!is_free_text(operation, param))
        return role;
    /* The words for a page that searches by itself may be in no request. */
    if (operation->recipe->rendered && sc_regex_occurs(SEARCH_NAME, param->name, -1))
        return SC_ROLE_SEARCH;

    for (guint i = 0; i < operation->slots->len; i++) {
        const ScSlot *slot = operation->slots->pdata[i];
        g_autofree char *key = sc_place_name(slot->at);

        if (!sc_slot_sends_param(slot, param->name) || sc_place_is_echo(slot->at))
            continue;
        if (sc_regex_occurs(SEARCH_NAME, *key ? key : param->name, -1) ||
            (!*key && sc_regex_occurs("(?i)search", operation->request->url, -1)))
            return SC_ROLE_SEARCH;
        if (*key)
            role = SC_ROLE_TEXT;
    }
    return role;
}

bool sc_param_is_in_path(const ScOperation *operation, const char *name)
{
    for (guint i = 0; i < operation->slots->len; i++) {
        const ScSlot *slot = operation->slots->pdata[i];

        if (sc_slot_sends_param(slot, name) && sc_place_in_path(slot->at))
            return true;
    }
    return false;
}
