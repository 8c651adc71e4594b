/* Edits of generated forms and records. Each is learned from two records whose values and names
 * hold their id, and must then give the browser's own request for records that are unlike them. */
#include <string.h>

#include "base/bytes.h"
#include "base/url.h"
#include "infer/rehearsal.h"
#include "infer/runs.h"
#include "support.h"

#define SEED 15
#define SITES 150
#define UNSEEN_RECORDS 4
#define MAX_FIELDS 9
#define BOUNDARY "----FormBoundary7MA4YWxk"
#define KEY_OFFSET 4000

typedef enum {
    TEXT,
    TEXTAREA,
    HIDDEN,
    CHECKBOXES,
    RADIOS,
    SELECT,
    MULTIPLE,
    DISABLED,
    KINDS
} Kind;

typedef enum {
    PLAIN_NAMES,
    NAMES_HOLD_ID,
    NAMES_HOLD_KEY, /* a number that only the page knows */
    NAMINGS
} Naming;

typedef struct {
    Kind kinds[MAX_FIELDS];
    int field_count, title_at;
    Naming naming;
    bool is_json, is_multipart, posts_to_key;
    bool sends_whole_record, is_nested;
    bool edits_a_map; /* the title is one of a map of settings, which differ by record */
} Site;

/* One record's page, and what a browser sends from it. */
typedef struct {
    const Site *site;
    GRand *random;
    int id;
    bool is_example;
    GString *page, *body;
} Visit;

static bool toss(GRand *random)
{
    return g_rand_boolean(random);
}

static Site make_site(GRand *random, bool is_json)
{
    Site site = {.field_count = g_rand_int_range(random, 2, MAX_FIELDS + 1), .is_json = is_json};

    for (int i = 0; i < site.field_count; i++)
        site.kinds[i] = g_rand_int_range(random, 0, KINDS);
    site.title_at = g_rand_int_range(random, 0, site.field_count);
    site.naming = g_rand_int_range(random, 0, NAMINGS);
    site.is_multipart = toss(random);
    site.posts_to_key = toss(random);
    site.sends_whole_record = toss(random);
    site.is_nested = toss(random);
    site.edits_a_map = toss(random);
    return site;
}

/* The examples are alike, so that a template could be made of their values. No other record is. */
static char *make_value(const Visit *visit, int field)
{
    static const char *const others[] = {"", "Zoë & \"co\" <b>", "a+b=c%20", "13", "/notes/bread"};

    if (!visit->is_example)
        return g_strdup(others[g_rand_int_range(visit->random, 0, G_N_ELEMENTS(others))]);
    if (field % 3 == 0)
        return g_strdup_printf("https://kitchen.test/recipes/%d", visit->id);
    return field % 3 == 1 ? g_strdup("") : g_strdup_printf("%d", visit->id);
}

static bool is_chosen(const Visit *visit)
{
    return !visit->is_example && toss(visit->random);
}

static char *make_name(const Visit *visit, const char *word, int number)
{
    Naming naming = visit->site->naming;

    if (naming == PLAIN_NAMES)
        return g_strdup_printf("%s%c", word, 'a' + number);
    return g_strdup_printf("item[%d][%s%c]", visit->id + (naming == NAMES_HOLD_KEY) * KEY_OFFSET,
                           word, 'a' + number);
}

static void send_field(Visit *visit, const char *name, const char *value)
{
    g_autofree char *key = sc_percent_encode(name, -1);
    g_autofree char *text = sc_percent_encode(value, -1);

    if (visit->site->is_multipart)
        g_string_append_printf(visit->body,
                               "--" BOUNDARY
                               "\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n",
                               name, value);
    else
        g_string_append_printf(visit->body, "%s%s=%s", visit->body->len ? "&" : "", key, text);
}

static void add_choices(Visit *visit, Kind kind, const char *name)
{
    bool is_list = kind == SELECT || kind == MULTIPLE;
    int only = visit->is_example ? 0 : g_rand_int_range(visit->random, 0, 3);

    if (is_list)
        g_string_append_printf(visit->page, "<select name='%s' %s>", name,
                               kind == MULTIPLE ? "multiple" : "");
    for (int i = 0; i < 3; i++) {
        bool is_on = kind == SELECT || kind == RADIOS ? i == only : is_chosen(visit);
        const char value[] = {(char)('x' + i), '\0'};

        if (is_list)
            g_string_append_printf(visit->page, "<option %s>%s",
                                   is_on && i                  ? "selected"
                                   : is_on && kind == MULTIPLE ? "selected"
                                                               : "",
                                   value);
        else
            g_string_append_printf(visit->page, "<input type=%s name='%s' value=%s %s>",
                                   kind == RADIOS ? "radio" : "checkbox", name, value,
                                   is_on ? "checked" : "");
        if (is_on)
            send_field(visit, name, value);
    }
    g_string_append(visit->page, is_list ? "</select>" : "");
}

static void add_control(Visit *visit, int field)
{
    Kind kind = visit->site->kinds[field];
    g_autofree char *name = make_name(visit, "field", field);
    g_autofree char *value = make_value(visit, field);
    g_autofree char *written = g_markup_escape_text(value, -1);
    g_autofree char *lines = g_strconcat(value, "\r\nmore", NULL);

    if (kind == TEXTAREA) {
        g_string_append_printf(visit->page, "<textarea name='%s'>\n%s\nmore</textarea>", name,
                               written);
        send_field(visit, name, lines);
    } else if (kind == TEXT || kind == HIDDEN || kind == DISABLED) {
        g_string_append_printf(visit->page, "<input name='%s' value='%s' %s>", name, written,
                               kind == TEXT     ? ""
                               : kind == HIDDEN ? "type=hidden"
                                                : "disabled");
        if (kind != DISABLED)
            send_field(visit, name, value);
    } else {
        add_choices(visit, kind, name);
    }
}

static void visit_form(Visit *visit, const char *action, const char *title)
{
    g_autofree char *title_name = make_name(visit, "title", 0);

    g_string_printf(visit->page,
                    "<form action=/search><input name=q></form>"
                    "<form method=post action='%s'>",
                    action);
    for (int i = 0; i < visit->site->field_count; i++) {
        if (i == visit->site->title_at) {
            g_string_append_printf(visit->page, "<input id=title name='%s' value='Recipe %d'>",
                                   title_name, visit->id);
            send_field(visit, title_name, title);
        }
        add_control(visit, i);
    }
    if (is_chosen(visit)) {
        g_string_append(visit->page, "<input name=only_here value=kept>");
        send_field(visit, "only_here", "kept");
    }
    g_string_append(visit->page, "<button name=go value=save>Save</button></form>");
    send_field(visit, "go", "save");
    g_string_append(visit->body, visit->site->is_multipart ? "--" BOUNDARY "--\r\n" : "");
}

static void add_member(const Visit *visit, ScJson *record, int field)
{
    const Site *site = visit->site;
    g_autofree char *plain = g_strdup_printf("field%c", 'a' + field);
    g_autofree char *name = site->sends_whole_record ? make_name(visit, "field", field) : NULL;
    g_autofree char *value = make_value(visit, field);
    const char *key = name ? name : plain;

    if (site->kinds[field] == MULTIPLE)
        sc_json_append_string(sc_json_set_array(record, key), is_chosen(visit) ? value : NULL);
    else if (site->kinds[field] == CHECKBOXES)
        sc_json_set_boolean(record, key, is_chosen(visit));
    else if (site->kinds[field] == SELECT)
        sc_json_set_string(sc_json_set_object(record, key), "inner", value);
    else if (site->kinds[field] == DISABLED && !is_chosen(visit))
        sc_json_set_null(record, key);
    else
        sc_json_set_string(record, key, value);
}

static void write_wrapped(GString *text, const char *key, const ScJson *record)
{
    g_autoptr(ScJson) wrapper = sc_json_new_object();

    sc_json_set(wrapper, key ? key : "", record);
    sc_json_write(text, key ? wrapper : record);
}

static void visit_record(Visit *visit, const char *title)
{
    const Site *site = visit->site;
    g_autoptr(ScJson) record = sc_json_new_object();

    sc_json_set_integer(record, "id", visit->id);

    ScJson *titled = site->edits_a_map ? sc_json_set_object(record, "settings") : record;

    sc_json_set_printf(titled, "title", "Recipe %d", visit->id);
    sc_json_set_string(titled, site->edits_a_map && is_chosen(visit) ? "pool" : "host", "db");
    for (int i = 0; i < site->field_count; i++)
        add_member(visit, record, i);
    if (!site->sends_whole_record || is_chosen(visit))
        sc_json_set_string(record, "extra", "only here");
    write_wrapped(visit->page, site->is_nested ? "data" : NULL, record);
    sc_json_set_string(titled, "title", title);
    if (!site->sends_whole_record)
        sc_json_remove(record, "extra");
    write_wrapped(visit->body, site->is_multipart ? "recipe" : NULL, record);
}

static ScCapture *run_page(const Site *site, GRand *random, const ScJson *arguments,
                           bool is_example)
{
    g_autoptr(GString) page = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    int id = (int)g_ascii_strtoll(sc_json_get_string(arguments, "id"), NULL, 10);
    Visit visit = {site, random, id, is_example, page, body};
    g_autofree char *url = g_strdup_printf(TEST_SITE "/edit/%d", id);
    g_autofree char *action = site->posts_to_key && !site->is_json
                                  ? g_strdup_printf(TEST_SITE "/save/%d", id + KEY_OFFSET)
                                  : g_strdup(url);
    g_autoptr(ScRequest) load = sc_request_new("GET", url);
    g_autoptr(ScRequest) write = sc_request_new("POST", action);
    ScCapture *capture = sc_capture_new(SC_CAPTURE_BROWSER, url, TEST_NOW);
    ScResourceKind kind = site->is_json ? SC_RESOURCE_FETCH : SC_RESOURCE_DOCUMENT;
    ScResponse *response = sc_response_new(200, url);

    if (site->is_json)
        visit_record(&visit, sc_json_get_string(arguments, "title"));
    else
        visit_form(&visit, action, sc_json_get_string(arguments, "title"));
    g_bytes_unref(response->body);
    response->body = sc_bytes_from_text(page->str);
    sc_headers_add(response->headers, "content-type",
                   site->is_json ? "application/json" : "text/html; charset=utf-8");
    sc_capture_add(capture, kind, load, TEST_NOW)->response = response;
    write->body = sc_bytes_from_text(body->str);
    sc_headers_add(write->headers, "content-type",
                   site->is_json        ? "application/json"
                   : site->is_multipart ? "multipart/form-data; boundary=" BOUNDARY
                                        : "application/x-www-form-urlencoded");
    sc_capture_add(capture, kind, write, TEST_NOW)->stopped = true;
    return capture;
}

static void check_site(const Site *site, GRand *random, int number)
{
    g_autoptr(ScJson) trigger_json =
        test_json("{'url':'" TEST_SITE "/edit/{id}','steps':[{'action':'fill','selector':'#title',"
                  "'value':'{title}'},{'action':'click','selector':'button'}]}");
    g_autoptr(ScTrigger) trigger = sc_trigger_from_json(trigger_json, NULL);
    g_autoptr(ScJson) first = test_json("{'id':'13','title':'Draft one'}");
    g_autoptr(ScJson) second = test_json("{'id':'26','title':'Draft two'}");
    g_autoptr(ScCapture) one = run_page(site, random, first, true);
    g_autoptr(ScCapture) other = run_page(site, random, second, true);
    ScLesson lesson = {"edit", {{one, first}, {other, second}}, trigger, .write = true};
    g_autoptr(GError) error = NULL;
    g_autoptr(ScLearned) learned = sc_learn(&lesson, &error);

    g_assert_no_error(error);
    g_assert_nonnull(learned);
    g_assert_cmpuint(learned->nonces->len, ==, 0);
    for (int i = 0; i < UNSEEN_RECORDS; i++) {
        g_autoptr(ScJson) unseen = sc_held_out_arguments(trigger, first, i % 3);

        sc_json_set_printf(unseen, "id", "%d", g_rand_int_range(random, 1, 1000));

        g_autoptr(ScCapture) capture = run_page(site, random, unseen, false);

        if (!sc_rehearse(learned->operation, capture, unseen, &error))
            g_error("site %d: %s; %s", number, error->message, test_summary(learned->operation));

        /* The comparison itself must be able to fail. */
        sc_json_set_string(unseen, "title", "Another title");
        g_assert_false(sc_rehearse(learned->operation, capture, unseen, NULL));
    }
}

static void test_generated(const void *is_json)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

    for (int i = 0; i < SITES; i++) {
        Site site = make_site(random, is_json != NULL);

        check_site(&site, random, i);
    }
}

static void test_held_out_values_keep_their_form(void)
{
    g_autoptr(ScJson) trigger_json = test_json(
        "{'url':'" TEST_SITE "/{id}','steps':[{'action':'fill','selector':'a','value':'{text}'},"
        "{'action':'fill','selector':'b','value':'{day} {mail}'},"
        "{'action':'select','selector':'c','value':'{kind}'}]}");
    g_autoptr(ScTrigger) trigger = sc_trigger_from_json(trigger_json, NULL);
    g_autoptr(ScJson) examples = test_json(
        "{'id':'7','text':'Red kite','day':'2026-05-09','mail':'bob@site.test','kind':'owl'}");
    g_autoptr(ScJson) held_out = sc_held_out_arguments(trigger, examples, SC_HELD_OUT_MARKS);
    g_autofree char *text = sc_json_to_string(held_out);

    g_assert_cmpstr(text, ==,
                    "{\"id\":\"7\",\"text\":\"Zë &+k<\\\"\",\"day\":\"2026-05-08\","
                    "\"mail\":\"boa@site.test\",\"kind\":\"owl\"}");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/edits/forms", NULL, test_generated);
    g_test_add_data_func("/edits/records", "json", test_generated);
    g_test_add_func("/edits/held-out-values", test_held_out_values_keep_their_form);
    return g_test_run();
}
