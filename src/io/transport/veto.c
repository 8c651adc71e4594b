#include "transport/veto.h"

#include "http/host.h"
#include "transport/politeness.h"

static bool allows_request(const ScRequest *request, ScResourceKind kind, void *user_data,
                           GError **error)
{
    ScClient *client = user_data;

    return sc_http_check_host(client->access, request->url, error) &&
           (kind != SC_RESOURCE_DOCUMENT ||
            sc_politeness_check_robots(client, request->url, error));
}

static bool allows_address(const char *url, const char *address, void *user_data, GError **error)
{
    const ScClient *client = user_data;

    return sc_access_check_address(client->access, url, address, error);
}

ScVeto sc_client_veto(ScClient *client)
{
    return (ScVeto){
        .allows_request = client->access || client->obeys_robots ? allows_request : NULL,
        .allows_address = client->access ? allows_address : NULL,
        .user_data = client,
    };
}
