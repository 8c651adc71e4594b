#include "recording/actions.h"

#include "support.h"

#define ON(control) "'page':{'forms':[],'controls':[{'form':-1,'shown':true," control "}]}"
#define BOX ON("'kind':'search','search':true,'label':'Find','selector':'#q'")
#define TYPE(url, text) "{'type':'fill','url':'" url "','value':'" text "'," BOX "},"
#define ENTER(url) "{'type':'press','url':'" url "','value':'Enter'," BOX "},"
#define CLICK(url, more, control) \
    "{'type':'click','url':'" url "','kin':'li'," more ON(control) "},"
#define LINK(url, id) CLICK(url, "", "'kind':'link','label':'More','selector':'#" id "'")
#define NEXT(url) CLICK(url, "'pages':true,", "'kind':'link','selector':'#next'")
#define BACK(url) "{'back':'" url "'},"
#define FILL_STEP "{'action':'fill','selector':'#q','value':'{q}'},"
#define ENTER_STEP "{'action':'press','selector':'#q','value':'Enter'}"

typedef struct {
    const char *actions;
    const char *start, *steps, *examples;
    bool writes;
} Case;

static GPtrArray *replay(const char *text)
{
    g_autofree char *array = g_strdup_printf("[%snull]", text);
    g_autoptr(ScJson) done = test_json(array);
    GPtrArray *actions = sc_actions_new();

    for (size_t i = 0; i + 1 < sc_json_length(done); i++) {
        const char *back = sc_json_get_string(sc_json_at(done, i), "back");

        if (back)
            sc_actions_return(actions, back);
        else
            sc_actions_add(actions, sc_json_at(done, i));
    }
    return actions;
}

static void check(const Case *each)
{
    const char *url = "/end";
    g_autoptr(GPtrArray) all = replay(each->actions);
    g_autoptr(GPtrArray) actions = sc_actions_that_matter(all, each->writes, &url);
    g_autoptr(ScTrigger) trigger = sc_trigger_new();
    g_autoptr(ScJson) examples = sc_json_new_object(), rest = sc_json_new_object();
    ScFilling filling = {trigger->steps, examples, rest, rest, rest, each->writes};

    g_assert_true(sc_actions_fill(actions, &filling, NULL));

    g_autoptr(ScJson) steps = sc_steps_to_json(trigger->steps);

    g_assert_cmpstr(url, ==, each->start);
    assert_json(steps, each->steps);
    assert_json(examples, each->examples);
}

static void test_steps(void)
{
    static const Case cases[] = {
        {LINK("/", "a") TYPE("/a", "o") TYPE("/a", "owl") ENTER("/a") NEXT("/found"), "/a",
         "[" FILL_STEP ENTER_STEP "]", "{'q':'owl'}"},
        {TYPE("/", "owl") ENTER("/") LINK("/found", "a") TYPE("/a", "kite") ENTER("/a"), "/",
         "[" FILL_STEP ENTER_STEP "]", "{'q':'kite'}"},
        {TYPE("/", "owl") ENTER("/") LINK("/found", "a") BACK("/found"), "/",
         "[" FILL_STEP ENTER_STEP "]", "{'q':'owl'}"},
        {TYPE("/", "owl") ENTER("/") BACK("/elsewhere"), "/end", "[]", "{}"},
        {LINK("/", "a") NEXT("/a") NEXT("/a/2"), "/a", "[]", "{}"},
        {LINK("/", "a") LINK("/a", "menu") LINK("/a", "star"), "/a",
         "[{'action':'click','selector':'#menu'},{'action':'click','selector':'#star'}]", "{}",
         true},
        {CLICK("/end", "'floats':true,", "'selector':'#no'"), "/end",
         "[{'action':'click','selector':'#no','optional':true}]", "{}"},
        {TYPE("/", "owl") CLICK("/", "", "'label':'Barn Owl','selector':'#first'"), "/",
         "[" FILL_STEP "{'action':'click','selector':'li:has-text(\\'{q}\\')'}]", "{'q':'owl'}"},
        {TYPE("/", "owl") CLICK("/", "", "'label':'Newest','href':'/f?q=owl','selector':'a'"), "/",
         "[" FILL_STEP "{'action':'click','selector':'role=link[name=\\'Newest\\']'}]",
         "{'q':'owl'}"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check(&cases[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/actions/steps", test_steps);
    return g_test_run();
}
