#include "spec/site.h"
#include "support.h"

#define SITE(operations) \
    "{'name':'shop','baseUrl':'https://shop.test','operations':[" operations "]}"
#define READ(more)                                                                          \
    "{'name':'find','readOnly':true,'request':{'method':'get','url':'https://shop.test/'}," \
    "'trigger':{'url':'https://shop.test/'}" more "}"
#define LOOKUP(slot)                                                                      \
    "{'at':['body'],'path':'id','from':{'request':{'method':'GET','url':'https://a.test/" \
    "'},'slots':[" slot "]}}"

static const char every_key[] =
    "{'formatVersion':1,'name':'shop','baseUrl':'https://shop.test','displayName':'Shop',"
    "'description':'A shop','aliases':['shop.example'],'loginCookies':['sid'],"
    "'pace':{'minIntervalMs':2000,'perHour':60,'burst':3},'shared':{'from':'x'},'colour':[1.10],"
    "'operations':[{'name':'add','description':'Adds','readOnly':false,'mood':'calm',"
    "'params':[{'name':'q','type':'number','required':false,'description':'d','example':3,"
    "'default':4,'pattern':'.','hint':'h','enum':['3','4'],'min':1,'max':9,'unit':'kg'}],"
    "'request':{'method':'POST','url':'https://shop.test/a','headers':{'a':'1','b':['2','3','4']},"
    "'bodyBase64':'/wAB','http':2},"
    "'slots':[{'param':'q','at':['query:q'],'template':'{q}!','escape':'url','weight':1},"
    "{'ref':'cookie:a:b','at':['header:a'],'transform':'url-decode'},"
    "{'ref':'session:t','at':['header:t']},{'gen':'uuid','at':['header:u']},"
    "{'clock':{'format':'seconds','offsetMs':-5},'at':['query:t']},"
    "{'handshake':{'status':409},'header':'x-id','at':['header:x-id']},"
    "{'from':{'request':{'method':'GET','url':'https://shop.test/l','headers':{}},'slots':[]},"
    "'path':'id','rows':'all','where':'name={q}','at':['path:1']}],"
    "'volatile':[{'at':['query:h'],'shape':{'charset':'hex','length':8},'anchor':'h'}],"
    "'trigger':{'url':'https://shop.test/{q}','softFrom':'https://shop.test/',"
    "'steps':[{'action':'click','selector':'a','button':'right'},{'action':'wait','ms':0}],"
    "'confirms':[{'step':0,'digest':'ab'}],'companions':[{'path':'/log'}]},"
    "'match':{'method':'POST','host':'shop.test','path':'/a','operationName':'Add'},"
    "'response':{'format':'html','contentType':'text/html','xssiPrefix':'x','extract':'[0]',"
    "'html':{'items':'li','fields':{'b':'b','a':''},'empty':'p'},'where':['a~{q}'],'pick':['a'],"
    "'required':['a'],'rendered':true,'noResults':{'kind':'list'},'shape':{'a':'string'},'key':'a'}"
    ","
    "'paging':{'param':'q','nextLink':'a@href'},'minTier':2,'learnedLoggedIn':true,"
    "'learnedAt':'2026-01-01T00:00:00Z','public':['a'],'unproven':{'params':['q'],'reason':'r'},"
    "'checks':[{'args':{'q':3},'expect':'empty','purpose':'p'}],"
    "'links':[{'from':'a','to':{'op':'add','arg':'q'},'transform':'~.'}],"
    "'readback':{'op':'list','args':{},'find':{'field':'a','equals':'{q}'}},'success':'status=302',"
    "'signedIn':{'a':1},'verification':{'b':2},'obeysRobots':true,'madeByAgent':true,"
    "'publicOnly':true,'version':{'hash':'h'}}]}";

static ScSite *read_site(const char *text, GError **error)
{
    g_autoptr(ScJson) json = test_json(text);

    return sc_site_from_json(json, error);
}

static void test_every_key_survives(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScJson) original = test_json(every_key);
    g_autoptr(ScSite) site = read_site(every_key, &error);

    g_assert_no_error(error);

    g_autoptr(ScSite) copy = sc_site_copy(site);

    g_clear_pointer(&site, sc_site_free);

    g_autoptr(ScJson) written = sc_site_to_json(copy);
    g_autofree char *expected = sc_json_to_canonical(original);
    g_autofree char *actual = sc_json_to_canonical(written);
    const ScOperation *operation = copy->operations->pdata[0];

    g_assert_cmpstr(actual, ==, expected);
    g_assert_cmpmem(g_bytes_get_data(operation->request->body, NULL),
                    g_bytes_get_size(operation->request->body), "\xff\0\1", 3);
}

static void test_defaults(void)
{
    g_autoptr(ScSite) site = read_site(SITE(READ(",'params':[{'name':'q'}],'paging':null")), NULL);
    const ScOperation *operation = site->operations->pdata[0];
    const ScParam *param = operation->params->pdata[0];

    g_assert_cmpstr(operation->request->method, ==, "GET");
    g_assert_cmpint(operation->min_tier, ==, 1);
    g_assert_cmpint(operation->recipe->format, ==, SC_FORMAT_JSON);
    g_assert_null(operation->paging);
    g_assert_true(param->required);
    g_assert_cmpint(param->type, ==, SC_JSON_STRING);
}

static void test_faults_name_their_place(void)
{
    static const char *const cases[][2] = {
        {"[]", "expected an object, found a list"},
        {"{'formatVersion':3}", "formatVersion: version 3 is newer"},
        {"{'name':'a','basUrl':'x'}", "unknown key \"basUrl\"; did you mean \"baseUrl\"?"},
        {"{'name':'../a','baseUrl':'https://a.test'}", "name: \"../a\" cannot be a site's name"},
        {"{'name':'a','baseUrl':'file:///etc'}", "baseUrl: "},
        {"{'name':'a','baseUrl':'https://a.test','pace':{'perHour':0}}",
         "pace.perHour: expected a whole number from 1 to 3600"},
        {SITE(READ("") "," READ("")), "operations: two are named \"find\""},
        {SITE(READ(",'readOnly':null")), "operations[0]: \"readOnly\" is missing"},
        {SITE(READ(",'readOnly':'false'")), "readOnly: expected true or false, found text"},
        {SITE(READ(",'publiconly':true")), "did you mean \"publicOnly\"?"},
        {SITE(READ(",'request':{'method':'GET','url':'ftp://a.test/'}")),
         "operations[0].request.url: \"ftp://a.test/\" is not an http or https address"},
        {SITE(READ(",'request':{'method':'GET.','url':'http://a.test/'}")), "request.method"},
        {SITE(READ(",'request':{'method':'GET / x','url':'http://a.test/'}")), "request.method"},
        {SITE(READ(
             ",'request':{'method':'GET','url':'http://a.test/','headers':{'a':'1\\r\\nb: 2'}}")),
         "request.headers: \"a\" must be one line"},
        {SITE(READ(",'params':[{'name':'q','type':'strng'}]")), "did you mean \"string\"?"},
        {SITE(READ(",'params':[{'name':'query'}],'slots':[{'param':'qurey','at':['body']}]")),
         "operations[0].slots[0].param: there is no param \"qurey\"; did you mean \"query\"?"},
        {SITE(READ(",'slots':[{'script':'x','at':['body']}]")), "unknown kind of slot \"script\""},
        {SITE(READ(",'slots':[{'gen':'ulid','at':['body']}]")), "unknown kind of slot"},
        {SITE(READ(",'slots':[{'gen':'uuid','ref':'cookie:a','at':['body']}]")), "exactly one"},
        {SITE(READ(",'slots':[{'gen':'uuid','at':[]}]")), "slots[0].at: expected at least one"},
        {SITE(READ(",'slots':[" LOOKUP(LOOKUP(LOOKUP(LOOKUP(LOOKUP(""))))) "]")), "more than 4"},
        {SITE(READ(",'paging':{'param':'page'}")), "paging.param: there is no param \"page\""},
        {SITE(READ(",'response':{'pick':['a',1]}")), "response.pick[1]: expected text"},
        {SITE(READ(",'readback':{'op':'a','fnid':{}}")), "readback.fnid: a readback takes only"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(ScSite) site = read_site(cases[i][0], &error);

        g_assert_null(site);
        g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_typed_pieces_refuse_unknown_keys(void)
{
    g_autoptr(ScJson) recipe = test_json("{'items':'li','fields':{},'emty':'p'}");
    g_autoptr(ScJson) steps = test_json("[{'action':'wait'},{'action':'fill','value':3}]");
    g_autoptr(GError) error = NULL;

    g_assert_null(sc_html_recipe_from_json(recipe, &error));
    g_assert_cmpstr(error->message, ==, "unknown key \"emty\"; did you mean \"empty\"?");
    g_clear_error(&error);
    g_assert_null(sc_steps_from_json(steps, &error));
    g_assert_cmpstr(error->message, ==, "steps[1]: fill needs a \"selector\"");
}

static void test_own_operation_leaves_the_others_shared(void)
{
    g_autoptr(ScSite) site = read_site(every_key, NULL);
    g_autoptr(ScJson) json = test_json(READ(""));
    g_autoptr(ScOperation) own = sc_operation_from_json(json, NULL);

    sc_site_put_operation(site, own);
    assert_json(sc_operation_sharing(site, site->operations->pdata[0]), "{'from':'x'}");
    g_assert_null(sc_operation_sharing(site, site->operations->pdata[1]));
}

static void test_hash_ignores_local_records(void)
{
    static const char *const texts[] = {READ(""), READ(",'learnedAt':'x','version':{},'shared':{}"),
                                        READ(",'minTier':2")};
    g_autoptr(GPtrArray) hashes = g_ptr_array_new_with_free_func(g_free);

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(ScJson) json = test_json(texts[i]);
        g_autoptr(ScOperation) operation = sc_operation_from_json(json, NULL);

        g_ptr_array_add(hashes, sc_operation_hash("shop", operation));
    }
    g_assert_cmpstr(hashes->pdata[0], ==, hashes->pdata[1]);
    g_assert_cmpstr(hashes->pdata[0], !=, hashes->pdata[2]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/spec/every-key-survives", test_every_key_survives);
    g_test_add_func("/spec/defaults", test_defaults);
    g_test_add_func("/spec/faults-name-their-place", test_faults_name_their_place);
    g_test_add_func("/spec/typed-pieces", test_typed_pieces_refuse_unknown_keys);
    g_test_add_func("/spec/own-operation", test_own_operation_leaves_the_others_shared);
    g_test_add_func("/spec/hash", test_hash_ignores_local_records);
    return g_test_run();
}
