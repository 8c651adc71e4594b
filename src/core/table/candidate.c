#include "table/candidate.h"

#include <math.h>

#include "base/text.h"

#define MAX_SAMPLE_CHARACTERS 60

static void field_free(void *pointer)
{
    ScCandidateField *field = pointer;

    g_free(field->name);
    g_free(field->spec);
    g_free(field->sample);
    g_free(field);
}

ScCandidate *sc_candidate_new(ScFormat format, const char *items)
{
    ScCandidate *candidate = g_new0(ScCandidate, 1);

    candidate->format = format;
    candidate->items = g_strdup(items);
    candidate->fields = g_ptr_array_new_with_free_func(field_free);
    return candidate;
}

void sc_candidate_free(ScCandidate *candidate)
{
    if (!candidate)
        return;
    g_free(candidate->source);
    g_free(candidate->items);
    g_free(candidate->sample);
    g_ptr_array_unref(candidate->fields);
    g_free(candidate);
}

GPtrArray *sc_candidates_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)sc_candidate_free);
}

static gboolean is_named(const void *field, const void *name)
{
    return g_str_equal(((const ScCandidateField *)field)->name, name);
}

/* Returns `wanted`, with a number added if a field already has that name. */
static char *free_name(const ScCandidate *candidate, const char *wanted)
{
    char *name = g_strdup(wanted);

    for (int n = 2; g_ptr_array_find_with_equal_func(candidate->fields, name, is_named, NULL);
         n++) {
        g_free(name);
        name = g_strdup_printf("%s_%d", wanted, n);
    }
    return name;
}

ScCandidateField *sc_candidate_add_field(ScCandidate *candidate, const char *name, const char *spec,
                                         const GPtrArray *values)
{
    ScCandidateField *field = g_new0(ScCandidateField, 1);
    g_autoptr(GHashTable) different = g_hash_table_new(g_str_hash, g_str_equal);
    const char *sample = "";
    guint filled = 0;

    for (guint i = 0; i < values->len; i++) {
        char *value = values->pdata[i];

        if (!value || !*value)
            continue;
        if (!filled++)
            sample = value;
        g_hash_table_add(different, value);
    }
    field->name = free_name(candidate, name);
    field->spec = g_strdup(spec);
    field->cover = (double)filled / MAX(values->len, 1);
    field->distinct = (double)g_hash_table_size(different) / MAX(values->len, 1);
    field->sample = sc_text_shorten(sample, -1, MAX_SAMPLE_CHARACTERS);
    g_ptr_array_add(candidate->fields, field);
    return field;
}

/* Rounds to two decimals, but never up to 1, which would say that no row lacks the field. */
static double rounded(double share)
{
    return MIN(round(share * 100), share < 1 ? 99 : 100) / 100;
}

ScJson *sc_candidate_to_json(const ScCandidate *candidate)
{
    ScJson *json = sc_json_new_object();

    sc_json_set_string(json, "items", candidate->items);
    sc_json_set_integer(json, "count", candidate->count);
    sc_json_set_string(json, "sample", candidate->sample);

    ScJson *fields = sc_json_set_array(json, "fields");

    for (guint i = 0; i < candidate->fields->len; i++) {
        const ScCandidateField *field = candidate->fields->pdata[i];
        ScJson *entry = sc_json_append_object(fields);

        sc_json_set_string(entry, "name", field->name);
        sc_json_set_string(entry, "spec", field->spec);
        sc_json_set_double(entry, "cover", rounded(field->cover));
        sc_json_set_double(entry, "distinct", rounded(field->distinct));
        sc_json_set_string(entry, "sample", field->sample);
    }
    return json;
}

static ScHtmlRecipe *html_recipe_of(const ScCandidate *candidate)
{
    ScHtmlRecipe *html = sc_html_recipe_new();

    html->items = g_strdup(candidate->items);
    for (guint i = 0; i < candidate->fields->len; i++) {
        const ScCandidateField *field = candidate->fields->pdata[i];

        sc_html_recipe_set_field(html, field->name, field->spec);
    }
    return html;
}

static char **pick_of(const ScCandidate *candidate)
{
    char **pick = g_new0(char *, candidate->fields->len + 1);

    for (guint i = 0; i < candidate->fields->len; i++) {
        const ScCandidateField *field = candidate->fields->pdata[i];

        pick[i] = g_str_equal(field->name, field->spec)
                      ? g_strdup(field->spec)
                      : g_strdup_printf("%s=%s", field->name, field->spec);
    }
    return pick;
}

ScRecipe *sc_candidate_to_recipe(const ScCandidate *candidate)
{
    ScRecipe *recipe = sc_recipe_new();

    recipe->format = candidate->format;
    if (candidate->format == SC_FORMAT_HTML) {
        recipe->html = html_recipe_of(candidate);
        return recipe;
    }
    if (candidate->format == SC_FORMAT_EMBEDDED) {
        recipe->embedded = sc_embedded_recipe_new();
        recipe->embedded->source = g_strdup(candidate->source);
    }
    recipe->extract = *candidate->items ? g_strdup(candidate->items) : NULL;
    recipe->pick = candidate->fields->len ? pick_of(candidate) : NULL;
    return recipe;
}
