#include <string.h>

#include "controls/filling.h"
#include "controls/labelled.h"
#include "controls/other_words.h"
#include "controls/search_box.h"
#include "controls/sign_in_form.h"
#include "support.h"

#define GET "{'method':'GET'}"
#define POST "{'method':'POST'}"
#define LINE(selector, more) "{'selector':'" selector "'," more "}"
#define BUTTON(label) "{'kind':'button','submits':true,'label':'" label "'}"

/* A control is a shown text field of the first form unless it says otherwise. */
static ScJson *page_of(const char *forms, const char *controls)
{
    g_autofree char *text =
        g_strdup_printf("{'url':'https://shop.test/a','forms':[%s],'given':[%s]}", forms, controls);
    ScJson *page = test_json(text);
    ScJson *all = sc_json_set_array(page, "controls");

    for (size_t i = 0; i < sc_json_length(sc_json_get(page, "given")); i++) {
        g_autoptr(ScJson) control = test_json("{'kind':'text','label':'','form':0,'shown':true}");

        sc_json_merge(control, sc_json_at(sc_json_get(page, "given"), i));
        sc_json_append(all, control);
    }
    return page;
}

static void assert_selectors(const GPtrArray *controls, const char *expected)
{
    g_autoptr(GString) found = g_string_new(NULL);

    for (guint i = 0; i < controls->len; i++)
        g_string_append(found, sc_json_get_string(controls->pdata[i], "selector"));
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_search_boxes(void)
{
    static const struct {
        const char *forms, *controls, *boxes, *guesses;
    } cases[] = {
        {GET, LINE("a", "'search':true"), "a", "a"},
        {GET, LINE("a", "'label':'Sana'"), "", "a"},
        {POST, LINE("a", "'label':'Sana'"), "", ""},
        {POST, LINE("a", "'label':''") "," BUTTON("ПОИСК"), "a", ""},
        {POST, LINE("a", "'search':true") "," BUTTON("Delete"), "", ""},
        {POST, LINE("a", "'search':true") ",{'kind':'textarea'}", "", ""},
        {POST, LINE("a", "'search':true") "," LINE("b", "'label':'Nimi'"), "", ""},
        {GET, LINE("a", "'search':true,'shown':false"), "", ""},
        {GET, LINE("a", "'search':true") "," LINE("b", "'search':true"), "a", ""},
        {GET "," GET,
         LINE("a", "'search':true,'region':'frame'") "," LINE("b", "'search':true,'form':1"), "b",
         "b"},
        {GET "," GET, LINE("a", "'search':true,'name':'x'") "," LINE("b", "'search':true,'form':1"),
         "ab", "ab"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) page = page_of(cases[i].forms, cases[i].controls);
        g_autoptr(GPtrArray) boxes = sc_search_boxes(page, false),
                             guesses = sc_search_boxes(page, true);

        assert_selectors(boxes, cases[i].boxes);
        assert_selectors(guesses, cases[i].guesses);
    }
}

static void test_labels(void)
{
    static const struct {
        const char *fills, *fields, *problem;
    } cases[] = {
        {"{'größe:':'1'}", "b"},
        {"{'Name':'x','Größe':'1'}", "ab"},
        {"{'Note':'x','Name':'x'}", "ec"},
        {"{'Note':'now'}", NULL, "fits 2 fields"},
        {"{'Name':'x'}", NULL, "fits 2 fields"},
        {"{'Colour':'x'}", NULL, "the page has: \"Name\" (text), \"Größe\" (text); "},
        {"{'Größe':'1','Note':'x'}", NULL, "another form"},
    };
    g_autoptr(ScJson) page = page_of(
        POST "," POST,
        "{'selector':'a','label':'Name'},{'selector':'b','label':'Größe'},"
        "{'selector':'c','label':'Name','form':1},"
        "{'selector':'d','label':'Note','form':1,'options':[{'value':'now','label':'now'}]},"
        "{'selector':'e','label':'Note','form':1},{'label':'Colour','shown':false}");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) fills = test_json(cases[i].fills);
        g_autoptr(GError) error = NULL;
        bool is_missing;
        g_autoptr(GPtrArray) fields = sc_labelled_fields(page, fills, NULL, &is_missing, &error);

        if (cases[i].fields)
            assert_selectors(fields, cases[i].fields);
        else
            g_assert_nonnull(strstr(error->message, cases[i].problem));
    }
}

static void test_second_values(void)
{
    static const char *const fills[][2] = {
        {"Mail", "bo@shop.test"}, {"Päivä", "2031-12-31"}, {"Число", "19"}, {"Mail", "Привет"}};
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func((GDestroyNotify)sc_step_free);
    g_autoptr(ScJson) examples = sc_json_new_object(), others = sc_json_new_object();
    g_autoptr(ScJson) field = test_json("{'kind':'text','selector':'a','name':'f[count]'}");
    ScFilling filling = {steps, examples, others, .writes = true};

    for (size_t i = 0; i < G_N_ELEMENTS(fills); i++)
        g_assert_true(sc_filling_add(&filling, field, fills[i][0], NULL, fills[i][1], NULL));
    assert_json(others,
                "{'mail':'bp@shop.test','paiva':'2032-01-01','f_count':'18','mail2':'Привет 2'}");
}

static void test_other_words(void)
{
    g_autoptr(ScJson) rows =
        test_json("[{'u':'/lamp/one','t':'Brass lamp shade'},{'t':'Paper lamp shade'}]");
    g_autoptr(ScJson) all =
        test_json("[{'t':'Brass lamp shade'},{'t':'Linen vase'},{'t':'Tall vase'}]");
    g_autoptr(GPtrArray) words = sc_other_words(rows, all, "lamp");

    g_ptr_array_add(words, NULL);

    g_autofree char *text = g_strjoinv(" ", (char **)words->pdata);

    g_assert_cmpstr(text, ==, "vase Linen Tall Brass Paper");
}

static void test_sign_in_beside_registration(void)
{
    g_autoptr(ScJson) page = page_of(
        POST "," POST,
        "{'kind':'email'},{'kind':'password'},{'kind':'password'},{'selector':'server','form':1},"
        "{'selector':'user','form':1},{'selector':'secret','kind':'password','form':1},{'form':1}");
    const ScJson *password = sc_sign_in_password(page);

    g_assert_cmpstr(sc_json_get_string(password, "selector"), ==, "secret");
    g_assert_cmpstr(sc_json_get_string(sc_sign_in_user(page, password), "selector"), ==, "user");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/controls/search-boxes", test_search_boxes);
    g_test_add_func("/controls/labels", test_labels);
    g_test_add_func("/controls/second-values", test_second_values);
    g_test_add_func("/controls/other-words", test_other_words);
    g_test_add_func("/controls/sign-in", test_sign_in_beside_registration);
    return g_test_run();
}
