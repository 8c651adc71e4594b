#include "browser/proxy.h"

#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/url.h"

#define LOOPBACK_HOSTS "localhost,127.0.0.*,[::1]"

static const char *variable(const char *name)
{
    g_autofree char *upper = g_ascii_strup(name, -1);
    const char *value = g_getenv(name) ? g_getenv(name) : g_getenv(upper);

    return value && *value ? value : NULL;
}

/* Returns the proxy of that variable as scheme://host:port, which is all that the browser takes.
 * The browser does not know curl's socks5h, but its own socks5 means the same. */
static char *proxy_from(const char *name)
{
    const char *value = variable(name) ? variable(name) : variable("all_proxy");

    if (!value)
        return g_strdup("direct://");

    const char *scheme_end = strstr(value, "://");
    const char *authority = scheme_end ? scheme_end + strlen("://") : value;
    const char *host = strchr(authority, '@') ? strrchr(authority, '@') + 1 : authority;
    GString *rule = g_string_new_len(value, authority - value);

    g_string_replace(rule, "socks5h:", "socks5:", 1);
    g_string_replace(rule, "socks4a:", "socks4:", 1);
    return g_string_free(g_string_append_len(rule, host, (gssize)strcspn(host, "/")), FALSE);
}

static void add_exception(GString *rules, const char *prefix, const char *name,
                          bool for_sockets_too)
{
    if (for_sockets_too)
        g_string_append_printf(rules, ";%s%s", prefix, name);
    else
        g_string_append_printf(rules, ";http://%s%s;https://%s%s", prefix, name, prefix, name);
}

/* Returns the browser's list of hosts that bypass the proxy. To keep WebSockets from bypassing
 * it, each rule names http or https. Address ranges are then left out, since the browser ignores
 * the scheme of such a rule. */
static char *exceptions(bool for_sockets_too)
{
    g_autofree char *list = g_strjoin(",", LOOPBACK_HOSTS, variable("no_proxy"), NULL);
    g_auto(GStrv) hosts = g_strsplit_set(list, ", ", -1);
    GString *rules = g_string_new(for_sockets_too ? "" : "<-loopback>");

    for (char **host = hosts; *host; host++) {
        const char *name = *host + (**host == '.');

        if (!*name || (strchr(name, '/') && !for_sockets_too))
            continue;
        add_exception(rules, "", name, for_sockets_too);
        /* To curl, a name stands for its subdomains too. */
        if (g_ascii_isalpha(*name))
            add_exception(rules, "*.", name, for_sockets_too);
    }
    return g_string_free(rules, FALSE);
}

static char *rules_for_pages(void)
{
    g_autofree char *http = proxy_from("http_proxy");
    g_autofree char *https = proxy_from("https_proxy");

    return g_strdup_printf("http=%s;https=%s", http, https);
}

void sc_proxy_add_flags(GPtrArray *words)
{
    if (!variable("http_proxy") && !variable("https_proxy") && !variable("all_proxy"))
        return;

    g_autofree char *rules = rules_for_pages();
    g_autofree char *bypass = exceptions(true);

    g_ptr_array_add(words, g_strconcat("--proxy-server=", rules, NULL));
    g_ptr_array_add(words, g_strconcat("--proxy-bypass-list=", bypass, NULL));
}

static ScJson *credentials_from(const char *userinfo)
{
    size_t length = strcspn(userinfo, ":");
    g_autoptr(GString) user = sc_percent_decode(userinfo, (gssize)length);
    g_autoptr(GString) password = sc_percent_decode(userinfo + length + !!userinfo[length], -1);
    ScJson *answer = sc_json_new_object();

    sc_json_set_string(answer, "response", "ProvideCredentials");
    sc_json_set_string(answer, "username", user->str);
    sc_json_set_string(answer, "password", password->str);
    return answer;
}

ScJson *sc_proxy_credentials(const char *origin)
{
    static const char *const names[] = {"https_proxy", "http_proxy", "all_proxy"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *value = variable(names[i]);
        g_autofree char *address =
            value ? g_strconcat(strstr(value, "://") ? "" : "http://", value, NULL) : NULL;
        g_autoptr(ScUrl) proxy = sc_url_parse(address, NULL);

        if (proxy && proxy->userinfo && sc_url_same_origin(proxy->origin, origin))
            return credentials_from(proxy->userinfo);
    }
    return NULL;
}

int sc_proxy_block_websockets(ScJson *parameters, GError **error)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    int holder = socket(AF_INET, SOCK_STREAM, 0);

    /* A socket that is bound and never listens refuses connections, and nobody else can take its
     * port. */
    if (holder < 0 || bind(holder, (struct sockaddr *)&address, length) != 0 ||
        getsockname(holder, (struct sockaddr *)&address, &length) != 0) {
        sc_fail(error, SC_ERROR_BROWSER, "cannot reserve a local port: %s", g_strerror(errno));
        if (holder >= 0)
            close(holder);
        return -1;
    }

    g_autofree char *rules = rules_for_pages();
    g_autofree char *bypass = exceptions(false);

    sc_json_set_printf(parameters, "proxyServer", "%s;socks=127.0.0.1:%d", rules,
                       ntohs(address.sin_port));
    sc_json_set_string(parameters, "proxyBypassList", bypass);
    return holder;
}
