#include "contract/contract.h"

#include "base/text.h"
#include "contract/column.h"
#include "contract/gaps.h"
#include "contract/heeding.h"
#include "contract/markup.h"
#include "contract/misreading.h"
#include "contract/variants.h"
#include "json/rows.h"

/* Beyond this, the rows seen so far would outweigh every confirmed answer. */
#define MAX_ROWS_COUNTED 100

static void append_all(GString *text, char *const *parts)
{
    for (; parts && *parts; parts++)
        g_string_append_printf(text, "%s\n", *parts);
}

/* It covers the parts of a recipe that choose the rows and the fields. */
static ScDigest stamp_of(const ScRecipe *recipe)
{
    g_autoptr(GString) text = g_string_new(recipe->extract);

    append_all(text, recipe->pick);
    if (recipe->html)
        g_string_append(text, recipe->html->items);
    for (guint i = 0; recipe->html && i < recipe->html->fields->len; i++) {
        const ScField *field = recipe->html->fields->pdata[i];

        append_all(text, (char *[]){field->name, field->spec, NULL});
    }
    return sc_digest(text->str, -1);
}

bool sc_contract_describes(const ScJson *contract, const ScRecipe *recipe)
{
    return contract && sc_text_equal(sc_json_get_string(contract, "recipe"), stamp_of(recipe).text);
}

void sc_contract_note_single_results(ScJson *contract)
{
    sc_json_set_boolean(contract, "singleResults", true);
}

void sc_contract_note_proposed(ScJson *contract)
{
    sc_json_set_boolean(contract, "proposed", true);
}

bool sc_contract_is_proposed(const ScJson *contract)
{
    return sc_json_get_boolean(contract, "proposed");
}

void sc_contract_restamp(ScJson *contract, const ScRecipe *recipe)
{
    sc_json_set_string(contract, "recipe", stamp_of(recipe).text);
}

static void take_rows(ScJson *contract, const ScRecipe *recipe, const ScSample *sample)
{
    gint64 earlier = CLAMP(sc_json_get_integer(contract, "rows", 0), 0, MAX_ROWS_COUNTED);
    gint64 count = (gint64)sc_rows_count(sample->rows);
    g_autoptr(ScJson) own_columns = sc_columns_record(sample->rows);
    g_autoptr(ScJson) columns = sc_columns_merge(sc_json_get(contract, "columns"), (size_t)earlier,
                                                 own_columns, (size_t)count);
    g_autoptr(ScJson) own_page = sc_markup_record(recipe, sample->answer);
    g_autoptr(ScJson) page = sc_markup_merge(sc_json_get(contract, "page"), own_page);

    sc_json_set_string(contract, "recipe", stamp_of(recipe).text);
    sc_json_set_integer(contract, "rows", MIN(earlier + count, MAX_ROWS_COUNTED));
    sc_json_set_integer(contract, "most", MAX(count, sc_json_get_integer(contract, "most", 0)));
    sc_json_set(contract, "columns", columns);
    sc_json_set(contract, "page", page);
    sc_variants_record(contract, recipe, sample->answer);
}

static bool repeats_an_earlier(const GArray *samples, guint index)
{
    for (guint i = 0; i < index; i++) {
        if (sc_json_equal(g_array_index(samples, ScSample, i).arguments,
                          g_array_index(samples, ScSample, index).arguments))
            return true;
    }
    return false;
}

static ScJson *record_rows(const ScRecipe *recipe, const ScSample *samples, size_t count)
{
    g_autoptr(GArray) real = g_array_new(FALSE, FALSE, sizeof(ScSample));

    for (size_t i = 0; i < count; i++) {
        if (sc_rows_count(samples[i].rows) && !sc_sample_has_nonsense(&samples[i]))
            g_array_append_val(real, samples[i]);
    }

    ScJson *contract = real->len ? sc_json_new_object() : NULL;

    for (guint i = 0; i < real->len; i++) {
        if (!repeats_an_earlier(real, i))
            take_rows(contract, recipe, &g_array_index(real, ScSample, i));
    }
    if (sc_contract_is_list(contract))
        sc_json_set_string(contract, "key",
                           sc_columns_find_key(sc_json_get(contract, "columns"), real));
    return contract;
}

ScJson *sc_contract_record(const ScOperation *op, const ScSample *samples, size_t count)
{
    ScJson *contract = record_rows(op->recipe, samples, count);
    g_autoptr(ScJson) params =
        contract ? sc_heeding_record(op, sc_contract_key(contract), samples, count) : NULL;

    for (size_t i = 0; contract && i < count; i++) {
        if (sc_rows_count(samples[i].rows))
            sc_gaps_record(contract, op->recipe, samples[i].answer);
    }
    if (sc_json_length(params))
        sc_json_set(contract, "params", params);
    return contract;
}

ScJson *sc_contract_renew(const ScJson *contract, const ScRecipe *recipe, const ScSample *sample)
{
    static const char *const lasting[] = {"params", "singleResults", "proposed",
                                          "errors", "endless",       NULL};
    ScJson *renewed = record_rows(recipe, sample, 1);
    const char *key = sc_contract_key(contract);

    if (!renewed)
        return sc_json_copy(contract);
    sc_json_merge_keys(renewed, contract, lasting);
    sc_json_set_integer(
        renewed, "most",
        MAX(sc_json_get_integer(renewed, "most", 0), sc_json_get_integer(contract, "most", 0)));
    if (key && sc_json_get(sc_json_get(renewed, "columns"), key))
        sc_json_set_string(renewed, "key", key);
    return renewed;
}

ScJson *sc_contract_widen(const ScJson *contract, const ScRecipe *recipe, const ScSample *sample)
{
    ScJson *wider = sc_json_copy(contract);

    if (wider)
        take_rows(wider, recipe, sample);
    return wider;
}

ScFit sc_contract_judge(const ScJson *contract, const ScRecipe *recipe, const ScSample *sample,
                        GError **error)
{
    if (!sc_rows_count(sample->rows) || !sc_contract_describes(contract, recipe))
        return SC_FIT_WHOLE;

    ScFit fit = sc_misreading_judge(contract, recipe, sample, error);

    if (fit != SC_FIT_WHOLE)
        return fit;
    if (!sc_columns_check(contract, recipe, sample->rows, error))
        return SC_FIT_UNUSUAL;
    return sc_columns_check_rows(contract, sample->rows, error) ? SC_FIT_WHOLE : SC_FIT_MISREAD;
}
