#include "contract/heeding.h"

#include <string.h>

#include "base/text.h"
#include "contract/column.h"
#include "contract/digest.h"
#include "contract/likeness.h"
#include "extract/shape.h"
#include "extract/where.h"
#include "html/document.h"
#include "infer/probes.h"
#include "spec/params.h"
#include "json/rows.h"

#define MAX_WORDS_SOUGHT 16
#define MAX_ROWS_READ 40
#define MAX_DEPTH 4
#define MIN_TELLING_BYTES 3
#define MIN_ROWS_IN_ORDER 5 /* fewer are in some order by chance */
#define SHOWN_AT_LEARNING 0.9
#define SHOWN_IN_A_CALL 0.6 /* a search may also match what its rows leave out */

static const char *const shows_names[] = {"", "value", "words", "count", NULL};
static const char *const changes_names[] = {"", "rows", "details", NULL};
static const char *const nonsense_names[] = {"", "nothing", "standIns", "random", "default", NULL};

static int read_choice(const ScJson *json, const char *key, const char *const *names)
{
    for (int i = 0; names[i]; i++) {
        if (sc_text_equal(names[i], sc_json_get_string(json, key)))
            return i;
    }
    return 0;
}

ScHeeding sc_contract_heeding(const ScJson *contract, const char *param)
{
    const ScJson *json = sc_json_get(sc_json_get(contract, "params"), param);

    return (ScHeeding){.shows = read_choice(json, "shows", shows_names),
                       .is_repeated = sc_json_get_boolean(json, "repeated"),
                       .changes = read_choice(json, "changes", changes_names),
                       .nonsense = read_choice(json, "nonsense", nonsense_names),
                       .nothing = sc_json_get_string(json, "nothing"),
                       .unlike = sc_json_get_string(json, "unlike"),
                       .field = sc_json_get_string(json, "field")};
}

bool sc_heeding_selects(const ScHeeding *heeding)
{
    return heeding->shows == SC_SHOWS_WORDS || heeding->shows == SC_SHOWS_VALUE ||
           (heeding->nonsense != SC_NONSENSE_UNTRIED && heeding->nonsense != SC_NONSENSE_DEFAULT);
}

const ScParam *sc_contract_search(const ScOperation *op)
{
    const ScParam *found = NULL;

    for (guint i = 0; i < op->params->len; i++) {
        const ScParam *param = op->params->pdata[i];
        ScHeeding heeding = sc_contract_heeding(op->contract, param->name);

        if (heeding.shows == SC_SHOWS_WORDS)
            return param;
        if (!found && sc_heeding_selects(&heeding))
            found = param;
    }
    return found;
}

ScJson *sc_param_nonsense(const ScParam *param)
{
    bool is_number =
        param->type == SC_JSON_NUMBER || sc_text_is_digits(sc_json_scalar_text(param->example));
    g_autoptr(ScJson) text = sc_json_new_string(is_number ? SC_NONSENSE_NUMBER : SC_NONSENSE);

    return sc_param_coerce(param, text, NULL);
}

static bool is_nonsense(const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);

    return sc_text_equal(text, SC_NONSENSE) || sc_text_equal(text, SC_NONSENSE_NUMBER);
}

/* Whether a scalar in the value holds one of the folded words, or with `whole`, is the first. */
static bool holds(const ScJson *value, char **words, bool whole, int depth)
{
    for (size_t i = 0; depth < MAX_DEPTH && i < sc_json_length(value); i++) {
        if (holds(sc_json_at(value, i), words, whole, depth + 1))
            return true;
    }

    const char *scalar = sc_json_scalar_text(value);
    g_autofree char *text = scalar ? sc_text_fold(scalar) : NULL;

    for (char **word = words; text && *word; word++) {
        if (whole ? sc_text_equal(text, *word) : strstr(text, *word) != NULL)
            return true;
    }
    return false;
}

/* Whether that share of the rows holds the text whole, or else a word of it. Digits turn up in
 * texts by chance, so a number always has to be whole. A text with no words shows anywhere. */
static bool rows_hold(const ScJson *rows, const char *text, bool whole, double share)
{
    g_autofree char *folded = sc_text_fold(text ? text : "");
    g_auto(GStrv) words = g_str_tokenize_and_fold(folded, NULL, NULL);
    char *itself[] = {folded, NULL};
    size_t count = MIN(sc_rows_count(rows), MAX_ROWS_READ), holding = 0;
    double needed = words[0] ? share * (double)count : 0;

    whole |= sc_text_is_digits(folded);
    for (size_t i = 0; i < count && (double)holding < needed; i++)
        holding += holds(sc_rows_at(rows, i), whole ? itself : words, whole, 0);
    return (double)holding >= needed;
}

bool sc_row_shows(const ScJson *row, const ScJson *value)
{
    return rows_hold(row, sc_json_scalar_text(value), false, 1);
}

bool sc_rows_show(const ScJson *rows, const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);

    return text && strlen(text) >= MIN_TELLING_BYTES &&
           rows_hold(rows, text, false, SHOWN_AT_LEARNING);
}

static bool rows_hold_each_word(const ScJson *rows, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text ? text : "", " ", MAX_WORDS_SOUGHT);

    for (char **word = words; *word; word++) {
        if (!rows_hold(rows, *word, false, SHOWN_IN_A_CALL))
            return false;
    }
    return true;
}

static bool envelope_holds(const ScJson *value, const char *text, int depth)
{
    for (size_t i = 0; depth < MAX_DEPTH && sc_json_key_at(value, i); i++) {
        if (envelope_holds(sc_json_at(value, i), text, depth + 1))
            return true;
    }
    return sc_text_equal(sc_json_scalar_text(value), text);
}

/* Links are passed over, since a page may copy into them a query that it never read. */
bool sc_answer_repeats(ScAnswer *answer, const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);

    if (!text || !*text || sc_answer_kind(answer) != SC_ANSWER_HTML)
        return text && sc_answer_kind(answer) == SC_ANSWER_JSON &&
               envelope_holds(sc_answer_json(answer, NULL), text, 0);

    const ScDocument *document = sc_answer_document(answer, NULL);
    const ScNode *root = document ? sc_document_visible(document) : NULL;

    for (const ScNode *node = root; root && node < sc_node_end(root); node++) {
        if (sc_node_is(node, "input") && sc_text_equal(sc_node_attribute(node, "value"), text))
            return true;
    }
    return root && sc_text_find_ascii_case(sc_node_text_data(root), root->text_length, text);
}

/* Returns 1 or -1 if the field's numbers or dates rise or fall, 0 if they are level, and else 2. */
static int direction_of(const ScJson *rows, const char *name)
{
    const char *last = NULL;
    int direction = 0;

    for (size_t i = 0; i < MIN(sc_rows_count(rows), MAX_ROWS_READ); i++) {
        const char *text = sc_column_text(sc_rows_at(rows, i), name);
        double before = 0, now = 0;

        if (text && last) {
            bool are_numbers = sc_kinds_are_kindred(sc_kind_of(text), SC_KIND_NUMBER) &&
                               sc_kind_read_number(last, &before) &&
                               sc_kind_read_number(text, &now);
            int order = are_numbers ? (now > before) - (now < before)
                                    : CLAMP(g_ascii_strcasecmp(text, last), -1, 1);

            if (order * direction < 0)
                return 2;
            direction = order ? order : direction;
        }
        last = text ? text : last;
    }
    return direction;
}

static bool keeps_order(const ScJson *order, const ScJson *rows)
{
    const char *name = sc_json_get_string(order, "field");
    int direction = name ? direction_of(rows, name) : 0;

    return !direction || direction == (sc_json_get_boolean(order, "falls") ? -1 : 1);
}

static bool is_shown(const ScHeeding *heeding, const char *text, const ScJson *rows)
{
    if (heeding->shows == SC_SHOWS_COUNT)
        return text && g_ascii_strtoull(text, NULL, 10) == sc_rows_count(rows);
    if (heeding->shows == SC_SHOWS_VALUE)
        return rows_hold(rows, text, true, 1);
    /* Stand-ins may well share one word with a search of several. */
    if (heeding->nonsense == SC_NONSENSE_STAND_INS || heeding->nonsense == SC_NONSENSE_RANDOM)
        return rows_hold_each_word(rows, text);
    return rows_hold(rows, text, false, SHOWN_IN_A_CALL);
}

ScSign sc_heeding_judge(const ScJson *contract, const char *param, const ScSample *sample)
{
    ScHeeding heeding = sc_contract_heeding(contract, param);
    const ScJson *value = sc_json_get(sample->arguments, param);
    const ScJson *orders =
        sc_json_get(sc_json_get(sc_json_get(contract, "params"), param), "orders");
    bool shows = heeding.shows && is_shown(&heeding, sc_json_scalar_text(value), sample->rows);

    /* A notice in a row's place may repeat what was asked for. */
    if (heeding.nonsense == SC_NONSENSE_STAND_INS &&
        sc_text_equal(heeding.nothing, sc_digest_rows(sample->rows, sample->arguments).text))
        return SC_SIGN_STAND_INS;
    if (shows)
        return SC_SIGN_HEEDED;
    if (heeding.nonsense == SC_NONSENSE_RANDOM ||
        (heeding.shows && heeding.nonsense == SC_NONSENSE_STAND_INS))
        return SC_SIGN_STAND_INS;
    if (heeding.shows || (heeding.is_repeated && !sc_answer_repeats(sample->answer, value)) ||
        !keeps_order(sc_json_get(orders, sc_digest_json(value).text), sample->rows))
        return SC_SIGN_LACKING;
    return SC_SIGN_NONE;
}

bool sc_heeding_is_nothing(const ScJson *contract, const char *param, const ScSample *sample)
{
    ScHeeding heeding = sc_contract_heeding(contract, param);

    return heeding.nonsense == SC_NONSENSE_NOTHING &&
           sc_text_equal(heeding.nothing, sc_digest_gist(sample->answer, sample->arguments).text);
}

/* The samples that say something of one param. */
typedef struct {
    const char *param, *key;
    bool is_sole;                /* the operation has no other param that has to be given */
    GPtrArray *real;             /* those with rows and no nonsense */
    const ScSample *contrast;    /* one of them that differs from the first in this param alone */
    const ScSample *nonsense[2]; /* the answers to nonsense for it */
} Experiment;

bool sc_sample_has_nonsense(const ScSample *sample)
{
    for (size_t i = 0; i < sc_json_length(sample->arguments); i++) {
        if (is_nonsense(sc_json_at(sample->arguments, i)))
            return true;
    }
    return false;
}

static const char *text_in(const ScSample *sample, const char *param)
{
    return sc_json_scalar_text(sc_json_get(sample->arguments, param));
}

static bool differs_only_in(const ScSample *first, const ScSample *other, const char *param)
{
    const char *name;

    for (size_t i = 0; (name = sc_json_key_at(first->arguments, i)); i++) {
        bool is_same =
            !text_in(other, name) || sc_text_equal(text_in(first, name), text_in(other, name));

        if (is_same == sc_text_equal(name, param))
            return false;
    }
    return text_in(first, param) != NULL;
}

static void gather(Experiment *experiment, const ScSample *samples, size_t count)
{
    for (const ScSample *sample = samples; sample < samples + count; sample++) {
        if (is_nonsense(sc_json_get(sample->arguments, experiment->param)))
            experiment->nonsense[experiment->nonsense[0] != NULL] = sample;
        if (sc_sample_has_nonsense(sample) || !text_in(sample, experiment->param))
            continue;
        if (sc_rows_count(sample->rows))
            g_ptr_array_add(experiment->real, (void *)sample);
        if (sample->rows && !experiment->contrast &&
            differs_only_in(samples, sample, experiment->param))
            experiment->contrast = sample;
    }
}

static ScShows find_showing(const Experiment *experiment)
{
    bool value = true, words = true, count = true;
    size_t most = 0;

    for (guint i = 0; i < experiment->real->len; i++) {
        const ScSample *sample = experiment->real->pdata[i];
        const char *text = text_in(sample, experiment->param);
        bool is_number = sc_text_is_digits(text);
        bool is_telling =
            sc_json_is_container(sample->rows) &&
            (is_number || strlen(text) >= MIN_TELLING_BYTES) &&
            !sc_json_is(sc_json_get(sample->arguments, experiment->param), SC_JSON_BOOLEAN);

        most = MAX(most, sc_rows_count(sample->rows));
        count &= is_number && g_ascii_strtoull(text, NULL, 10) == sc_rows_count(sample->rows);
        value &= is_telling && rows_hold(sample->rows, text, true, 1);
        words &= is_telling && rows_hold(sample->rows, text, false, SHOWN_AT_LEARNING);
    }
    if (most > 1 && (count || value))
        return count ? SC_SHOWS_COUNT : SC_SHOWS_VALUE;
    return most && words ? SC_SHOWS_WORDS : SC_SHOWS_NOTHING;
}

/* A page may name a value anyway, as on a tab. It repeats one only if it lacks it otherwise. */
static bool find_repeating(const Experiment *experiment)
{
    const ScSample *first = experiment->real->pdata[0];
    const ScSample *other =
        experiment->nonsense[0] ? experiment->nonsense[0] : experiment->contrast;
    const ScJson *value = other ? sc_json_get(other->arguments, experiment->param) : NULL;

    for (guint i = 0; i < experiment->real->len; i++) {
        const ScSample *sample = experiment->real->pdata[i];

        if (!sc_answer_repeats(sample->answer, sc_json_get(sample->arguments, experiment->param)))
            return false;
    }
    return other && sc_answer_repeats(other->answer, value) &&
           !sc_answer_repeats(first->answer, value);
}

static ScChanges find_changes(const Experiment *experiment)
{
    const ScSample *first = experiment->real->pdata[0];
    const ScSample *other = experiment->contrast ? experiment->contrast : experiment->nonsense[0];

    if (!other || sc_rows_same(first->rows, other->rows))
        return SC_CHANGES_UNKNOWN;

    g_autofree char *keys = sc_likeness_keys(first->rows, experiment->key);
    g_autofree char *others = sc_likeness_keys(other->rows, experiment->key);

    return sc_likeness_is_near(keys, others) ? SC_CHANGES_DETAILS : SC_CHANGES_ROWS;
}

/* A record is known by its first field. A list's only param is seldom a mere option, so there it
 * takes the very rows of a true value. */
static bool gives_a_real_row(const Experiment *experiment, const ScJson *rows)
{
    const char *key = experiment->key || sc_rows_count(rows) > 1
                          ? experiment->key
                          : sc_json_key_at(sc_rows_at(rows, 0), 0);
    g_autofree char *keys = sc_likeness_keys(rows, key);

    for (guint i = 0; i < experiment->real->len; i++) {
        const ScSample *sample = experiment->real->pdata[i];
        g_autofree char *real = sc_likeness_keys(sample->rows, key);

        if (experiment->is_sole && sc_rows_count(rows) > 1 ? sc_rows_same(rows, sample->rows)
                                                           : sc_likeness_shared(keys, real) > 0)
            return true;
    }
    return false;
}

/* Some sites make their rows from the value, whatever it is. */
static bool answers_anything_alike(const Experiment *experiment)
{
    const ScSample *real = experiment->real->pdata[0], *nonsense = experiment->nonsense[0];

    return sc_text_equal(sc_digest_rows(real->rows, real->arguments).text,
                         sc_digest_rows(nonsense->rows, nonsense->arguments).text);
}

static ScNonsense find_nonsense(const Experiment *experiment, ScShows shows)
{
    const ScSample *first = experiment->nonsense[0], *again = experiment->nonsense[1];

    if (!first || !sc_rows_count(first->rows))
        return first ? SC_NONSENSE_NOTHING : SC_NONSENSE_UNTRIED;
    if (answers_anything_alike(experiment))
        return SC_NONSENSE_DEFAULT;

    g_autofree char *keys = sc_likeness_keys(first->rows, experiment->key);
    g_autofree char *later = sc_likeness_keys((again ? again : first)->rows, experiment->key);

    if (!sc_likeness_is_near(keys, later) || !sc_likeness_keeps_order(keys, later))
        return SC_NONSENSE_RANDOM;
    return shows || !gives_a_real_row(experiment, first->rows) ? SC_NONSENSE_STAND_INS
                                                               : SC_NONSENSE_DEFAULT;
}

/* Records a field by which one value's rows are sorted, and the other's are not sorted so. */
static void record_order(ScJson *orders, const char *param, const ScSample *one,
                         const ScSample *other)
{
    const char *name;

    if (MIN(sc_rows_count(one->rows), sc_rows_count(other->rows)) < MIN_ROWS_IN_ORDER)
        return;
    for (size_t i = 0; (name = sc_json_key_at(sc_rows_at(one->rows, 0), i)); i++) {
        int direction = direction_of(one->rows, name), others = direction_of(other->rows, name);

        if (ABS(direction) != 1 || others == direction || others == 0)
            continue;

        ScJson *order =
            sc_json_set_object(orders, sc_digest_json(sc_json_get(one->arguments, param)).text);

        sc_json_set_string(order, "field", name);
        sc_json_set_boolean(order, "falls", direction < 0);
        return;
    }
}

static void write_choice(ScJson *json, const char *key, const char *const *names, int choice)
{
    sc_json_set_string(json, key, choice ? names[choice] : NULL);
}

static void record_unlike(ScJson *json, const Experiment *experiment)
{
    const ScSample *pair[] = {experiment->real->pdata[0], experiment->contrast};
    g_autofree char *usual = sc_likeness_keys(experiment->nonsense[0]->rows, experiment->key);
    g_autoptr(GString) unlike = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(pair) && pair[i]; i++) {
        g_autofree char *keys = sc_likeness_keys(pair[i]->rows, experiment->key);

        if (!sc_likeness_is_near(keys, usual) || !sc_likeness_keeps_order(keys, usual))
            sc_digests_add(unlike,
                           sc_digest_json(sc_json_get(pair[i]->arguments, experiment->param)));
    }
    sc_json_set_string(json, "unlike", unlike->len ? unlike->str : NULL);
}

static const char *find_showing_field(const ScSample *sample, const char *param)
{
    const ScJson *row = sc_rows_at(sample->rows, 0);
    const char *name;

    for (size_t i = 0; (name = sc_json_key_at(row, i)); i++) {
        const char *text = sc_column_text(row, name);

        if (text && sc_kind_of(text) != SC_KIND_LINK && !sc_key_is_id(name) &&
            sc_row_shows(sc_json_at(row, i), sc_json_get(sample->arguments, param)))
            return name;
    }
    return NULL;
}

static void record_nonsense(ScJson *json, const Experiment *experiment, ScNonsense answer)
{
    const ScSample *nonsense = experiment->nonsense[0];

    write_choice(json, "nonsense", nonsense_names, (int)answer);
    if (answer == SC_NONSENSE_NOTHING)
        sc_json_set_string(json, "nothing",
                           sc_digest_gist(nonsense->answer, nonsense->arguments).text);
    if (answer == SC_NONSENSE_STAND_INS)
        sc_json_set_string(json, "nothing",
                           sc_digest_rows(nonsense->rows, nonsense->arguments).text);
    if (answer == SC_NONSENSE_DEFAULT)
        record_unlike(json, experiment);
}

static void record_param(ScJson *json, const Experiment *experiment)
{
    const ScSample *first = experiment->real->pdata[0];
    ScShows shows = find_showing(experiment);
    ScNonsense answer = find_nonsense(experiment, shows);
    g_autoptr(ScJson) orders = sc_json_new_object();

    write_choice(json, "shows", shows_names, (int)shows);
    if (shows == SC_SHOWS_WORDS)
        sc_json_set_string(json, "field", find_showing_field(first, experiment->param));
    if (find_repeating(experiment))
        sc_json_set_boolean(json, "repeated", true);
    write_choice(json, "changes", changes_names, (int)find_changes(experiment));
    if (experiment->contrast && !shows) {
        record_order(orders, experiment->param, first, experiment->contrast);
        record_order(orders, experiment->param, experiment->contrast, first);
    }
    /* The first page in the default order may share no row with that in another. */
    if (sc_json_length(orders) && answer == SC_NONSENSE_STAND_INS)
        answer = SC_NONSENSE_DEFAULT;
    sc_json_set(json, "orders", sc_json_length(orders) ? orders : NULL);
    record_nonsense(json, experiment, answer);
}

void sc_heeding_assume(ScJson *contract, const ScOperation *op)
{
    for (guint i = 0; i < op->params->len; i++) {
        const ScParam *param = op->params->pdata[i];
        ScJson *json = sc_json_get(sc_json_get(contract, "params"), param->name);

        /* Of several params, a single example does not say which were changed. */
        if (json && op->params->len == 1)
            write_choice(json, "changes", changes_names, SC_CHANGES_ROWS);
    }
}

ScJson *sc_heeding_record(const ScOperation *op, const char *key, const ScSample *samples,
                          size_t count)
{
    g_auto(GStrv) filtered = sc_where_params((const char *const *)op->recipe->where);
    ScJson *params = sc_json_new_object();
    guint required = 0;

    for (guint i = 0; i < op->params->len; i++)
        required += sc_param_must_be_given(op->params->pdata[i]);
    for (guint i = 0; i < op->params->len; i++) {
        const char *name = ((const ScParam *)op->params->pdata[i])->name;
        g_autoptr(GPtrArray) real = g_ptr_array_new();
        Experiment experiment = {.param = name,
                                 .key = key,
                                 .is_sole =
                                     required == 1 && sc_param_must_be_given(op->params->pdata[i]),
                                 .real = real};

        /* Our own filter needs no watching, and an unproven param has shown nothing to go by. */
        if (g_strv_contains((const char *const *)filtered, name) ||
            (op->unproven_params &&
             g_strv_contains((const char *const *)op->unproven_params, name)))
            continue;
        gather(&experiment, samples, count);
        if (real->len)
            record_param(sc_json_set_object(params, name), &experiment);
    }
    return params;
}
