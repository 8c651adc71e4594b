#include "answers.h"

static gint64 version_of(const char *keys)
{
    g_autoptr(ScSite) site = sc_site_new();

    site->name = g_strdup("shop");
    site->base_url = g_strdup("https://shop.test");
    g_ptr_array_add(site->operations, test_operation("{}"));
    g_ptr_array_add(site->operations, test_operation(keys));
    ((ScOperation *)site->operations->pdata[0])->name[0] = 'k';

    g_autoptr(ScJson) json = sc_site_to_json(site);
    g_autoptr(ScSite) again = sc_site_from_json(json, NULL);
    g_autoptr(ScJson) rewritten = sc_site_to_json(again);
    const ScJson *operations = sc_json_get(json, "operations");
    gint64 version = sc_json_get_integer(json, "formatVersion", 0);

    g_assert_true(sc_json_equal(json, rewritten));
    g_assert_null(sc_json_get(sc_json_at(operations, 0), "formatVersion"));
    g_assert_cmpint(sc_json_get_integer(sc_json_at(operations, 1), "formatVersion", 1), ==,
                    version);
    return version;
}

#define RECIPE(keys) "{'response':{" keys "}}"
#define FIELD(spec) RECIPE("'html':{'items':'li','fields':{'a':'b','c':'" spec "'}}")

static void test_lowest_version(void)
{
    static const struct {
        const char *keys;
        int version;
    } cases[] = {
        {"{'proof':'browser'}", 1},
        {RECIPE("'followsRefresh':false,'extract':'a.playlist()'"), 1},
        {RECIPE("'pick':['a=b~x || y','c=text:p','d=link:/{id}'],'where':['a=b!=c']"), 1},
        {FIELD("a:contains(\\'x || ::own\\')@href"), 1},
        {RECIPE("'followsRefresh':true"), 2},
        {RECIPE("'charset':'gbk'"), 2},
        {RECIPE("'until':'a=b'"), 2},
        {RECIPE("'format':'xml'"), 2},
        {RECIPE("'format':'csv'"), 2},
        {RECIPE("'extract':'zip()'"), 2},
        {RECIPE("'pick':['a','b=c[*].join(\\', \\')']"), 2},
        {RECIPE("'pick':['a=b || c']"), 2},
        {RECIPE("'pick':['a=text:${b}']"), 2},
        {RECIPE("'where':['a!=b']"), 2},
        {RECIPE("'html':{'items':'li','fields':{},'hidden':'del'}"), 2},
        {RECIPE("'html':{'items':'li','fields':{},'within':'a'}"), 2},
        {FIELD("column(2)"), 2},
        {FIELD("all:above(h2)"), 2},
        {FIELD("a || b"), 2},
        {FIELD("p::line(2)"), 2},
        {"{'paging':{'param':'after','nextLink':'a@data-next::link'}}", 2},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].keys);
        g_assert_cmpint(version_of(cases[i].keys), ==, cases[i].version);
    }
}

static void test_newer_operation(void)
{
    g_autoptr(ScJson) json = test_json("{'formatVersion':3}");
    g_autoptr(GError) error = NULL;

    g_assert_null(sc_operation_from_json(json, &error));
    assert_contains(error->message, "version 3 is newer");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/spec/version/lowest", test_lowest_version);
    g_test_add_func("/spec/version/newer-operation", test_newer_operation);
    return g_test_run();
}
