#include "paging/flag.h"

#include "base/regex.h"
#include "base/text.h"
#include "paging/ways.h"

#define LINK_SPEC ".@href$|^[^~]*[^.]@[a-z][a-z-]*$"

static const struct {
    const char *suffix;
    ScPagingKind kind;
} named_kinds[] = {
    {":page", SC_PAGING_NUMBERED},
    {":offset", SC_PAGING_OFFSET},
    {":link", SC_PAGING_HEADER},
    {"=header:link", SC_PAGING_HEADER},
};

/* `rule` is what follows the name. Returns NULL if it is not valid. */
static ScPaging *parse_rule(const char *rule)
{
    for (size_t i = 0; i < G_N_ELEMENTS(named_kinds); i++) {
        if (sc_text_equal_ascii_case(rule, named_kinds[i].suffix))
            return sc_paging_rule_new(named_kinds[i].kind, NULL);
    }
    if (!*rule)
        return sc_paging_rule_new(SC_PAGING_NUMBERED, NULL);
    if (rule[0] != '=' || !rule[1])
        return NULL;
    return sc_paging_rule_new(
        sc_regex_occurs(LINK_SPEC, rule + 1, -1) ? SC_PAGING_LINK : SC_PAGING_PATH, rule + 1);
}

ScPaging *sc_paging_parse(const char *text, GError **error)
{
    g_autofree char *name = g_strndup(text, strcspn(text, "=:"));
    ScPaging *paging = *name ? parse_rule(text + strlen(name)) : NULL;

    if (!paging) {
        sc_fail(error, SC_ERROR_INPUT,
                "--paging \"%s\" is none of NAME, NAME:page, NAME:offset, "
                "NAME:link, NAME=PATH and NAME=CSS@href",
                text);
        return NULL;
    }
    paging->param = g_steal_pointer(&name);
    return paging;
}

char *sc_paging_flag(const ScPaging *paging)
{
    if (paging->kind == SC_PAGING_PATH || paging->kind == SC_PAGING_LINK)
        return g_strconcat(paging->param, "=", paging->next, NULL);
    if (paging->kind == SC_PAGING_NUMBERED)
        return g_strdup(paging->param);
    for (size_t i = 0; i < G_N_ELEMENTS(named_kinds); i++) {
        if (named_kinds[i].kind == paging->kind)
            return g_strconcat(paging->param, named_kinds[i].suffix, NULL);
    }
    return NULL;
}
