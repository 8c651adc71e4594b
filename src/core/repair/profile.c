#include "repair/profile.h"

#include "base/shell.h"
#include "base/text.h"
#include "contract/contract.h"
#include "extract/pick.h"
#include "repair/looks.h"
#include "repair/match.h"

#define MAX_ROWS_REMEMBERED 60
#define MIN_KEY_BYTES 4
#define MAX_FIELDS 24
#define MAX_COLUMN_IDS 80
#define FIRST_COLUMNS 16
#define MAX_TEXTS_OF_OTHER_LIST 12
#define MIN_ROWS_TO_JUDGE 3

const char *sc_recipe_embedded_part(const ScRecipe *recipe)
{
    if (!recipe->embedded)
        return NULL;
    return recipe->embedded->source ? recipe->embedded->source : recipe->embedded->regex;
}

char *sc_recipe_to_flags(const ScRecipe *recipe)
{
    GString *flags = g_string_new(NULL);
    g_autoptr(ScJson) html = recipe->html ? sc_html_recipe_to_json(recipe->html) : NULL;
    g_autofree char *html_text = html ? sc_json_to_string(html) : NULL;
    g_autofree char *pick = recipe->pick ? sc_pick_join((const char *const *)recipe->pick) : NULL;

    sc_shell_append(flags, "--html", html_text);
    sc_shell_append(flags, "--embedded", sc_recipe_embedded_part(recipe));
    sc_shell_append(flags, "--extract", recipe->extract || html || pick ? recipe->extract : ".");
    sc_shell_append(flags, "--pick", pick);
    for (char **filter = recipe->where; filter && *filter; filter++)
        sc_shell_append(flags, "--where", *filter);
    if (recipe->format == SC_FORMAT_XML || recipe->format == SC_FORMAT_CSV)
        sc_shell_append(flags, "--read-as", sc_format_name(recipe->format));
    sc_shell_append(flags, "--charset", recipe->charset);
    sc_shell_append(flags, "--until", recipe->until);
    if (recipe->follows_refresh)
        g_string_append(flags, " --follows-refresh");
    if (recipe->rendered)
        g_string_append(flags, " --rendered");
    return g_string_free(flags, FALSE);
}

/* Returns a digest of the parts of a recipe that decide which values it reads. */
static char *recipe_stamp(const ScRecipe *recipe)
{
    g_autofree char *flags = sc_recipe_to_flags(recipe);

    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, flags, -1);
}

bool sc_profile_describes(const ScJson *profile, const ScRecipe *recipe)
{
    g_autofree char *stamp = recipe_stamp(recipe);

    return sc_text_equal(sc_json_get_string(profile, "recipe"), stamp);
}

void sc_profile_restamp(ScJson *profile, const ScRecipe *recipe)
{
    g_autofree char *stamp = recipe_stamp(recipe);

    sc_json_set_string(profile, "recipe", stamp);
}

/* A recipe without picks gives rows whole, so their first values stand for its fields. */
static ScTable *fields_of(const ScRecipe *recipe, const ScRowReading *reading)
{
    ScTable *fields = sc_recipe_columns(recipe);

    if (!recipe->html && sc_reading_find(reading, ""))
        g_ptr_array_set_size(fields->columns, 0);
    for (guint i = 0, named = fields->columns->len;
         !named && i < MIN(reading->offers->len, MAX_FIELDS); i++) {
        const ScOffer *offer = reading->offers->pdata[i];

        if (!recipe->html && !strchr(offer->spec, '['))
            sc_table_add_column(fields, offer->spec, offer->spec);
    }
    return fields;
}

/* Only the names that the row's other columns lack tell this one. */
static ScJson *describe_field(const ScRowReading *reading, const ScOffer *offer)
{
    ScJson *field = sc_json_copy(offer->looks);
    g_autoptr(GPtrArray) others = g_ptr_array_new();

    for (guint i = 0; i < reading->offers->len; i++) {
        const ScOffer *other = reading->offers->pdata[i];

        if (!sc_offers_are_nested(offer, other) && !sc_offer_covers(offer, other) &&
            !sc_looks_share(field, other->looks, "id"))
            g_ptr_array_add(others, (void *)sc_json_get_string(other->looks, "names"));
    }
    sc_json_remove(field, "within");
    sc_looks_drop_common(field, "names", others, MAX(1, others->len / 4));
    if (g_ptr_array_find(offer->texts, NULL, NULL))
        sc_json_set_boolean(field, "hasGaps", true);
    if (2 * sc_offer_count_values(offer) < offer->texts->len)
        sc_json_set_boolean(field, "isSparse", true);
    return field;
}

/* The key is the field whose values tell the rows apart best, words before addresses and numbers.
 */
static double worth_as_key(const ScOffer *offer)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < offer->texts->len; i++) {
        if (offer->texts->pdata[i] && strlen(offer->texts->pdata[i]) >= MIN_KEY_BYTES)
            g_hash_table_add(texts, offer->texts->pdata[i]);
    }
    return g_hash_table_size(texts) * (sc_looks_are(offer->looks, SC_KIND_TEXT) ? 2 : 1);
}

static void remember_values(ScJson *rows, const char *name, const ScOffer *offer)
{
    for (guint i = 0; i < MIN(offer->texts->len, MAX_ROWS_REMEMBERED); i++) {
        g_autofree char *text =
            offer->texts->pdata[i] ? sc_remembered_text(offer->texts->pdata[i]) : NULL;

        sc_json_set_string(i < sc_json_length(rows) ? sc_json_at(rows, i)
                                                    : sc_json_append_object(rows),
                           name, text);
    }
}

static void record_fields(ScJson *profile, const ScRecipe *recipe, const ScRowReading *reading)
{
    g_autoptr(ScTable) columns = fields_of(recipe, reading);
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    ScJson *looks = sc_json_get(profile, "looks"), *fields = sc_json_set_object(looks, "fields");
    ScJson *rows = sc_json_set_array(profile, "rows");
    double most = 0;

    for (guint i = 0; i < columns->columns->len; i++) {
        const ScTableColumn *column = sc_table_column(columns, i);
        const ScOffer *offer = sc_reading_find(reading, column->spec);
        g_autoptr(ScJson) field = offer ? describe_field(reading, offer) : NULL;

        if (!offer)
            continue;
        for (guint k = 0; k < earlier->len; k++) {
            if (sc_offer_covers(offer, earlier->pdata[k]) ||
                sc_offer_covers(earlier->pdata[k], offer))
                sc_json_set_boolean(field, "isCopy", true);
        }
        g_ptr_array_add(earlier, (void *)offer);
        sc_json_set(fields, column->name, field);
        remember_values(rows, column->name, offer);
        if (5 * worth_as_key(offer) > 6 * most) {
            most = worth_as_key(offer);
            sc_json_set_string(looks, "key", column->name);
        }
    }
}

/* Records the ids of the row's first columns, and of those that could be taken for a field. */
static void record_columns(ScJson *looks, const ScRowReading *own)
{
    const ScJson *fields = sc_json_get(looks, "fields");

    for (guint i = 0, count = 0; i < own->offers->len && count < MAX_COLUMN_IDS; i++) {
        const ScOffer *offer = own->offers->pdata[i];
        bool matters = i < FIRST_COLUMNS;

        for (size_t k = 0; k < sc_json_length(fields); k++)
            matters |= sc_looks_agree(sc_json_at(fields, k), offer->looks);
        if (matters && ++count)
            sc_looks_add_digests(looks, "columns", sc_json_get_string(offer->looks, "id"));
    }
}

/* Records what tells the answer's other lists, and takes that from what tells ours. */
static void record_others(ScJson *profile, const ScRowSurvey *survey, const ScRowReading *own)
{
    ScJson *looks = sc_json_get(profile, "looks");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    g_autoptr(GPtrArray) own_words = g_ptr_array_new();

    g_ptr_array_add(own_words, (void *)sc_json_get_string(own->looks, "heading"));
    for (guint i = 0; i < survey->readings->len; i++) {
        const ScRowReading *other = survey->readings->pdata[i];
        g_autoptr(ScJson) words = sc_json_copy(other->looks);

        if (other == own || sc_readings_overlap(other, own))
            continue;
        g_ptr_array_add(names, (void *)sc_json_get_string(other->looks, "names"));
        g_ptr_array_add(headings, (void *)sc_json_get_string(other->looks, "heading"));
        sc_looks_drop_common(words, "heading", own_words, 1);
        sc_looks_add_digests(looks, "others",
                             sc_json_get_string(words, other->group ? "heading" : "id"));
        for (guint k = 0; other->group && k < MIN(other->count, MAX_TEXTS_OF_OTHER_LIST); k++) {
            g_autofree char *text = sc_node_text(sc_node_at(other->group->rows, k));

            sc_looks_add(profile, "elsewhere", text);
        }
    }
    sc_looks_drop_common(looks, "names", names, 1);
    sc_looks_drop_common(looks, "heading", headings, 2);
}

ScJson *sc_profile_record(const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(ScRowSurvey) survey = sc_survey_new(recipe, answer, NULL);
    const ScRowReading *own = sc_survey_read_recipe(survey);

    if (!own)
        return NULL;

    ScJson *profile = sc_json_new_object(), *looks = sc_json_set_object(profile, "looks");
    g_autofree char *stamp = recipe_stamp(recipe);

    if (!recipe->html)
        sc_data_read_lists(survey, own->table->is_record, false);
    else if (!own->table->is_record)
        sc_page_read_lists(survey, false);
    sc_json_set_string(profile, "recipe", stamp);
    sc_json_merge(looks, own->looks);
    sc_json_set_integer(looks, "count", own->count);
    if (own->is_partial)
        sc_json_set_boolean(looks, "isPartial", true);
    record_fields(profile, recipe, own);
    record_columns(looks, own);
    record_others(profile, survey, own);
    return profile;
}

ScJson *sc_profile_merge(const ScJson *one, const ScJson *other)
{
    if (!one || !other || !sc_looks_share(one, other, "recipe"))
        return sc_json_copy(other ? other : one);

    ScJson *profile = sc_json_copy(one);
    const ScJson *first = sc_json_get(one, "looks"), *second = sc_json_get(other, "looks");
    bool is_too_short = sc_json_get_integer(first, "count", 0) <
                        MIN(MIN_ROWS_TO_JUDGE, sc_json_get_integer(second, "count", 0));
    g_autoptr(ScJson) looks = sc_json_copy(is_too_short ? second : first);
    ScJson *fields = sc_json_get(looks, "fields");
    const ScJson *more = sc_json_get(is_too_short ? first : second, "fields");

    for (size_t i = 0; i < sc_json_length(fields); i++) {
        ScJson *field = sc_json_at(fields, i);
        const ScJson *again = sc_json_get(more, sc_json_key_at(fields, i));

        if (!again || sc_json_get(again, "hasGaps"))
            sc_json_set_boolean(field, "hasGaps", true);
        if (!again || sc_json_get(again, "isSparse"))
            sc_json_set_boolean(field, "isSparse", true);
        if (again && !sc_looks_share(field, again, "kind"))
            sc_json_set(field, "otherKind", sc_json_get(again, "kind"));
    }
    sc_json_set(profile, "looks", looks);
    return profile;
}

/* A word's digest can be guessed, and the examples do not travel with a spec. */
static void forget_words(ScJson *looks, const char *words)
{
    static const char *const keys[] = {"heading", "subheading", "others", "opens", "closes"};
    g_autoptr(GPtrArray) sets = g_ptr_array_new();

    g_ptr_array_add(sets, (void *)words);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        bool was_there = sc_json_get(looks, keys[i]);

        sc_looks_drop_common(looks, keys[i], sets, 1);
        if (was_there && !sc_json_get(looks, keys[i]))
            sc_json_set_string(looks, keys[i], "");
    }
}

void sc_profile_share(const ScJson *profile, const ScJson *examples, ScJson *contract)
{
    g_autoptr(ScJson) looks = sc_json_copy(sc_json_get(profile, "looks"));
    g_autoptr(ScJson) asked = sc_json_new_object();
    g_auto(GStrv) values = sc_json_texts(examples);
    ScJson *fields = sc_json_get(looks, "fields");

    if (!contract || !looks)
        return;
    for (char **value = values; *value; value++)
        sc_looks_add_words(asked, "words", *value, -1);
    forget_words(looks, sc_json_get_string(asked, "words"));
    for (size_t i = 0; i < sc_json_length(fields); i++) {
        ScJson *field = sc_json_at(fields, i);
        g_autoptr(ScJson) heading = sc_json_ref(sc_json_get(field, "heading"));

        forget_words(field, sc_json_get_string(asked, "words"));
        sc_json_set(field, "heading", heading);
    }
    sc_json_set(contract, "looks", looks);
}

ScJson *sc_profile_from_contract(const ScJson *contract, const ScRecipe *recipe)
{
    if (!sc_json_get(contract, "looks") || !sc_contract_describes(contract, recipe))
        return NULL;

    ScJson *profile = sc_json_new_object();

    sc_json_set(profile, "looks", sc_json_get(contract, "looks"));
    return profile;
}

/* Version 1 kept each field's different values as `samples`, which do not line up in rows. */
static void upgrade_field(ScJson *profile, const ScJson *old, const ScTableColumn *column)
{
    const ScJson *in_page =
        sc_json_get(sc_json_get(sc_json_get(old, "page"), "columns"), column->name);
    const ScJson *traits = in_page ? sc_json_get(in_page, "traits")
                                   : sc_json_get(sc_json_get(old, "leaves"), column->spec);
    const ScJson *samples = sc_json_get(traits, "samples");
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    ScJson *looks = sc_json_get(profile, "looks");

    for (size_t i = 0; i < sc_json_length(samples); i++)
        g_ptr_array_add(texts, (void *)sc_json_string(sc_json_at(samples, i)));

    g_autoptr(ScJson) field = sc_looks_measure(texts);

    if (!field)
        return;
    sc_json_remove(field, "isVaried");
    sc_json_set_string(field, "type", in_page ? "string" : sc_json_get_string(traits, "type"));
    sc_looks_add_words(field, "names", column->spec, -1);
    sc_json_set(sc_json_get(looks, "fields"), column->name, field);
    if (texts->len > sc_json_length(sc_json_get(profile, "rows"))) {
        sc_json_set_string(looks, "key", column->name);
        sc_json_set(looks, "count", sc_json_get(traits, "count"));
        remember_values(sc_json_set_array(profile, "rows"), column->name,
                        &(ScOffer){.texts = texts});
    }
}

ScJson *sc_profile_upgrade(const ScJson *profile, const ScRecipe *recipe)
{
    if (!sc_json_get(profile, "fields"))
        return sc_json_ref(profile);

    g_autoptr(ScTable) columns = sc_recipe_columns(recipe);
    ScJson *upgraded = sc_json_new_object(), *looks = sc_json_set_object(upgraded, "looks");
    const ScJson *page = sc_json_get(profile, "page");

    sc_json_set_object(looks, "fields");
    if (page ? sc_json_get_boolean(page, "isRecord") : !sc_json_get_boolean(profile, "isList"))
        sc_json_set_boolean(looks, "isRecord", true);
    else if (!page || sc_json_get_boolean(page, "isMain"))
        sc_json_set_boolean(looks, "isMain", true);
    for (guint i = 0; i < columns->columns->len; i++)
        upgrade_field(upgraded, profile, sc_table_column(columns, i));
    if (sc_json_length(sc_json_get(looks, "fields")) < columns->columns->len)
        sc_json_remove(upgraded, "looks");
    return upgraded;
}
