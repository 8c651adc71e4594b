/* A profile is {recipe: digest, fields: {NAME: traits}}, and what page.h or data.h adds for its
 * format. */
#include "repair/repair.h"

#include "base/shell.h"
#include "base/text.h"
#include "extract/pick.h"
#include "repair/data.h"
#include "repair/page.h"
#include "repair/traits.h"
#include "json/rows.h"

#define MAX_ROWS_CHECKED 8
#define MAX_ROWS_RECORDED 200
#define MAX_FIELDS_RECORDED 24

/* Returns a digest of the parts of a recipe that decide which values it reads. */
static char *recipe_stamp(const ScRecipe *recipe)
{
    g_autofree char *flags = sc_recipe_to_flags(recipe);

    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, flags, -1);
}

/* The field's text in each of the first rows, borrowed; NULL where a row has none. */
static GPtrArray *field_texts(const ScJson *data, const char *name, size_t max_rows)
{
    GPtrArray *texts = g_ptr_array_new();

    for (size_t i = 0; i < MIN(sc_rows_count(data), max_rows); i++) {
        const ScJson *value = sc_json_get(sc_rows_at(data, i), name);

        g_ptr_array_add(texts, (void *)sc_json_scalar_text(sc_rows_at(value, 0)));
    }
    return texts;
}

ScJson *sc_profile_record(const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(ScJson) data = sc_extract_data(recipe, answer, NULL, NULL);

    if (sc_rows_count(data) == 0 || (recipe->format == SC_FORMAT_HTML && !recipe->html))
        return NULL;

    ScJson *profile = sc_json_new_object();
    g_autofree char *stamp = recipe_stamp(recipe);
    ScJson *fields = sc_json_set_object(profile, "fields");

    sc_json_set_string(profile, "recipe", stamp);
    for (size_t i = 0; i < MIN(sc_rows_count(data), MAX_ROWS_RECORDED); i++) {
        const char *name;

        for (size_t key = 0; (name = sc_json_key_at(sc_rows_at(data, i), key)); key++) {
            if (sc_json_get(fields, name) || sc_json_length(fields) >= MAX_FIELDS_RECORDED)
                continue;

            g_autoptr(GPtrArray) texts = field_texts(data, name, MAX_ROWS_RECORDED);
            g_autoptr(ScJson) traits = sc_traits_measure(texts);

            sc_json_remove(traits, "samples");
            sc_json_set(fields, name, traits);
        }
    }
    if (recipe->format == SC_FORMAT_HTML)
        sc_page_profile(profile, recipe->html, sc_answer_page(answer, recipe->html, NULL));
    else
        sc_data_profile(profile, recipe, answer);
    return profile;
}

ScJson *sc_profile_merge(const ScJson *one, const ScJson *other)
{
    if (!one || !other)
        return sc_json_copy(one ? one : other);
    if (!sc_json_equal(sc_json_get(one, "recipe"), sc_json_get(other, "recipe")))
        return sc_json_copy(other);

    ScJson *profile = sc_json_copy(one);
    ScJson *fields = sc_json_get(profile, "fields");

    for (size_t i = 0; i < sc_json_length(fields); i++) {
        const char *name = sc_json_key_at(fields, i);
        g_autoptr(ScJson) traits =
            sc_traits_merge(sc_json_at(fields, i), sc_json_get(sc_json_get(other, "fields"), name));

        sc_json_set(fields, name, traits);
    }
    return profile;
}

bool sc_profile_describes(const ScJson *profile, const ScRecipe *recipe)
{
    g_autofree char *stamp = recipe_stamp(recipe);

    return sc_text_equal(sc_json_get_string(profile, "recipe"), stamp);
}

/* Whether a field that the recipe names was in every row, and is now in none. */
static bool is_gone(const ScJson *learned, const char *name, const ScRecipe *recipe,
                    const ScExtraction *extraction)
{
    if (extraction->finding != SC_FOUND_DATA || (!recipe->pick && !recipe->html) ||
        sc_json_double(sc_json_get(learned, "cover"), 0) < 1)
        return false;
    for (size_t i = 0; i < MIN(sc_rows_count(extraction->data), MAX_ROWS_RECORDED); i++) {
        if (sc_json_get(sc_rows_at(extraction->data, i), name))
            return false;
    }
    return true;
}

bool sc_profile_check(const ScJson *profile, const ScRecipe *recipe, ScAnswer *answer,
                      const ScExtraction *extraction, GError **error)
{
    const ScJson *fields = sc_json_get(profile, "fields");

    if (!profile || !extraction->data || !sc_profile_describes(profile, recipe))
        return true;
    for (size_t i = 0; i < sc_json_length(fields); i++) {
        const char *name = sc_json_key_at(fields, i);
        g_autoptr(GPtrArray) texts = field_texts(extraction->data, name, MAX_ROWS_CHECKED);

        if (is_gone(sc_json_at(fields, i), name, recipe, extraction))
            return sc_fail(error, SC_ERROR_DRIFT, "the field \"%s\" is missing from every row",
                           name);
        if (sc_traits_contradict(sc_json_at(fields, i), texts))
            return sc_fail(error, SC_ERROR_DRIFT,
                           "the field \"%s\" now reads another kind of value than was learned",
                           name);
    }

    const ScDocument *page =
        recipe->format == SC_FORMAT_HTML ? sc_answer_page(answer, recipe->html, NULL) : NULL;

    return !page || sc_page_profile_fits(profile, recipe->html, page, error);
}

void sc_repair_free(ScRepair *repair)
{
    if (!repair)
        return;
    sc_recipe_free(repair->recipe);
    g_strfreev(repair->changes);
    g_free(repair->doubt);
    g_free(repair);
}

static void add_change(GPtrArray *changes, const char *part, const char *before, const char *after)
{
    if (!sc_text_equal(before, after))
        g_ptr_array_add(changes, g_strdup_printf("%s: %s -> %s", part, before ? before : "(none)",
                                                 after ? after : "(none)"));
}

static const char *embedded_part(const ScRecipe *recipe)
{
    if (!recipe->embedded)
        return NULL;
    return recipe->embedded->source ? recipe->embedded->source : recipe->embedded->regex;
}

static char **list_changes(const ScRecipe *before, const ScRecipe *after)
{
    GPtrArray *changes = g_ptr_array_new();

    add_change(changes, "embedded", embedded_part(before), embedded_part(after));
    add_change(changes, "extract", before->extract, after->extract);
    for (size_t i = 0; before->pick && before->pick[i]; i++)
        add_change(changes, "pick", before->pick[i], after->pick[i]);
    if (before->html && after->html) {
        add_change(changes, "items", before->html->items, after->html->items);
        add_change(changes, "empty", before->html->empty, after->html->empty);
        for (guint i = 0; i < before->html->fields->len; i++) {
            const ScField *field = before->html->fields->pdata[i];
            g_autofree char *part = g_strconcat("field ", field->name, NULL);

            add_change(changes, part, field->spec,
                       ((ScField *)after->html->fields->pdata[i])->spec);
        }
    }
    g_ptr_array_add(changes, NULL);
    return (char **)g_ptr_array_free(changes, FALSE);
}

/* Runs the repaired recipe, and returns a doubt unless it reads every field as it was learned. */
static char *try_out(const ScJson *profile, const ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(ScExtraction) extraction = sc_extract(recipe, answer, NULL, NULL);
    const ScJson *fields = sc_json_get(profile, "fields");

    if (!extraction || extraction->finding != SC_FOUND_DATA)
        return g_strdup("the nearest recipe does not read all that was learned");
    for (size_t i = 0; i < sc_json_length(fields); i++) {
        const char *name = sc_json_key_at(fields, i);
        const ScJson *learned = sc_json_at(fields, i);
        g_autoptr(GPtrArray) texts = field_texts(extraction->data, name, MAX_ROWS_RECORDED);
        g_autoptr(ScJson) now = sc_traits_measure(texts);
        bool is_lost = sc_json_get_integer(now, "count", 0) == 0 &&
                       sc_json_double(sc_json_get(learned, "cover"), 0) == 1;

        if (is_lost || sc_traits_contradict(learned, texts))
            return g_strdup_printf("the field \"%s\" has no clear counterpart", name);
    }
    return NULL;
}

static void search(ScRepair *repair, const ScJson *profile, const ScRecipe *recipe,
                   ScAnswer *answer)
{
    if (recipe->format != SC_FORMAT_HTML) {
        sc_data_repair(repair, profile, recipe, answer);
        return;
    }

    bool is_page =
        sc_answer_kind(answer) == SC_ANSWER_HTML || (recipe->html && recipe->html->within);
    const ScDocument *document = is_page ? sc_answer_page(answer, recipe->html, NULL) : NULL;
    g_autoptr(ScLayout) layout = document ? sc_layout_new(document) : NULL;

    if (layout && sc_json_get_boolean(sc_json_get(profile, "page"), "isRecord"))
        sc_page_repair_record(repair, profile, recipe, layout);
    else if (layout)
        sc_page_repair_list(repair, profile, recipe, layout);
}

ScRepair *sc_repair(const ScJson *profile, const ScRecipe *recipe, ScAnswer *answer)
{
    ScRepair *repair = g_new0(ScRepair, 1);

    if (profile && sc_profile_describes(profile, recipe))
        search(repair, profile, recipe, answer);
    repair->changes = list_changes(recipe, repair->recipe ? repair->recipe : recipe);
    if (!repair->changes[0]) {
        g_clear_pointer(&repair->recipe, sc_recipe_free);
        g_free(repair->doubt);
        repair->doubt = g_strdup("nothing in the answer is like the rows that were learned");
    }
    if (!repair->doubt)
        repair->doubt = try_out(profile, repair->recipe, answer);
    repair->sure = !repair->doubt;
    return repair;
}

char *sc_recipe_to_flags(const ScRecipe *recipe)
{
    GString *flags = g_string_new(NULL);
    g_autoptr(ScJson) html = recipe->html ? sc_html_recipe_to_json(recipe->html) : NULL;
    g_autofree char *html_text = html ? sc_json_to_string(html) : NULL;
    g_autofree char *pick = recipe->pick ? sc_pick_join((const char *const *)recipe->pick) : NULL;

    sc_shell_append(flags, "--html", html_text);
    sc_shell_append(flags, "--embedded", embedded_part(recipe));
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
