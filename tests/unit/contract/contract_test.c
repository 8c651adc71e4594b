#include "contract/contract.h"

#include "answers.h"
#include "contract/column.h"
#include "contract/heeding.h"
#include "contract/kind.h"
#include "contract/memory.h"
#include "contract/vacancy.h"
#include "extract/extract.h"
#include "infer/probes.h"

#define MAX_SAMPLES 4
#define DATA "{'response':{'extract':'rows','pick':['title','price']}}"
#define PAGE                                                                                       \
    "{'response':{'html':{'items':'li','fields':{'firm':'i:nth-child(1)','town':'i:nth-child(2)'}" \
    "}}}"

/* A read with the samples that it is given, each a value of q and a body. */
typedef struct {
    ScOperation *op;
    ScSample samples[MAX_SAMPLES];
    size_t count;
} Read;

static void read_clear(Read *read)
{
    for (size_t i = 0; i < read->count; i++) {
        sc_json_unref((ScJson *)read->samples[i].arguments);
        sc_json_unref((ScJson *)read->samples[i].rows);
        sc_answer_free(read->samples[i].answer);
    }
    sc_operation_free(read->op);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Read, read_clear)

static const ScSample *add(Read *read, const char *value, const char *body)
{
    ScJson *arguments = sc_json_new_object();
    ScAnswer *answer = test_answer(body);

    sc_json_set_string(arguments, "q", value);
    read->samples[read->count] =
        (ScSample){arguments, answer, sc_extract_data(read->op->recipe, answer, NULL, NULL)};
    return &read->samples[read->count++];
}

static const ScJson *record(Read *read)
{
    read->op->contract = sc_contract_record(read->op, read->samples, read->count);
    return read->op->contract;
}

#define PRICED(a, b, c)                                                                 \
    "{'rows':[{'title':'Otter mug','price':" a "},{'title':'Otter cap','price':" b "}," \
    "{'title':'Otter pin','price':" c "}]}"
#define JOBS(row)                                                                             \
    "<ul><li><i>Acme</i><i>Leeds</i><li><i>Birch</i><i>York</i><li><i>Elm</i><i>Bath</i>" row \
    "</ul>"

static void test_rows_are_judged(void)
{
    static const struct {
        const char *recipe, *learned, *now;
        ScFit fit;
    } cases[] = {
        {DATA, PRICED("9.5", "12.5", "20"), PRICED("3", "45.25", "80"), SC_FIT_WHOLE},
        {DATA, PRICED("9.5", "12.5", "20"), PRICED("950", "1250", "2000"), SC_FIT_UNUSUAL},
        {DATA, PRICED("950", "1250", "2000"), PRICED("9.5", "12.5", "20"), SC_FIT_UNUSUAL},
        {DATA, PRICED("3", "5", "8"), PRICED("3017", "5244", "8121"), SC_FIT_WHOLE},
        {DATA, PRICED("'$3'", "'$5'", "'$8'"), PRICED("'3 €'", "'5 €'", "'8 €'"), SC_FIT_UNUSUAL},
        {DATA, PRICED("3", "5", "8"), PRICED("'/a'", "'/b'", "'/c'"), SC_FIT_UNUSUAL},
        {DATA, PRICED("3", "5", "8"), PRICED("null", "null", "null"), SC_FIT_UNUSUAL},
        {DATA, PRICED("3", "5", "8"), PRICED("3", "null", "'ask'"), SC_FIT_WHOLE},
        {PAGE, JOBS("<li><i>Fjord</i><i>Hull</i>"), JOBS(""), SC_FIT_WHOLE},
        {PAGE, JOBS("<li><i>Fjord</i><i>Hull</i>"), JOBS("<li><i>Hull</i>"), SC_FIT_MISREAD},
        {PAGE, JOBS("") "</body>", JOBS(""), SC_FIT_MISREAD},
        {PAGE, JOBS("") "</body>", JOBS("") "<p>Open daily</p>", SC_FIT_WHOLE},
        {PAGE, "<main>" JOBS("") "</main>", "<main>None</main><footer>" JOBS("") "</footer>",
         SC_FIT_MISREAD},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Read) read = {.op = test_operation(cases[i].recipe)};

        add(&read, "otter", cases[i].learned);

        const ScJson *contract = record(&read);
        const ScSample *now = add(&read, "heron", cases[i].now);
        g_autoptr(ScJson) wider = sc_contract_widen(contract, read.op->recipe, now);

        g_test_message("case %zu", i);
        g_assert_cmpint(sc_contract_judge(contract, read.op->recipe, now, NULL), ==, cases[i].fit);
        g_assert_cmpint(sc_contract_judge(wider, read.op->recipe, read.samples, NULL), ==,
                        SC_FIT_WHOLE);
    }
}

#define TITLED(a, b) "{'rows':[{'title':'" a "'},{'title':'" b "'}]}"

static void test_a_param_is_known_by_experiment(void)
{
    static const struct {
        const char *example, *rows, *for_nonsense;
        ScShows shows;
        ScNonsense nonsense;
    } cases[] = {
        {"otter", TITLED("Otter mug", "Sea OTTERS"), "{'rows':[]}", SC_SHOWS_WORDS,
         SC_NONSENSE_NOTHING},
        {"Größe", TITLED("Größe S", "größe M"), TITLED("Korb", "Tasse"), SC_SHOWS_WORDS,
         SC_NONSENSE_STAND_INS},
        {"2", TITLED("Mug", "Cap"), "{'rows':[]}", SC_SHOWS_COUNT, SC_NONSENSE_NOTHING},
        {"newest", TITLED("Mug", "Cap"), TITLED("Mug", "Cap"), SC_SHOWS_NOTHING,
         SC_NONSENSE_DEFAULT},
        {"otter", TITLED("otter 1", "otter 2"), TITLED(SC_NONSENSE " 1", SC_NONSENSE " 2"),
         SC_SHOWS_WORDS, SC_NONSENSE_DEFAULT},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Read) read = {.op = test_operation(DATA)};

        add(&read, cases[i].example, cases[i].rows);
        add(&read, SC_NONSENSE, cases[i].for_nonsense);

        ScHeeding heeding = sc_contract_heeding(record(&read), "q");

        g_assert_cmpint(heeding.shows, ==, cases[i].shows);
        g_assert_cmpint(heeding.nonsense, ==, cases[i].nonsense);
    }
}

static void test_it_holds_no_value_of_a_row(void)
{
    g_auto(Read) read = {.op = test_operation(DATA)};

    add(&read, "otter", PRICED("9.55", "12.35", "20.95"));

    g_autofree char *text = sc_json_to_string(record(&read));

    g_assert_false(g_regex_match_simple("(?i)otter|mug|9\\.55|12\\.35|20\\.95", text, 0, 0));
    g_assert_cmpstr(sc_contract_key(read.op->contract), ==, "title");
}

static void test_rows_are_recalled(void)
{
    static const struct {
        const char *value, *rows;
        ScRecall recall;
    } cases[] = {
        {"open", TITLED("Mug", "Cap"), SC_RECALL_KNOWN},
        {"open", TITLED("Pin", "Bag"), SC_RECALL_MOVED},
        {"closed", TITLED("Pin", "Bag"), SC_RECALL_NEW},
        {"closed", TITLED("Mug", "Cap"), SC_RECALL_SAME},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Read) read = {.op = test_operation(DATA)};

        add(&read, "open", TITLED("Mug", "Cap"));

        g_autoptr(ScJson) memory = sc_memory_new(record(&read), read.samples, 1);
        const ScSample *now = add(&read, cases[i].value, cases[i].rows);

        g_assert_cmpint(sc_memory_recall(memory, read.op->contract, "q", now), ==, cases[i].recall);
    }
}

static void test_a_confirmation_lapses(void)
{
    g_autoptr(ScJson) memory = sc_json_new_object();

    sc_memory_vouch(memory, "new", "q", 0);
    g_assert_true(sc_memory_vouches(memory, "new", "q", 1));
    g_assert_false(sc_memory_vouches(memory, "moved", "q", 1));
    g_assert_false(sc_memory_vouches(memory, "new", "q", G_MAXINT));
}

static void test_an_empty_list_is_told_from_a_failed_selector(void)
{
    g_autoptr(ScOperation) op = test_operation(PAGE);
    g_autoptr(ScAnswer) example = test_answer("<h1>Nord</h1>" JOBS(""));
    g_autoptr(ScAnswer) empty = test_answer("<h1>Süd</h1><p>Keine Stellen</p>");
    g_autoptr(ScAnswer) other = test_answer("<h1>Ost</h1><p><i>Elm</i><i>Bath</i></p>");

    g_assert_true(sc_vacancy_lacks_only_rows(op->recipe, empty, example));
    g_assert_false(sc_vacancy_lacks_only_rows(op->recipe, other, example));
}

static void test_numbers_are_read_in_any_notation(void)
{
    static const struct {
        const char *text;
        double number;
    } cases[] = {
        {"$1,299.50", 1299.5}, {"1.299,50 €", 1299.5}, {"1 299", 1299}, {"-0.125", -0.125}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double number = 0;

        g_assert_true(sc_kind_read_number(cases[i].text, &number));
        g_assert_cmpfloat(number, ==, cases[i].number);
        g_assert_true(sc_kinds_are_kindred(sc_kind_of(cases[i].text), SC_KIND_NUMBER));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/contract/rows-are-judged", test_rows_are_judged);
    g_test_add_func("/contract/param-by-experiment", test_a_param_is_known_by_experiment);
    g_test_add_func("/contract/holds-no-value-of-a-row", test_it_holds_no_value_of_a_row);
    g_test_add_func("/contract/rows-are-recalled", test_rows_are_recalled);
    g_test_add_func("/contract/a-confirmation-lapses", test_a_confirmation_lapses);
    g_test_add_func("/contract/empty-list", test_an_empty_list_is_told_from_a_failed_selector);
    g_test_add_func("/contract/numbers", test_numbers_are_read_in_any_notation);
    return g_test_run();
}
