#include "http/host.h"

#include <netdb.h>

#include "base/url.h"

bool sc_http_check_socket(const ScAccess *access, const char *url, const struct sockaddr *address,
                          socklen_t length, GError **error)
{
    char text[NI_MAXHOST];

    if (getnameinfo(address, length, text, sizeof text, NULL, 0, NI_NUMERICHOST) != 0)
        return sc_fail(error, SC_ERROR_FORBIDDEN, "the address to connect to cannot be checked");
    return sc_access_check_address(access, url, text, error);
}

bool sc_http_check_host(const ScAccess *access, const char *url, GError **error)
{
    if (!sc_access_restricts(access, url))
        return true;

    g_autoptr(ScUrl) parsed = sc_url_parse(url, error);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    struct addrinfo *addresses;
    bool allowed = true;

    if (!parsed || !sc_access_check_url(access, url, error))
        return false;
    if (getaddrinfo(parsed->host, NULL, &hints, &addresses) != 0)
        return sc_fail(error, SC_ERROR_NETWORK,
                       "the host %s was not found, so its address cannot be checked", parsed->host);
    for (const struct addrinfo *next = addresses; next && allowed; next = next->ai_next)
        allowed = sc_http_check_socket(access, url, next->ai_addr, next->ai_addrlen, error);
    freeaddrinfo(addresses);
    return allowed;
}
