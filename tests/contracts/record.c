/* Prints the contract that an operation's recorded answers show. record.py runs it.
 *
 *     record_contract SPEC OPERATION CONTENT_TYPE ANSWER...
 *
 * The samples have no arguments, because a recording cannot show what another value would give. */
#include <stdio.h>
#include <stdlib.h>

#include "contract/contract.h"
#include "extract/extract.h"
#include "spec/site.h"

enum {
    SPEC = 1,
    OPERATION,
    CONTENT_TYPE,
    FIRST_ANSWER
};

static void stop_on(const GError *error)
{
    if (error) {
        g_printerr("%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static GBytes *read_file(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *text = NULL;
    gsize length = 0;

    g_file_get_contents(path, &text, &length, &error);
    stop_on(error);
    return g_bytes_new_take(text, length);
}

/* Returns the contract, which may be NULL, widened by the answer in the file. */
static ScJson *add_answer(const ScJson *contract, const ScOperation *op, const char *type,
                          const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScResponse) response = sc_response_new(200, op->request->url);

    sc_headers_add(response->headers, "content-type", type);
    g_bytes_unref(response->body);
    response->body = read_file(path);

    g_autoptr(ScAnswer) answer = sc_answer_new(response);
    g_autoptr(ScJson) arguments = sc_json_new_object();
    g_autoptr(ScJson) rows = sc_extract_data(op->recipe, answer, arguments, &error);
    ScSample sample = {arguments, answer, rows};

    stop_on(error);
    return contract ? sc_contract_widen(contract, op->recipe, &sample)
                    : sc_contract_record(op, &sample, 1);
}

int main(int argc, char **argv)
{
    if (argc <= FIRST_ANSWER)
        return EXIT_FAILURE;

    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) spec = read_file(argv[SPEC]);
    g_autoptr(ScSite) site = sc_site_parse(spec, &error);
    const ScOperation *op = site ? sc_site_find_operation(site, argv[OPERATION], &error) : NULL;
    g_autoptr(ScJson) contract = NULL;

    stop_on(error);
    for (int i = FIRST_ANSWER; i < argc; i++) {
        g_autoptr(ScJson) earlier = contract;

        contract = add_answer(earlier, op, argv[CONTENT_TYPE], argv[i]);
    }

    g_autofree char *text = contract ? sc_json_to_string(contract) : NULL;

    return text && puts(text) >= 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
