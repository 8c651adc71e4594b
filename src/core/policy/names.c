#include "policy/names.h"

#include <math.h>
#include <string.h>

#include "base/regex.h"
#include "base/text.h"

#define MIN_RANDOM_LENGTH 16
#define MIN_RANDOM_BITS 3.0
#define MIN_CREDENTIAL_LENGTH 8

#define IDENTIFIER_NAME "(?i)(^|[^a-z])([ug]?u?ids?|pk)$"
#define CAMEL_CASE_IDENTIFIER_NAME "[a-z](Ids?|IDs?|Uuid)$"
#define REVISION_NAME                                                                         \
    "(?i)^_?(rev|sha|etag|if-match|if-unmodified-since|last-modified|seq)$|revision|rev_?id|" \
    "^(lock_?|row_?|base_?|expected_?|_)?version$|^(updated|modified)_?(at|on)?$"

/* Names are matched against these patterns without regard to case. */

static const char *const credential_headers[] = {
    "authorization",
    "proxy-authorization",
    "x-*token",
    "x-csrf*",
    "x-xsrf*",
    "csrf-token",
    "xsrf-token",
    "x-goog-batchexecute-bgr",
    "x-client-transaction-id",
    "x-fb-lsd",
    "x-ig-www-claim",
    NULL,
};

static const char *const credential_fields[] = {
    "at",         "fb_dtsg", "lsd",   "authenticity_token", "__requestverificationtoken",
    "*csrf*",     "*xsrf*",  "token", "access_token",       "accesstoken",
    "session_id", NULL,
};

static const char *const login_cookies[] = {
    "*auth_token*", "*access_token*", "sessionid", "session_id", "session",    "li_at", "sid",
    "*.sid",        "*_sid",          "*_session", "*-session",  "remember_*", NULL,
};

/* These are matched against each word of a name, where the lists above take the whole name. */
static const char *const secret_words[] = {
    "*token",    "*tokens",       "*secret",        "key",
    "apikey",    "accesskey",     "authkey",        "privatekey",
    "secretkey", "sesskey",       "sessionkey",     "signature",
    "sig",       "*password",     "*passwd",        "passphrase",
    "pwd",       "credential*",   "bearer",         "auth",
    "oauth",     "authorization", "authentication", "*sess",
    "*sessid",   "*session",      "*sessionid",     "sid",
    "jwt",       "*csrf*",        "*xsrf*",         NULL,
};

static const struct {
    const char *pattern;
    const char *kind;
} known_keys[] = {
    {"\\b(gh[pousr]_[A-Za-z0-9]{30}|github_pat_\\w{30})", "a GitHub token"},
    {"\\bglpat-[\\w-]{20}", "a GitLab token"},
    {"(?<![\\w-])sk-(?=[\\w-]{0,60}[A-Z0-9])[\\w-]{20}", "a secret API key"},
    {"\\b[sr]k_live_\\w{16}", "a Stripe key"},
    {"\\b(AKIA|ASIA)[0-9A-Z]{16}\\b", "an AWS access key"},
    {"\\bxox[abeprs]-[\\w-]{10}", "a Slack token"},
    {"-----BEGIN [A-Z ]{0,30}PRIVATE KEY", "a private key"},
};

static bool matches_any(const char *name, const char *const *patterns)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);

    for (const char *const *pattern = patterns; *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, lower))
            return true;
    }
    return false;
}

static double bits_per_character(const char *value, size_t length)
{
    size_t counts[G_MAXUINT8 + 1] = {0};
    double bits = 0;

    for (const char *at = value; *at; at++)
        counts[(guchar)*at]++;
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        double share = (double)counts[i] / (double)length;

        bits -= counts[i] > 0 ? share * log2(share) : 0;
    }
    return bits;
}

bool sc_looks_random(const char *value)
{
    size_t length = strlen(value);
    int classes = !!strpbrk(value, G_CSET_a_2_z) + !!strpbrk(value, G_CSET_A_2_Z) +
                  !!strpbrk(value, G_CSET_DIGITS);

    return length >= MIN_RANDOM_LENGTH && classes >= 2 && !strpbrk(value, " \t\r\n") &&
           !strstr(value, "://") && bits_per_character(value, length) >= MIN_RANDOM_BITS;
}

bool sc_is_credential_header(const char *name)
{
    return matches_any(name, credential_headers);
}

bool sc_is_credential_field(const char *name, const char *value)
{
    return strlen(value) >= MIN_CREDENTIAL_LENGTH && matches_any(name, credential_fields);
}

/* A word ends at anything but a letter, and where camelCase starts another. */
static size_t word_length(const char *word)
{
    size_t length = 0;

    while (g_ascii_isalpha(word[length]) &&
           !(length > 0 && g_ascii_islower(word[length - 1]) && g_ascii_isupper(word[length])))
        length++;
    return length;
}

bool sc_name_suggests_secret(const char *name)
{
    for (const char *at = name; *at;) {
        size_t length = word_length(at);
        g_autofree char *word = g_strndup(at, length);

        if (length > 0 && matches_any(word, secret_words))
            return true;
        at += MAX(length, 1);
    }
    return false;
}

bool sc_field_holds_token(const char *name, const char *value)
{
    return sc_is_credential_field(name, value) ||
           (sc_name_suggests_secret(name) && sc_looks_random(value));
}

bool sc_name_is_identifier(const char *name)
{
    return sc_regex_occurs(IDENTIFIER_NAME, name, -1) ||
           sc_regex_occurs(CAMEL_CASE_IDENTIFIER_NAME, name, -1);
}

bool sc_name_is_revision(const char *name)
{
    return sc_regex_occurs(REVISION_NAME, name, -1);
}

bool sc_is_login_cookie(const char *name, const char *value)
{
    if (sc_text_equal_ascii_case(name, "logged_in"))
        return sc_text_listed(value, (const char *const[]){"yes", "true", "1", NULL});
    return strlen(value) >= MIN_CREDENTIAL_LENGTH && matches_any(name, login_cookies);
}

const char *sc_known_key_kind(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_keys); i++) {
        if (sc_regex_occurs(known_keys[i].pattern, text, -1))
            return known_keys[i].kind;
    }
    return NULL;
}
