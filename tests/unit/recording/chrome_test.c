#include "recording/chrome.h"

#include "support.h"

static ScJson *convert(const char *steps, GError **error)
{
    g_autofree char *text = g_strdup_printf("{'title':'A flow','steps':[%s]}", steps);
    g_autoptr(ScJson) recording = test_json(text), values = test_json("{'q':'heron'}");

    return sc_chrome_recording_steps(recording, values, error);
}

static void test_steps(void)
{
    static const char *const cases[][2] = {
        {"{'type':'setViewport'},{'type':'navigate','url':'chrome://new-tab-page/'},"
         "{'type':'navigate','url':'https://a.test/'},{'type':'navigate','url':'https://a.test/b'}",
         "[{'action':'goto','value':'https://a.test/b'}]"},
        {"{'type':'click','selectors':[['#q']]},{'type':'change','selectors':['#q'],'value':'he'},"
         "{'type':'keyDown','key':'Backspace'},"
         "{'type':'change','selectors':[['text/he'],['#q']],'value':'heron'}",
         "[{'action':'fill','selector':'#q','value':'{q}'}]"},
        {"{'type':'keyDown','key':'Control'},{'type':'keyDown','key':'Enter'},"
         "{'type':'keyUp','key':'Control'},{'type':'keyDown','key':'Enter'}",
         "[{'action':'press','value':'Control+Enter'},{'action':'press','value':'Enter'}]"},
        {"{'type':'click','selectors':[['aria/Go'],['li:nth-of-type(2) > a'],['text/Go']]}",
         "[{'action':'click','selector':'text=Go'}]"},
        {"{'type':'click','selectors':[['#r1234'],['aria/Go[role=\\'link\\']']]}",
         "[{'action':'click','selector':'role=link[name=\\'Go\\']'}]"},
        {"{'type':'click','button':'secondary','selectors':[['x-bar','pierce/#go']]},"
         "{'type':'waitForElement','selectors':[['xpath///ul/li']]}",
         "[{'action':'click','selector':'x-bar >> #go','button':'right'},"
         "{'action':'wait','selector':'xpath=//ul/li'}]"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) steps = convert(cases[i][0], NULL);

        assert_json(steps, cases[i][1]);
    }
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"{'type':'scroll'},{'type':'customStep'}", "step 2 of the recording: no step does"},
        {"{'type':'click','selectors':[['aria/Go'],[],[7]]}", "no CSS, XPath or text selector"},
        {"{'type':'click','target':'https://b.test/','selectors':['#a']}", "another tab"},
        {"7", "step 1"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(convert(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chrome/steps", test_steps);
    g_test_add_func("/chrome/refusals", test_refusals);
    return g_test_run();
}
