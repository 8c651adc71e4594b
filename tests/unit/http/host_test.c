#include "http/host.h"

#include <arpa/inet.h>

#include "support.h"

static bool allows(const char *address, GError **error)
{
    const ScAccess access = {0};
    struct sockaddr_in four = {.sin_family = AF_INET};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6};

    if (inet_pton(AF_INET, address, &four.sin_addr) == 1)
        return sc_http_check_socket(&access, "https://a.test/", (struct sockaddr *)&four,
                                    sizeof four, error);
    g_assert_cmpint(inet_pton(AF_INET6, address, &six.sin6_addr), ==, 1);
    return sc_http_check_socket(&access, "https://a.test/", (struct sockaddr *)&six, sizeof six,
                                error);
}

/* Nothing is connected to: the addresses are only judged. */
static void test_a_public_name_is_judged_by_its_address(void)
{
    static const char *const refused[] = {"127.0.0.1", "10.1.2.3", "::1", "::ffff:192.168.0.1"};

    g_assert_true(allows("93.184.216.34", NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_false(allows(refused[i], &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_FORBIDDEN);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/host/socket", test_a_public_name_is_judged_by_its_address);
    return g_test_run();
}
