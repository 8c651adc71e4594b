#include "spec/params.h"
#include "support.h"

static GPtrArray *new_params(void)
{
    g_autoptr(ScJson) json =
        test_json("[{'name':'query'},{'name':'count','type':'number','required':false},"
                  "{'name':'deep','type':'boolean','required':false},"
                  "{'name':'tags','type':'array','required':false},"
                  "{'name':'sort','enum':['new','top'],'default':'new'},"
                  "{'name':'id','pattern':'\\\\d+','hint':'digits','required':false,'example':7},"
                  "{'name':'page','min':1,'max':9,'required':false}]");
    GPtrArray *params = g_ptr_array_new_with_free_func((GDestroyNotify)sc_param_free);

    for (size_t i = 0; i < sc_json_length(json); i++)
        g_ptr_array_add(params, sc_param_from_json(sc_json_at(json, i), NULL));
    return params;
}

static ScJson *bind_text(const char *text, GError **error)
{
    g_autoptr(GPtrArray) params = new_params();
    g_autoptr(ScJson) arguments = test_json(text);

    return sc_params_bind(params, arguments, error);
}

static void test_conversion(void)
{
    static const char *const cases[][2] = {
        {"{'query':12,'id':null}", "{'query':'12','sort':'new'}"},
        {"{'query':'[1]','tags':'[1]','deep':'True'}",
         "{'query':'[1]','deep':true,'tags':[1],'sort':'new'}"},
        {"{'query':'','count':'4634343214213523454001'}",
         "{'query':'','count':4634343214213523454001,'sort':'new'}"},
        {"{'query':'','count':'-007'}", "{'query':'','count':-7,'sort':'new'}"},
        {"{'query':'','count':'1e3'}", "{'query':'','count':1000,'sort':'new'}"},
        {"{'query':'','count':'1.10'}", "{'query':'','count':1.10,'sort':'new'}"},
        {"{'query':'','page':9,'sort':'top'}", "{'query':'','sort':'top','page':'9'}"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) bound = bind_text(cases[i][0], NULL);

        assert_json(bound, cases[i][1]);
    }
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"{}", "the required argument \"query\" is missing"},
        {"[1]", "must be a JSON object"},
        {"{'qeury':'a'}", "unknown argument \"qeury\"; did you mean \"query\"?"},
        {"{'query':{}}", "must be text"},
        {"{'query':'a','count':'0x10'}", "must be a number"},
        {"{'query':'a','count':''}", "must be a number"},
        {"{'query':'a','count':1e20}", "plain digits"},
        {"{'query':'a','deep':'1'}", "must be true or false"},
        {"{'query':'a','tags':'{}'}", "must be a JSON array"},
        {"{'query':'a','sort':'tpo'}", "one of new, top, not \"tpo\"; did you mean \"top\"?"},
        {"{'query':'a','id':'12\\n'}", "must be digits"},
        {"{'query':'a','id':'12\\u0000/..'}", "NUL"},
        {"{'query':'a','count':'12\\u00003'}", "NUL"},
        {"{'query':'a','page':'0'}", "at least 1"},
        {"{'query':'a','page':'10'}", "at most 9"},
        {"{'query':'a','page':'last'}", "must be a number"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(bind_text(cases[i][0], &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
        assert_contains(error->message, cases[i][1]);
        g_assert_nonnull(sc_error_advice(error));
    }
}

static void test_schema(void)
{
    g_autoptr(GPtrArray) params = new_params();
    g_autoptr(ScJson) schema = sc_params_schema(params);
    const ScJson *properties = sc_json_get(schema, "properties");

    assert_json(sc_json_get(schema, "required"), "['query']");
    assert_json(sc_json_get(properties, "tags"), "{'type':'array','items':{}}");
    assert_json(sc_json_get(properties, "sort"),
                "{'type':'string','enum':['new','top'],'default':'new'}");
    assert_json(
        sc_json_get(properties, "id"),
        "{'type':'string','description':'digits','pattern':'^(?:\\\\d+)$','examples':['7']}");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/params/conversion", test_conversion);
    g_test_add_func("/params/refusals", test_refusals);
    g_test_add_func("/params/schema", test_schema);
    return g_test_run();
}
