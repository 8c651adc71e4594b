/* Puts the state of a sitting into words and buttons. */
#include "base/text.h"
#include "base/url.h"
#include "record/sitting.h"
#include "recording/actions.h"
#include "table/table.h"
#include "json/rows.h"

#define MAX_ROWS_SHOWN 3
#define MAX_COLUMNS_SHOWN 3
#define MAX_CELL_CHARACTERS 80

static const char *phase_of(const ScSitting *sitting)
{
    if (sitting->hold->is_paused)
        return "paused";
    if (sitting->hold->is_loading)
        return "loading";
    return sitting->is_picking ? "picking" : "recording";
}

static const char *hint_of(const ScSitting *sitting)
{
    if (sitting->hold->is_paused)
        return "Nothing is recorded, and what you do now is really sent. Sign in, then resume.";
    if (sitting->hold->is_loading)
        return "The page is loading…";
    if (sitting->writes)
        return "Fill in the form and send it. Its request is held, and never reaches the site.";
    if (sc_actions_end_on_later_page(sitting->actions))
        return "The list's other pages are found for you. Values are picked on its first page.";
    if (sitting->is_picking)
        return "Click the values that you want in one row, and name them. Shift-click takes a "
               "link's address.";
    return "Search or fill in a form if you need to. Then save these rows, or pick your own "
           "values.";
}

static char *request_line(const ScExchange *exchange)
{
    g_autoptr(ScUrl) url = sc_url_parse(exchange->request->url, NULL);
    g_autofree char *path = sc_text_shorten(url ? url->path : "", -1, MAX_CELL_CHARACTERS);

    return g_strdup_printf("%s %s", exchange->request->method, path);
}

static char *notice_of(const ScSitting *sitting)
{
    const ScHold *hold = sitting->hold;
    g_autofree char *line = hold->held ? request_line(hold->held) : NULL;

    if (sitting->writes && sitting->typed_secret)
        return g_strdup(
            "Passwords are never recorded, and this form is held too. To sign in, pause first.");
    if (!line)
        return g_strdup(sitting->picks->problem);
    if (sitting->writes)
        return g_strdup_printf("Held: %s. If that is the action, save.", line);
    if (sitting->match)
        return g_strdup("Send the form again.");
    return g_strdup_printf(
        "Held: %s, since it may change something. To learn an action, run record with --write.",
        line);
}

static void add_steps(ScJson *view, const ScSitting *sitting)
{
    const char *url = sitting->url;
    g_autoptr(GPtrArray) actions = sc_actions_that_matter(sitting->actions, sitting->writes, &url);
    ScJson *steps = sc_json_set_array(view, "steps");

    for (guint i = 0; i < actions->len; i++) {
        g_autofree char *words = sc_action_describe(actions->pdata[i]);

        sc_json_append_string(steps, words);
    }
}

static void add_table(ScJson *view, const ScJson *rows)
{
    const ScJson *first = sc_rows_at(rows, 0);
    ScJson *table = sc_json_set_object(view, "table");
    ScJson *columns = sc_json_set_array(table, "columns"),
           *shown = sc_json_set_array(table, "rows");

    sc_json_set_integer(table, "count", (gint64)sc_rows_count(rows));
    for (size_t j = 0; j < MIN(sc_json_length(first), MAX_COLUMNS_SHOWN); j++)
        sc_json_append_string(columns, sc_json_key_at(first, j));
    for (size_t i = 0; i < MIN(sc_rows_count(rows), MAX_ROWS_SHOWN); i++) {
        ScJson *cells = sc_json_append_array(shown);

        for (size_t j = 0; j < sc_json_length(columns); j++) {
            g_autofree char *text = sc_cell_text(sc_rows_at(rows, i), sc_json_key_at(first, j));
            g_autofree char *cell = sc_text_shorten(text ? text : "", -1, MAX_CELL_CHARACTERS);

            sc_json_append_string(cells, cell);
        }
    }
}

static ScJson *add_button(ScJson *line, const char *type, const char *label, bool is_usable)
{
    ScJson *button = sc_json_append_object(line);

    sc_json_set_string(button, "type", type);
    sc_json_set_string(button, "label", label);
    sc_json_set_boolean(button, "disabled", !is_usable);
    return button;
}

static void add_buttons(ScJson *lines, const ScSitting *sitting)
{
    const ScHold *hold = sitting->hold;
    bool is_recording = !hold->is_paused && !hold->is_loading;

    if (hold->opener) {
        g_autofree char *line = request_line(hold->opener);
        g_autofree char *label = g_strdup_printf("%s changes nothing: load it", line);

        add_button(sc_json_append_array(lines), "open", label, true);
    } else if (hold->held && !sitting->writes && !sitting->match) {
        add_button(sc_json_append_array(lines), "allow", "It only searches or signs in: allow it",
                   true);
    }

    ScJson *line = sc_json_append_array(lines);

    add_button(line, "pause", hold->is_paused ? "Resume" : "Pause", !hold->is_loading);
    add_button(line, "restart", "Start over", is_recording);
    if (!sitting->writes)
        add_button(line, "picking", sitting->is_picking ? "Use page" : "Pick values",
                   is_recording && !sc_actions_end_on_later_page(sitting->actions));
    sc_json_set_boolean(add_button(line, "save", "Save", sc_sitting_can_save(sitting)), "main",
                        true);
}

ScJson *sc_sitting_view(const ScSitting *sitting)
{
    ScJson *view = sc_json_new_object();
    g_autofree char *notice = notice_of(sitting);

    sc_json_set_string(view, "phase", phase_of(sitting));
    sc_json_set_string(view, "title",
                       sitting->hold->is_paused ? "sitecall is paused"
                       : sitting->writes        ? "sitecall is recording a write"
                                                : "sitecall is recording");
    sc_json_set_string(view, "hint", hint_of(sitting));
    sc_json_set_string(view, "notice", notice);
    sc_json_set(view, "picks", sitting->picks->list);
    add_steps(view, sitting);
    if (sc_rows_count(sitting->picks->rows))
        add_table(view, sitting->picks->rows);
    add_buttons(sc_json_set_array(view, "buttons"), sitting);
    return view;
}
