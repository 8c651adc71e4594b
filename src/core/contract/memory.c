#include "contract/memory.h"

#include "base/clock.h"
#include "base/text.h"
#include "contract/column.h"
#include "contract/digest.h"
#include "contract/heeding.h"
#include "contract/likeness.h"
#include "json/rows.h"

#define MAX_ANSWERS 12
#define FIRST_ANSWERS_KEPT 2 /* the examples' */
#define VOUCHED_MS (15 * SC_MINUTE_MS)

static ScJson *digest_arguments(const ScJson *arguments)
{
    ScJson *digests = sc_json_new_object();
    const char *name;

    for (size_t i = 0; (name = sc_json_key_at(arguments, i)); i++)
        sc_json_set_string(digests, name, sc_digest_json(sc_json_at(arguments, i)).text);
    return digests;
}

void sc_memory_add(ScJson *memory, const ScJson *contract, const ScSample *sample)
{
    g_autoptr(ScJson) earlier = sc_json_ref(sc_json_get(memory, "answers"));
    g_autoptr(ScJson) entry = sc_json_new_object();
    g_autoptr(ScJson) arguments = digest_arguments(sample->arguments);
    g_autofree char *keys = sc_likeness_keys(sample->rows, sc_contract_key(contract));
    ScJson *answers = sc_json_set_array(memory, "answers");
    bool is_placed = false;

    sc_json_set(entry, "arguments", arguments);
    sc_json_set_string(entry, "keys", keys);
    sc_json_set_string(entry, "rows", sc_digest_rows(sample->rows, NULL).text);
    for (size_t i = 0; i < sc_json_length(earlier); i++) {
        const ScJson *other = sc_json_at(earlier, i);
        bool is_own = sc_json_equal(sc_json_get(other, "arguments"), arguments);

        if (i != FIRST_ANSWERS_KEPT || sc_json_length(earlier) < MAX_ANSWERS || is_own)
            sc_json_append(answers, is_own ? entry : other);
        is_placed |= is_own;
    }
    if (!is_placed)
        sc_json_append(answers, entry);
}

/* Returns the one param for which both have a value and differ, or NULL. */
static const char *sole_difference(const ScJson *one, const ScJson *other)
{
    const char *sole = NULL, *name;

    for (size_t i = 0; (name = sc_json_key_at(one, i)); i++) {
        const char *text = sc_json_scalar_text(sc_json_get(other, name));

        if (!text || sc_text_equal(text, sc_json_scalar_text(sc_json_at(one, i))))
            continue;
        if (sole)
            return NULL;
        sole = name;
    }
    return sole;
}

ScJson *sc_memory_new(const ScJson *contract, const ScSample *samples, size_t count)
{
    ScJson *memory = sc_json_new_object();
    ScJson *others = sc_json_set_object(memory, "others");

    for (const ScSample *sample = samples; sample < samples + count; sample++) {
        const char *param = sole_difference(samples->arguments, sample->arguments);

        if (!sc_rows_count(sample->rows) || sc_sample_has_nonsense(sample))
            continue;
        sc_memory_add(memory, contract, sample);
        if (param && !sc_json_get(others, param) && !sc_rows_same(samples->rows, sample->rows))
            sc_json_set(others, param, sc_json_get(sample->arguments, param));
    }
    return memory;
}

const ScJson *sc_memory_other_value(const ScJson *memory, const char *param)
{
    return sc_json_get(sc_json_get(memory, "others"), param);
}

static bool is_same_list(const ScJson *entry, const char *keys, const char *rows)
{
    const char *own = sc_json_get_string(entry, "keys");

    return rows ? sc_text_equal(rows, sc_json_get_string(entry, "rows"))
                : sc_likeness_is_near(own, keys) && sc_likeness_keeps_order(own, keys);
}

static bool differs_in(const ScJson *one, const ScJson *other, const char *param)
{
    return !sc_text_equal(sc_json_get_string(one, param), sc_json_get_string(other, param));
}

/* An optional param that one of the two was not given makes no difference. */
static bool agrees_apart_from(const ScJson *one, const ScJson *other, const char *param)
{
    const char *name;

    for (size_t i = 0; (name = sc_json_key_at(one, i)); i++) {
        if (!sc_text_equal(name, param) && sc_json_get(other, name) && differs_in(one, other, name))
            return false;
    }
    return true;
}

ScRecall sc_memory_recall(const ScJson *memory, const ScJson *contract, const char *param,
                          const ScSample *sample)
{
    const ScJson *answers = sc_json_get(memory, "answers");
    g_autoptr(ScJson) arguments = digest_arguments(sample->arguments);
    g_autofree char *keys = sc_likeness_keys(sample->rows, sc_contract_key(contract));
    bool by_details = sc_contract_heeding(contract, param).changes == SC_CHANGES_DETAILS;
    ScDigest rows = by_details ? sc_digest_rows(sample->rows, NULL) : (ScDigest){0};
    ScRecall recall = SC_RECALL_NEW;

    for (size_t i = 0; i < sc_json_length(answers); i++) {
        const ScJson *entry = sc_json_at(answers, i), *asked = sc_json_get(entry, "arguments");
        const char *own = sc_json_get_string(entry, "keys");
        bool is_same = is_same_list(entry, keys, by_details ? rows.text : NULL);
        bool is_other_value = differs_in(arguments, asked, param);

        if (!agrees_apart_from(arguments, asked, param))
            continue;
        if (is_same && !is_other_value)
            return SC_RECALL_KNOWN;
        if (is_same)
            recall = SC_RECALL_SAME;
        else if (!is_other_value || 2 * sc_likeness_shared(own, keys) >= sc_digests_count(own))
            recall = MAX(recall, SC_RECALL_MOVED);
    }
    return recall;
}

void sc_memory_vouch(ScJson *memory, const char *doubt, const char *subject, gint64 now)
{
    g_autoptr(ScJson) earlier = sc_json_ref(sc_json_get(memory, "vouched"));
    g_autofree char *name = g_strconcat(doubt, " ", subject, NULL);
    ScJson *vouched = sc_json_set_object(memory, "vouched");

    for (size_t i = 0; i < sc_json_length(earlier); i++) {
        if (sc_json_integer(sc_json_at(earlier, i), 0) > now)
            sc_json_set(vouched, sc_json_key_at(earlier, i), sc_json_at(earlier, i));
    }
    sc_json_set_integer(vouched, name, now + VOUCHED_MS);
}

bool sc_memory_vouches(const ScJson *memory, const char *doubt, const char *subject, gint64 now)
{
    g_autofree char *name = g_strconcat(doubt, " ", subject, NULL);

    return sc_json_get_integer(sc_json_get(memory, "vouched"), name, 0) > now;
}
