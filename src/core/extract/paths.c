#include "extract/paths.h"

#include "base/bytes.h"
#include "base/regex.h"
#include "extract/embedded.h"
#include "extract/literal.h"
#include "html/document.h"

static ScJson *read_embedded_regex(const char *pattern, ScAnswer *answer, GError **error)
{
    g_autoptr(ScRegex) regex = sc_regex_new(pattern, error);
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(answer), &length);
    ScRegexMatch match;

    if (!regex || !sc_regex_search(regex, text, length, 0, &match, error))
        return NULL;
    if (!match.found) {
        sc_fail(error, SC_ERROR_DRIFT, "the embedded regex \"%s\" matched nothing", pattern);
        return NULL;
    }

    size_t end;
    g_autoptr(ScJson) value = sc_literal_read(sc_answer_text(answer), match.group_start, &end);

    /* Text that merely starts like a number or a word of JSON is text. */
    if (sc_json_is_container(value) || sc_json_string(value) || (value && end >= match.group_end))
        return g_steal_pointer(&value);
    return sc_json_new_string_with_length(text + match.group_start,
                                          match.group_end - match.group_start);
}

static ScJson *read_embedded_source(const char *source, ScAnswer *answer, GError **error)
{
    if (!sc_embedded_check_source(source, error) || !sc_answer_document(answer, error))
        return NULL;

    const ScJson *data = sc_json_get(sc_answer_embedded(answer), source);

    if (!data)
        sc_fail(error, SC_ERROR_DRIFT, "the page has no embedded %s data", source);
    return sc_json_ref(data);
}

ScJson *sc_extract_root(const ScRecipe *recipe, ScAnswer *answer, GError **error)
{
    const ScEmbeddedRecipe *embedded = recipe->embedded;

    sc_answer_assume_charset(answer, recipe->charset);
    if (recipe->format == SC_FORMAT_EMBEDDED && embedded)
        return embedded->regex ? read_embedded_regex(embedded->regex, answer, error)
                               : read_embedded_source(embedded->source, answer, error);
    sc_answer_expect_prefix(answer, recipe->xssi_prefix);
    return sc_json_ref(sc_answer_data_as(answer, recipe->format, error));
}

ScJson *sc_recipe_path_get(const ScPath *path, const ScJson *root)
{
    return sc_path_get_reading(path, root, sc_html_text);
}

ScJson *sc_recipe_path_lookup(const char *text, const ScJson *root)
{
    g_autoptr(ScPath) path = sc_path_parse(text, NULL);

    return path ? sc_recipe_path_get(path, root) : NULL;
}
