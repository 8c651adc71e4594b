/* The specs inside the program. */
#include "store/bundled.h"

#include "contract/contract.h"

/* A contract that was recorded for another recipe checks nothing, and no call would say so. */
static void test_a_recorded_operation_has_the_contract_of_its_recipe(void)
{
    guint recorded = 0;

    for (const ScBundle *bundle = sc_bundles; bundle->name; bundle++) {
        g_autoptr(ScSite) site = sc_bundle_parse(bundle, NULL);

        g_assert_nonnull(site);
        for (guint i = 0; i < site->operations->len; i++) {
            const ScOperation *op = site->operations->pdata[i];

            if (!sc_json_get(sc_json_get(op->version, "tested"), "date"))
                continue;
            recorded++;
            if (!sc_contract_describes(op->contract, op->recipe))
                g_error("%s %s: run tests/contracts/record.py", bundle->name, op->name);
        }
    }
    g_assert_cmpuint(recorded, >, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/bundled/contracts", test_a_recorded_operation_has_the_contract_of_its_recipe);
    return g_test_run();
}
