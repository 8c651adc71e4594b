#include "dataset/inputs.h"

#include <string.h>

#include "base/limits.h"
#include "base/regex.h"
#include "base/spelling.h"
#include "base/text.h"
#include "extract/csv.h"
#include "spec/params.h"
#include "spec/site.h"
#include "value/reading.h"

#define MAX_TITLE_LINES 20
#define MAX_ARRAY_BYTES (16 * SC_MIB)
#define CELL_ENDS ",;\t|"
#define UTF8_PER_UTF16 2
#define ISO_DATE "^\\d{4}-\\d\\d-\\d\\d$"
#define SERIAL_DATE "^\\d{5}(?:[.,]\\d+)?$"
#define SHORT_DATE "^\\d\\d?([./-])\\d\\d?\\1\\d\\d$"
#define FENCE "```"

typedef enum {
    FORM_UNKNOWN,
    FORM_CSV,
    FORM_LINES,
    FORM_ARRAY
} Form;

struct ScInputs {
    const GPtrArray *params;
    const ScJson *fixed;
    ScInputHandler on_input;
    void *user_data;
    bool has_begun;
    GIConv from_utf16; /* NULL for UTF-8 */
    GString *undecoded;
    GString *pending; /* JSON that is not whole yet */
    size_t lines_decoded, lines_parsed;
    Form form;
    ScCsvReader *csv;
    ScLocale *locale; /* no language: it knows the months, and settles no doubt */
    size_t rows;
    GError *fault;
};

ScInputs *sc_inputs_new(const GPtrArray *params, const ScJson *fixed, ScInputHandler on_input,
                        void *user_data)
{
    ScInputs *inputs = g_new(ScInputs, 1);

    *inputs = (ScInputs){params,
                         fixed,
                         on_input,
                         user_data,
                         .undecoded = g_string_new(NULL),
                         .pending = g_string_new(NULL),
                         .locale = sc_locale_new(NULL)};
    return inputs;
}

void sc_inputs_free(ScInputs *inputs)
{
    if (inputs->from_utf16)
        g_iconv_close(inputs->from_utf16);
    g_string_free(inputs->undecoded, TRUE);
    g_string_free(inputs->pending, TRUE);
    sc_csv_reader_free(inputs->csv);
    sc_locale_free(inputs->locale);
    g_clear_error(&inputs->fault);
    g_free(inputs);
}

/* "Issue No", issue_no and issueNo are one name. */
static char *bare_name(const char *heading)
{
    g_autofree char *folded = sc_text_fold(heading);
    GString *bare = g_string_new(NULL);

    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(bare, g_utf8_get_char(at));
    }
    return g_string_free(bare, FALSE);
}

static const ScParam *param_for(const ScInputs *inputs, const char *heading)
{
    g_autofree char *bare = bare_name(heading);
    const ScParam *found = NULL;

    for (guint i = 0; i < inputs->params->len; i++) {
        const ScParam *param = inputs->params->pdata[i];
        g_autofree char *name = bare_name(param->name);

        if (sc_text_equal(param->name, heading) || (!found && *bare && sc_text_equal(name, bare)))
            found = param;
    }
    return found;
}

static bool advise_header(const ScInputs *inputs, GError **error)
{
    g_autofree char *signature = sc_params_signature(inputs->params);

    return sc_advise(error,
                     "start the file with a line that names its columns after the params (%s)",
                     signature);
}

/* The CSV reader numbers a heading that repeats, as q_2. */
static const ScParam *repeated_param(const ScInputs *inputs, const char *heading, size_t position)
{
    g_autofree char *suffix = g_strdup_printf("_%zu", position + 1);
    g_autofree char *stem =
        g_strndup(heading, strlen(heading) - MIN(strlen(suffix), strlen(heading)));

    return inputs->form == FORM_CSV && g_str_has_suffix(heading, suffix) ? param_for(inputs, stem)
                                                                         : NULL;
}

/* Other columns are only carried along, so one that was meant for a param must not pass as such. */
static bool check_spelling(const ScInputs *inputs, const char *const *headings, GPtrArray *named,
                           GError **error)
{
    for (const char *const *heading = headings; *heading; heading++) {
        for (guint i = 0; i < inputs->params->len && !param_for(inputs, *heading); i++) {
            const ScParam *param = inputs->params->pdata[i];
            g_autofree char *hint = sc_did_you_mean(*heading, (const char *[]){param->name, NULL});

            if (!*hint || g_ptr_array_find(named, param, NULL) ||
                sc_json_get(inputs->fixed, param->name) || strlen(param->name) <= strlen("id"))
                continue;
            sc_fail(error, SC_ERROR_INPUT, "the column \"%s\" is no param%s", *heading, hint);
            return sc_advise(error, "correct the heading, or give the column another name");
        }
    }
    return true;
}

static bool check_headings(const ScInputs *inputs, const char *const *headings, GError **error)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();

    for (size_t i = 0; headings[i]; i++) {
        const ScParam *param = param_for(inputs, headings[i]);
        const ScParam *meant = param ? param : repeated_param(inputs, headings[i], i);

        if (meant &&
            (g_ptr_array_find(named, meant, NULL) || sc_json_get(inputs->fixed, meant->name))) {
            sc_fail(error, SC_ERROR_INPUT, "\"%s\" is given twice", meant->name);
            return sc_advise(error, "give it in one column, or on the command line");
        }
        if (param)
            g_ptr_array_add(named, (void *)param);
    }
    if (!check_spelling(inputs, headings, named, error))
        return false;
    for (guint i = 0; inputs->form == FORM_CSV && named->len && i < inputs->params->len; i++) {
        const ScParam *param = inputs->params->pdata[i];

        if (sc_param_must_be_given(param) && !g_ptr_array_find(named, param, NULL) &&
            !sc_json_get(inputs->fixed, param->name)) {
            sc_fail(error, SC_ERROR_INPUT, "no column is named \"%s\"", param->name);
            return sc_advise(error, "add the column, or give %s=VALUE for all rows", param->name);
        }
    }
    if (named->len)
        return true;

    g_autofree char *joined = g_strjoinv(", ", (char **)headings);
    g_autofree char *shown = sc_text_shorten(joined, -1, SC_MAX_QUOTE_CHARACTERS);

    sc_fail(error, SC_ERROR_INPUT, "none of the names (%s) is a param", shown);
    return advise_header(inputs, error);
}

/* A spreadsheet saves a date as its user writes one, and the site was learned with an ISO date. */
static char *as_iso_date(const ScInputs *inputs, const ScParam *param, const char *cell,
                         GError **fault)
{
    ScValueReading reading = sc_read_date(cell, &(ScValueRules){inputs->locale});
    g_autoptr(ScJson) date = reading.value;

    if (date)
        return sc_text_replace(sc_json_string(date), "T00:00:00", "");
    if (!*fault && (reading.kind == SC_VALUE_DATE || sc_regex_occurs(SERIAL_DATE, cell, -1) ||
                    sc_regex_occurs(SHORT_DATE, cell, -1))) {
        sc_fail(fault, SC_ERROR_INPUT, "%s is \"%s\", which could be more than one date",
                param->name, cell);
        sc_advise(fault, "save the column as YYYY-MM-DD");
    }
    return g_strdup(cell);
}

/* Undoes what a spreadsheet does to a date or a whole number, or fails where it has lost digits or
 * where the value could be read two ways. */
static char *as_meant(const ScInputs *inputs, const ScParam *param, const char *cell,
                      GError **fault)
{
    bool is_whole = sc_text_is_digits(sc_json_scalar_text(param->example));
    g_autofree char *plain = g_utf8_normalize(cell, -1, G_NORMALIZE_NFKC);
    g_autofree char *trimmed = sc_text_collapse(plain, -1);

    if (sc_regex_occurs("^=\"[^\"]*\"$", cell, -1))
        return g_strndup(cell + 2, strlen(cell) - strlen("=\"\""));
    if (sc_json_string(param->example) &&
        sc_regex_occurs(ISO_DATE, sc_json_string(param->example), -1))
        return as_iso_date(inputs, param, trimmed, fault);
    if (!is_whole && param->type != SC_JSON_NUMBER)
        return g_utf8_normalize(*trimmed ? cell : "", -1, G_NORMALIZE_NFC);
    if (sc_regex_occurs("^\\d+[.,]00?$", trimmed, -1))
        return g_strndup(trimmed, strcspn(trimmed, ".,"));
    if (is_whole && !*fault &&
        sc_regex_occurs("^(?:\\d[.,]\\d+E\\+\\d+|\\d{1,3}(?:[.,' ]\\d{3})+(?:[.,]00)?)$", trimmed,
                        -1)) {
        sc_fail(fault, SC_ERROR_INPUT, "%s is \"%s\", which looks formatted by a spreadsheet",
                param->name, trimmed);
        sc_advise(fault, "save the column as text, in plain digits");
    }
    return g_strdup(trimmed + sc_regex_occurs("^'\\d+$", trimmed, -1));
}

/* JSON says what it means, except that a data frame writes a whole number as 12.0. */
static const char *cell_of(const ScInputs *inputs, const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);

    return inputs->form == FORM_CSV ||
                   (sc_json_is(value, SC_JSON_NUMBER) && g_str_has_suffix(text, ".0"))
               ? text
               : NULL;
}

static void hand_on(ScInputs *inputs, const ScJson *given)
{
    g_autoptr(ScJson) row = sc_json_new_object();
    g_autoptr(ScJson) arguments = sc_json_new_object();
    g_autoptr(GError) fault = NULL;

    for (size_t i = 0; i < sc_json_length(given); i++) {
        const char *heading = sc_json_key_at(given, i);
        const ScParam *param = param_for(inputs, heading);
        const char *cell = cell_of(inputs, sc_json_at(given, i));
        g_autofree char *meant = param && cell ? as_meant(inputs, param, cell, &fault) : NULL;
        g_autoptr(ScJson) value =
            meant ? sc_json_new_string(meant) : sc_json_ref(sc_json_at(given, i));

        /* A separator at the end of each line makes a column with no name and no values. */
        if (!param && cell && !*cell && sc_regex_occurs("^column_\\d+$", heading, -1))
            continue;
        sc_json_set(row, param ? param->name : heading, value);
        if (param && (!meant || *meant))
            sc_json_set(arguments, param->name, value);
    }
    /* With the defaults it would ask for something that the row does not say. */
    if (!fault && sc_json_length(arguments) == 0) {
        sc_fail(&fault, SC_ERROR_INPUT, "the row has no value for any param");
        sc_advise(&fault, "fill it in, or delete the row");
    }
    inputs->on_input(&(ScInput){row, arguments, fault}, inputs->user_data);
}

/* Files that were joined have their header more than once. */
static bool repeats_header(const ScJson *row)
{
    for (size_t i = 0; i < sc_json_length(row); i++) {
        if (!sc_text_equal(sc_json_key_at(row, i), sc_json_string(sc_json_at(row, i))))
            return false;
    }
    return sc_json_length(row) > 1;
}

static void on_csv_row(const ScJson *row, void *user_data)
{
    ScInputs *inputs = user_data;

    if (inputs->rows++ == 0)
        check_headings(inputs, sc_csv_reader_names(inputs->csv), &inputs->fault);
    if (!inputs->fault && !repeats_header(row) &&
        !sc_text_equal(sc_json_string(sc_json_at(row, 0)), FENCE))
        hand_on(inputs, row);
}

static void take_object(ScInputs *inputs, const ScJson *object, const char *unit, size_t number)
{
    g_auto(GStrv) keys = sc_json_keys(object);

    if (!sc_json_is(object, SC_JSON_OBJECT))
        sc_fail(&inputs->fault, SC_ERROR_INPUT, "it is not a JSON object");
    else if (check_headings(inputs, (const char *const *)keys, &inputs->fault))
        hand_on(inputs, object);
    g_prefix_error(&inputs->fault, "%s %zu: ", unit, number);
}

bool sc_line_is_aside(const char *line, size_t length)
{
    return sc_regex_occurs("^[ \\t]*(?:$|#|//|" FENCE ")", line, (gssize)length);
}

/* Returns the first character of the first line that is no aside. */
static char first_mark(const char *text)
{
    while (*text && sc_line_is_aside(text, strcspn(text, "\r\n"))) {
        text += strcspn(text, "\r\n");
        text += strspn(text, "\r\n");
    }
    return text[strspn(text, " \t")];
}

static void take_lines(ScInputs *inputs)
{
    GString *pending = inputs->pending;
    char *line = pending->str;

    for (char *end; !inputs->fault && (end = strpbrk(line, "\r\n")); line = end + 1) {
        g_autoptr(ScJson) object = sc_json_parse(line, end - line, NULL);

        if (object || !sc_line_is_aside(line, end - line))
            take_object(inputs, object, "line", inputs->lines_parsed + 1);
        inputs->lines_parsed += *end == '\n';
    }
    g_string_erase(pending, 0, line - pending->str);
    if (!inputs->fault && pending->len > SC_MAX_ARGUMENTS_BYTES)
        sc_fail(&inputs->fault, SC_ERROR_INPUT, "line %zu is longer than the limit of %zu MiB",
                inputs->lines_parsed + 1, SC_MAX_ARGUMENTS_BYTES / SC_MIB);
}

static bool names_a_param(const ScInputs *inputs, const char *line, size_t length)
{
    g_autofree char *text = g_strndup(line, length);
    g_auto(GStrv) cells = g_strsplit_set(text, CELL_ENDS, -1);

    for (char **cell = cells; *cell; cell++) {
        if (param_for(inputs, *cell))
            return true;
    }
    return false;
}

/* Returns where the header starts, below any title. */
static const char *find_header(const ScInputs *inputs, const char *text)
{
    const char *line = text;

    for (int i = 0; i < MAX_TITLE_LINES && *line && !g_str_has_prefix(line, "sep="); i++) {
        size_t length = strcspn(line, "\r\n");

        if (names_a_param(inputs, line, length))
            return line;
        line += length + strspn(line + length, "\r\n");
    }
    return g_str_has_prefix(line, "sep=") ? line : text;
}

static void take_text(ScInputs *inputs, const char *text)
{
    char first = inputs->form == FORM_UNKNOWN ? first_mark(text) : '\0';

    if (first == '{' || first == '[') {
        inputs->form = first == '{' ? FORM_LINES : FORM_ARRAY;
    } else if (inputs->form == FORM_UNKNOWN && text[strspn(text, " \t\r\n")]) {
        inputs->form = FORM_CSV;
        inputs->csv = sc_csv_reader_new(on_csv_row, inputs, &inputs->fault);
        text = find_header(inputs, text);
    }

    g_autoptr(GError) fault = NULL;

    if (inputs->form != FORM_CSV)
        g_string_append(inputs->pending, text);
    else if (inputs->csv && !sc_csv_reader_feed(inputs->csv, text, strlen(text), &fault) &&
             !inputs->fault)
        inputs->fault = g_steal_pointer(&fault);
    if (inputs->form == FORM_LINES)
        take_lines(inputs);
    else if (inputs->pending->len > MAX_ARRAY_BYTES)
        sc_fail(&inputs->fault, SC_ERROR_INPUT,
                "a JSON array may have %zu MiB; JSON Lines has no limit", MAX_ARRAY_BYTES / SC_MIB);
}

static void read_signature(ScInputs *inputs)
{
    GString *start = inputs->undecoded;

    inputs->has_begun = true;
    if (g_str_has_prefix(start->str, "PK\3\4") ||
        g_str_has_prefix(start->str, "\xD0\xCF\x11\xE0")) {
        sc_fail(&inputs->fault, SC_ERROR_INPUT, "it is a workbook or an archive, not text");
        sc_advise(&inputs->fault, "save the sheet as CSV UTF-8");
    } else if (g_str_has_prefix(start->str, "\xFF\xFE") ||
               g_str_has_prefix(start->str, "\xFE\xFF")) {
        inputs->from_utf16 = g_iconv_open("UTF-8", "UTF-16");
    }
    g_string_erase(start, 0, (gssize)sc_text_bom_length(start->str, start->len));
}

static void fail_encoding(ScInputs *inputs)
{
    sc_fail(&inputs->fault, SC_ERROR_INPUT, "line %zu is not UTF-8 text",
            inputs->lines_decoded + 1);
    sc_advise(&inputs->fault, "save the file as UTF-8; in a spreadsheet, choose CSV UTF-8");
}

/* Returns the whole characters so far, and keeps the start of one that is cut. */
static char *decode(ScInputs *inputs)
{
    GString *raw = inputs->undecoded;
    char *text = g_malloc0(UTF8_PER_UTF16 * raw->len + 1);
    char *rest = raw->str;
    gsize left = raw->len;

    if (inputs->from_utf16) {
        char *end = text;
        gsize room = UTF8_PER_UTF16 * raw->len;

        g_iconv(inputs->from_utf16, &rest, &left, &end, &room);
        left += (gsize)(end - text - (gssize)strlen(text)) * raw->len; /* a NUL is no text */
    } else {
        g_utf8_validate_len(raw->str, raw->len, (const char **)&rest);
        memcpy(text, raw->str, rest - raw->str);
        left -= rest - raw->str;
    }
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        inputs->lines_decoded++;
    if (left >= sizeof(gunichar))
        fail_encoding(inputs);
    g_string_erase(raw, 0, rest - raw->str);
    return text;
}

static bool check(const ScInputs *inputs, GError **error)
{
    if (inputs->fault)
        g_propagate_error(error, g_error_copy(inputs->fault));
    return !inputs->fault;
}

bool sc_inputs_feed(ScInputs *inputs, const char *bytes, size_t length, GError **error)
{
    g_string_append_len(inputs->undecoded, bytes, (gssize)length);
    if (!inputs->has_begun)
        read_signature(inputs);

    g_autofree char *text = inputs->fault ? NULL : decode(inputs);

    if (!inputs->fault)
        take_text(inputs, text);
    return check(inputs, error);
}

static void finish_array(ScInputs *inputs)
{
    g_autoptr(ScJson) array = sc_json_parse(inputs->pending->str, -1, &inputs->fault);

    for (size_t i = 0; i < sc_json_length(array) && !inputs->fault; i++) {
        g_autoptr(ScJson) object = sc_json_transient_at(array, i);

        take_object(inputs, object, "item", i + 1);
    }
}

static void finish_csv(ScInputs *inputs)
{
    g_autoptr(GError) fault = NULL;

    sc_csv_reader_finish(inputs->csv, &fault);
    if (!inputs->fault && inputs->rows == 0 && sc_csv_reader_names(inputs->csv))
        check_headings(inputs, sc_csv_reader_names(inputs->csv), &inputs->fault);
    if (!inputs->fault)
        inputs->fault = g_steal_pointer(&fault);
}

bool sc_inputs_finish(ScInputs *inputs, GError **error)
{
    if (!inputs->fault && inputs->undecoded->len)
        fail_encoding(inputs);
    if (inputs->fault)
        return check(inputs, error);
    if (inputs->form == FORM_LINES)
        take_text(inputs, "\n");
    else if (inputs->form == FORM_ARRAY)
        finish_array(inputs);
    else if (inputs->form == FORM_CSV)
        finish_csv(inputs);
    return check(inputs, error);
}
