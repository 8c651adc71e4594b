#include "http/failure.h"

#include "http/environment.h"

typedef struct {
    CURLcode result;
    ScErrorCode code;
    const char *what; /* the message, after the origin */
    const char *advice;
} Fault;

static const Fault *find_fault(CURLcode result)
{
    static const Fault faults[] = {
        {CURLE_COULDNT_RESOLVE_HOST, SC_ERROR_NETWORK, "has a host name that was not found",
         "check the address and this machine's network, then try again"},
        {CURLE_COULDNT_RESOLVE_PROXY, SC_ERROR_NETWORK, "is behind a proxy that was not found"},
        {CURLE_PROXY, SC_ERROR_NETWORK, "was not reached through the proxy"},
        {CURLE_COULDNT_CONNECT, SC_ERROR_NETWORK, "could not be reached"},
        {CURLE_OPERATION_TIMEDOUT, SC_ERROR_TIMEOUT, "did not answer in time"},
        {CURLE_GOT_NOTHING, SC_ERROR_NETWORK, "hung up without answering"},
        {CURLE_SEND_ERROR, SC_ERROR_NETWORK, "hung up"},
        {CURLE_RECV_ERROR, SC_ERROR_NETWORK, "hung up"},
        {CURLE_PARTIAL_FILE, SC_ERROR_SERVER, "cut its answer short"},
        {CURLE_OUT_OF_MEMORY, SC_ERROR_SERVER, "sent a header past libcurl's limit of 100 KiB"},
        {CURLE_PEER_FAILED_VERIFICATION, SC_ERROR_TLS, "has a certificate that is not trusted"},
        {CURLE_SSL_CONNECT_ERROR, SC_ERROR_TLS, "failed the TLS handshake",
         "check that the site serves https at this port"},
        {CURLE_SSL_CACERT_BADFILE, SC_ERROR_TLS, "cannot be checked without trusted certificates",
         "check the file that SSL_CERT_FILE or CURL_CA_BUNDLE names"},
        {CURLE_URL_MALFORMAT, SC_ERROR_INPUT, "has an address that cannot be sent"},
    };
    static const Fault other = {.code = SC_ERROR_SERVER, .what = "sent a broken answer"};

    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        if (faults[i].result == result)
            return &faults[i];
    }
    return &other;
}

bool sc_http_fail(CURLcode result, const char *detail, const ScUrl *url, bool was_sent,
                  GError **error)
{
    const Fault *fault = find_fault(result);
    const char *proxy = sc_proxy_variable(url);

    /* This message of libcurl's is not passed on, because it quotes the proxy's password. */
    if (proxy && g_str_has_prefix(detail, "Unsupported proxy")) {
        sc_fail(error, SC_ERROR_INPUT, "%s is not the address of a proxy", proxy);
        return sc_advise(error, "write it as http://HOST:PORT or socks5h://HOST:PORT");
    }
    sc_fail(error, fault->code, "%s %s (%s)", url->origin, fault->what,
            *detail ? detail : curl_easy_strerror(result));
    if (proxy && !was_sent && fault->code == SC_ERROR_NETWORK)
        return sc_advise(error, "check the server, and the proxy that %s names", proxy);
    return fault->advice && sc_advise(error, "%s", fault->advice);
}
