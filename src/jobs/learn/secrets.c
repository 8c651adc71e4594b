#include "learn/secrets.h"

#include "base/names.h"
#include "base/text.h"
#include "infer/origins.h"
#include "policy/names.h"
#include "policy/tokens.h"
#include "template/layers.h"
#include "json/rows.h"

#define MIN_EXAMPLE_LENGTH 3 /* a shorter one occurs in any token by chance */
/* Tracing a token reads every earlier answer. Past this many, a long one is a secret untraced. */
#define MAX_TOKENS_TRACED 200

static bool remembers_example(const char *name, const char *value, const ScJson *examples)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(examples);
    g_autoptr(GString) decoded = sc_form_decode(value, -1);

    if (sc_is_login_cookie(name, value) || sc_name_suggests_secret(name))
        return false;

    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];

        if (strlen(text) >= MIN_EXAMPLE_LENGTH &&
            (strstr(value, text) || strstr(decoded->str, text)))
            return true;
    }
    return false;
}

/* A value that was kept for its look alone may be an id, which the user has now typed. */
static bool is_typed_id(const ScSecret *secret, const ScJson *examples)
{
    g_autofree char *typed = sc_json_to_string(examples);

    return secret->kind == SC_SECRET_VALUE && !sc_name_suggests_secret(secret->name) &&
           strstr(typed, secret->value);
}

void sc_secrets_add(ScRedactor *redactor, const ScCredentials *credentials, const ScJson *examples)
{
    g_autoptr(ScCredentials) kept = sc_credentials_copy(credentials);

    for (guint i = kept->cookies->len; i-- > 0;) {
        const ScCookie *cookie = kept->cookies->pdata[i];

        if (remembers_example(cookie->name, cookie->value, examples))
            g_ptr_array_remove_index(kept->cookies, i);
    }
    for (guint i = kept->secrets->len; i-- > 0;) {
        const ScSecret *secret = kept->secrets->pdata[i];

        if ((sc_secret_is_web_storage(secret) &&
             remembers_example(secret->name, secret->value, examples)) ||
            is_typed_id(secret, examples))
            g_ptr_array_remove_index(kept->secrets, i);
    }
    sc_redactor_add_credentials(redactor, kept);
}

static void add_credential_headers(ScRedactor *redactor, const ScHeaders *headers)
{
    for (guint i = 0; i < headers->len; i++) {
        const ScHeader *header = headers->pdata[i];
        const char *after_scheme = strrchr(header->value, ' ');
        const char *token = after_scheme ? after_scheme + 1 : header->value;

        if (sc_is_credential_header(header->name) && sc_looks_random(token)) {
            g_autofree char *label = g_strconcat("session:", header->name, NULL);

            sc_redactor_add(redactor, label, token);
        }
    }
}

void sc_secrets_add_capture(ScRedactor *redactor, const ScCapture *capture, const ScJson *examples)
{
    sc_secrets_add(redactor, capture->credentials, examples);
    for (guint i = 0; i < capture->exchanges->len; i++)
        add_credential_headers(
            redactor, ((const ScExchange *)capture->exchanges->pdata[i])->request->headers);
}

static void add_credential_fields(ScRedactor *redactor, const ScRequest *request,
                                  GPtrArray *example_texts)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *name = sc_place_name(leaf->at);
        g_autofree char *label = g_strconcat("session:", name, NULL);
        bool is_secret = sc_is_credential_field(name, leaf->text) ||
                         sc_text_find_ascii_case(name, -1, "password");

        if (is_secret && leaf->type == SC_JSON_STRING &&
            !sc_redactor_find(redactor, leaf->text, -1) &&
            !sc_names_contain(example_texts, leaf->text))
            sc_redactor_add(redactor, label, leaf->text);
    }
}

typedef struct {
    ScRedactor *redactor;
    const ScCapture *capture;
    const char *examples;
    GHashTable *seen; /* a set of char * */
} Tracing;

/* A token that the user typed is hidden in a query, where keys go, and shown in a path. */
static bool is_secret(const Tracing *tracing, const ScExchange *exchange, const ScLeaf *leaf,
                      const char *token)
{
    if (g_hash_table_size(tracing->seen) > MAX_TOKENS_TRACED)
        return !sc_is_short_token(token);

    ScOrigin origin = sc_token_origin(tracing->capture, exchange, token);

    if (sc_is_short_token(token))
        return sc_origin_is_private(origin);
    if (origin == SC_ORIGIN_USER)
        return sc_place_starts_in(leaf->at, SC_LAYER_QUERY);
    return origin != SC_ORIGIN_PUBLIC;
}

static void add_tokens(const Tracing *tracing, const ScExchange *exchange,
                       bool (*next_token)(const char *, ScTokenSpan *))
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(exchange->request);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];

        if (leaf->type != SC_JSON_STRING || leaf->encloses || sc_place_is_echo(leaf->at) ||
            sc_place_is_browser_made(leaf->at))
            continue;
        for (ScTokenSpan span = {0}; next_token(leaf->text, &span);) {
            g_autofree char *token = g_strndup(leaf->text + span.start, span.end - span.start);

            if (g_hash_table_add(tracing->seen, g_strdup(token)) &&
                !strstr(tracing->examples, token) &&
                !sc_redactor_find(tracing->redactor, token, -1) &&
                is_secret(tracing, exchange, leaf, token))
                sc_redactor_add(tracing->redactor, "token", token);
        }
    }
}

void sc_secrets_add_tokens(ScRedactor *redactor, const ScCapture *capture, const ScJson *examples)
{
    g_autofree char *typed = sc_json_to_string(examples);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Tracing tracing = {redactor, capture, typed, seen};

    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (exchange->kind == SC_RESOURCE_ASSET || exchange->kind == SC_RESOURCE_SCRIPT)
            continue;
        add_tokens(&tracing, exchange, sc_token_next);
        add_tokens(&tracing, exchange, sc_short_token_next);
    }
}

void sc_secrets_add_fields(ScRedactor *redactor, const ScCapture *capture, const ScJson *examples)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(examples);

    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (exchange->kind != SC_RESOURCE_ASSET)
            add_credential_fields(redactor, exchange->request, texts);
    }
}
