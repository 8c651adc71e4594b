#include "classify/wording.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"

#define MIN_ECHO_LENGTH 3

#define ASKS_TO_SIGN_IN                                                                \
    "(?i)(log|sign)[ _-]?in[ _-](is )?required|authentication[ _](is )?required|"      \
    "(please|must|need to|have to) (be )?(log|sign)(ged|ed)?[ -]?in|"                  \
    "(log|sign)[ -]?in to (continue|view|see|access)|not[ _]?(logged|signed)[ _-]?in|" \
    "not[ _]authenticated|(session|login)[ _](has |is )?(expired|invalid)"

/* The first row that matches counts, so the codes of GraphQL servers come before any prose. */
static const struct {
    ScWording wording;
    const char *pattern;
} wordings[] = {
    {SC_WORDING_STALE_REQUEST, "PERSISTED_QUERY_NOT_|GRAPHQL_VALIDATION_FAILED"},
    {SC_WORDING_LIMIT, "RATE_LIMITED|THROTTLED|RESOURCE_EXHAUSTED"},
    {SC_WORDING_SIGN_IN, "UNAUTHENTICATED"},
    {SC_WORDING_SERVER, "INTERNAL_SERVER_ERROR|SERVICE_UNAVAILABLE"},
    {SC_WORDING_LIMIT, "(?i)rate[ _-]?limit|too many (requests|attempts)|throttl(ed|ing)|slow down|"
                       "throttle[ _]violation|"
                       "(quota|request limit) (has been |was )?(exceeded|reached)|exceeded "
                       "(your|the) [\\w ]{0,20}quota"},
    {SC_WORDING_SIGN_IN, ASKS_TO_SIGN_IN},
    {SC_WORDING_SIGN_IN,
     "(?i)authentication[ _](is )?failed|unauthenticated|"
     "requires? (an? )?(login|authentication|authenticated user)|"
     "unauthori[sz]ed|token[ _](has |is )?(expired|invalid)|credentials were not provided|"
     "(lost|loss of) (your |the )?session|"
     "(invalid|bad|expired|missing|incorrect)[ _]?(api[ _-]?key|(access |auth )?token|credentials|"
     "session|auth\\b)|api[ _-]?key (is )?(not valid|invalid|missing|required)"},
    {SC_WORDING_SIGN_IN,
     "(?i)(invalid|bad|missing|incorrect|expired|verify)[ _]?(csrf|xsrf|authenticity)|"
     "(csrf|xsrf)[\\w -]{0,24}?(invalid|mismatch|missing|fail|expired|incorrect|not match)"},
    {SC_WORDING_SERVER,
     "(?i)under (extreme|heavy|high) load|(server|service|site) (is )?overloaded"},
    {SC_WORDING_STALE_REQUEST,
     "(?i)persisted[ _]?query|cannot query field|query[ _]?(id )?not[ _]found|"
     "(unknown|unrecogni[sz]ed|unexpected) (field|argument|operation|query|param|method)"},
    {SC_WORDING_NOT_FOUND, "(?i)not[ _]?found|does ?n[o']t exist|no such|could not (find|resolve)"},
};

/* Overwrites each occurrence of `value` that is not a part of a longer word. */
static void blank_out(char *text, const char *value)
{
    size_t length = strlen(value);

    if (length < MIN_ECHO_LENGTH)
        return;
    for (const char *echo = text; (echo = sc_text_find_ascii_case(echo, -1, value));
         echo += length) {
        if ((echo == text || !g_ascii_isalpha(echo[-1])) && !g_ascii_isalpha(echo[length]))
            memset(text + (echo - text), '_', length);
    }
}

char *sc_without_arguments(const char *text, const ScJson *arguments)
{
    char *rest = g_strdup(text);

    for (size_t i = 0; i < sc_json_length(arguments); i++) {
        const char *value = sc_json_string(sc_json_at(arguments, i));

        if (!value)
            continue;

        g_autofree char *as_a_page_shows_it = sc_text_collapse(value, -1);

        blank_out(rest, value);
        blank_out(rest, as_a_page_shows_it);
    }
    return rest;
}

bool sc_asks_to_sign_in(const char *text, const ScJson *arguments)
{
    g_autofree char *words = sc_without_arguments(text, arguments);

    return sc_regex_occurs(ASKS_TO_SIGN_IN, words, -1);
}

ScWording sc_wording_of(const char *text, const ScJson *arguments)
{
    g_autofree char *words = sc_without_arguments(text, arguments);

    for (size_t i = 0; i < G_N_ELEMENTS(wordings); i++) {
        if (sc_regex_occurs(wordings[i].pattern, words, -1))
            return wordings[i].wording;
    }
    return SC_WORDING_NONE;
}

char *sc_answer_words(ScAnswer *answer)
{
    return sc_answer_excerpt(answer, SC_MAX_WORDS_BYTES);
}
