/* The grammar of selectors (Selectors Level 4, section 18). Each part is added to its parent before
 * it is read, so that a failure has only the whole selector to free. */
#include <string.h>

#include "base/spelling.h"
#include "base/text.h"
#include "html/selector_parts.h"
#include "html/selector_scanner.h"

#define MAX_SELECTOR_BYTES 8192
#define MAX_NESTING 16

#define FORM_CONTROL ":is(button, input, select, textarea, optgroup, option, fieldset)"

/* Attributes whose values match in any case (HTML, 4.16.2), as far as pages still use them. */
static const char caseless_attributes[] =
    "accept align charset checked dir disabled enctype hreflang http-equiv lang media method "
    "multiple readonly rel rev scope selected target type valign";

static const char pseudo_elements[] = "after before first-letter first-line marker placeholder";

typedef struct {
    const char *name;
    ScTest test;
    const char *meaning; /* the selector that it is short for */
} PseudoClass;

static const PseudoClass pseudo_classes[] = {
    {"is", {SC_TEST_IS}},
    {"where", {SC_TEST_IS}},
    {"matches", {SC_TEST_IS}},
    {"not", {SC_TEST_NOT}},
    {"has", {SC_TEST_HAS}},
    {"nth-child", {SC_TEST_NTH}},
    {"nth-last-child", {SC_TEST_NTH, .from_end = true}},
    {"nth-of-type", {SC_TEST_NTH, .of_type = true}},
    {"nth-last-of-type", {SC_TEST_NTH, .from_end = true, .of_type = true}},
    {"lang", {SC_TEST_LANGUAGE}},
    {"contains", {SC_TEST_CONTAINS}},
    {"icontains", {SC_TEST_CONTAINS, .ignore_case = true}},
    {"has-text", {SC_TEST_CONTAINS, .ignore_case = true}},
    {"text-is", {SC_TEST_TEXT_IS}},
    {"root", {SC_TEST_ROOT}},
    {"empty", {SC_TEST_EMPTY}},
    {"first-child", {SC_TEST_IS}, ":nth-child(1)"},
    {"last-child", {SC_TEST_IS}, ":nth-last-child(1)"},
    {"only-child", {SC_TEST_IS}, ":nth-child(1):nth-last-child(1)"},
    {"first-of-type", {SC_TEST_IS}, ":nth-of-type(1)"},
    {"last-of-type", {SC_TEST_IS}, ":nth-last-of-type(1)"},
    {"only-of-type", {SC_TEST_IS}, ":nth-of-type(1):nth-last-of-type(1)"},
    {"link", {SC_TEST_IS}, "a[href], area[href], link[href]"},
    {"any-link", {SC_TEST_IS}, "a[href], area[href]"},
    {"checked", {SC_TEST_IS}, "input[checked]:is([type=checkbox], [type=radio]), option[selected]"},
    {"disabled",
     {SC_TEST_IS},
     FORM_CONTROL "[disabled], optgroup[disabled] > option, fieldset[disabled] " FORM_CONTROL},
    {"enabled", {SC_TEST_IS}, FORM_CONTROL ":not(:disabled)"},
    {"required", {SC_TEST_IS}, ":is(input, select, textarea)[required]"},
    {"optional", {SC_TEST_IS}, ":is(input, select, textarea):not([required])"},
    {"open", {SC_TEST_IS}, ":is(details, dialog)[open]"},
    /* Nobody points at or has visited anything in a page that was only parsed. */
    {"active", {SC_TEST_NEVER}},
    {"focus", {SC_TEST_NEVER}},
    {"focus-visible", {SC_TEST_NEVER}},
    {"focus-within", {SC_TEST_NEVER}},
    {"hover", {SC_TEST_NEVER}},
    {"target", {SC_TEST_NEVER}},
    {"visited", {SC_TEST_NEVER}},
};

static void test_free(void *pointer)
{
    ScTest *test = pointer;

    g_free(test->name);
    g_free(test->value);
    sc_selector_free(test->inner);
    g_free(test->table.values);
    g_free(test);
}

static void compound_free(void *pointer)
{
    ScCompound *compound = pointer;

    g_free(compound->tag);
    g_ptr_array_unref(compound->tests);
    g_free(compound);
}

static void chain_free(void *pointer)
{
    ScChain *chain = pointer;

    g_ptr_array_unref(chain->compounds);
    g_free(chain->found.values);
    g_free(chain->first.values);
    g_free(chain);
}

void sc_selector_free(ScSelector *selector)
{
    if (!selector)
        return;
    g_ptr_array_unref(selector->chains);
    g_free(selector);
}

static ScTest *add_test(ScCompound *compound, ScTest test)
{
    ScTest *added = g_memdup2(&test, sizeof test);

    g_ptr_array_add(compound->tests, added);
    return added;
}

static ScCompound *add_compound(ScChain *chain, ScCombinator combinator)
{
    ScCompound *compound = g_new0(ScCompound, 1);

    compound->combinator = combinator;
    compound->tests = g_ptr_array_new_with_free_func(test_free);
    g_ptr_array_add(chain->compounds, compound);
    return compound;
}

static char *read_lower_name(ScScanner *scanner, const char *what)
{
    g_autofree char *name = sc_scanner_name(scanner, what);

    return name ? g_ascii_strdown(name, -1) : NULL;
}

static bool read_closing(ScScanner *scanner, const char *bracket)
{
    g_autofree char *quoted = g_strdup_printf("\"%s\"", bracket);

    sc_scanner_skip_space(scanner);
    return sc_scanner_take(scanner, bracket) || sc_scanner_expected(scanner, quoted);
}

static bool read_attribute(ScScanner *scanner, ScCompound *compound)
{
    ScTest *test = add_test(compound, (ScTest){SC_TEST_ATTRIBUTE});

    sc_scanner_skip_space(scanner);
    sc_scanner_take(scanner, "*|");
    if (!(test->name = read_lower_name(scanner, "an attribute's name")))
        return false;
    sc_scanner_skip_space(scanner);
    if (*scanner->at && strchr("~|^$*", *scanner->at) && scanner->at[1] == '=')
        test->sign = *scanner->at++;
    if (!sc_scanner_take(scanner, "="))
        return read_closing(scanner, "]");

    test->sign = test->sign ? test->sign : '=';
    sc_scanner_skip_space(scanner);
    if (!(test->value = sc_scanner_value(scanner)))
        return false;
    sc_scanner_skip_space(scanner);
    if (sc_scanner_take(scanner, "i"))
        test->ignore_case = true;
    else if (!sc_scanner_take(scanner, "s"))
        test->ignore_case = sc_html_list_has(caseless_attributes, test->name, false);
    return read_closing(scanner, "]");
}

static ScSelector *read_list(ScScanner *scanner, bool relative);

static bool read_series(ScScanner *scanner, ScTest *test)
{
    if (!sc_scanner_series(scanner, &test->step, &test->offset))
        return false;
    sc_scanner_skip_space(scanner);
    if (test->of_type || !sc_scanner_take(scanner, "of"))
        return true;
    test->inner = read_list(scanner, false);
    return test->inner;
}

/* Reads a text in quotes, or a bare one that runs to the closing bracket. */
static bool read_text(ScScanner *scanner, ScTest *test)
{
    size_t bare_length = strchr("\"'", *scanner->at) ? 0 : strcspn(scanner->at, ")");
    g_autofree char *text =
        bare_length ? g_strndup(scanner->at, bare_length) : sc_scanner_value(scanner);

    scanner->at += bare_length;
    test->value = text ? sc_text_collapse(text, -1) : NULL;
    return test->value;
}

static bool read_argument(ScScanner *scanner, ScTest *test)
{
    if (!sc_scanner_take(scanner, "("))
        return sc_scanner_expected(scanner, "\"(\"");
    sc_scanner_skip_space(scanner);
    switch (test->kind) {
    case SC_TEST_NTH:
        return read_series(scanner, test) && read_closing(scanner, ")");
    case SC_TEST_LANGUAGE:
    case SC_TEST_CONTAINS:
    case SC_TEST_TEXT_IS:
        return read_text(scanner, test) && read_closing(scanner, ")");
    default:
        test->inner = read_list(scanner, test->kind == SC_TEST_HAS);
        return test->inner && read_closing(scanner, ")");
    }
}

static bool refuse_pseudo(ScScanner *scanner, const char *name, bool is_element)
{
    const char *names[G_N_ELEMENTS(pseudo_classes) + 1] = {NULL};

    if (is_element)
        return sc_scanner_fail(scanner,
                               "unknown pseudo-element ::%s; a field reads text by itself, and an "
                               "attribute with @name",
                               name);
    if (g_str_equal(name, "scope"))
        return sc_scanner_fail(scanner, ":scope can only stand at the start");
    for (size_t i = 0; i < G_N_ELEMENTS(pseudo_classes); i++)
        names[i] = pseudo_classes[i].name;

    g_autofree char *hint = sc_did_you_mean(name, names);

    return sc_scanner_fail(scanner, "unknown pseudo-class :%s%s", name, hint);
}

static bool read_pseudo(ScScanner *scanner, ScCompound *compound)
{
    const char *start = scanner->at - 1;
    bool is_element = sc_scanner_take(scanner, ":");
    g_autofree char *name = read_lower_name(scanner, "a pseudo-class");

    if (!name)
        return false;
    if (sc_html_list_has(pseudo_elements, name, false))
        return add_test(compound, (ScTest){SC_TEST_NEVER});
    for (size_t i = 0; !is_element && i < G_N_ELEMENTS(pseudo_classes); i++) {
        const PseudoClass *pseudo = &pseudo_classes[i];

        if (!g_str_equal(pseudo->name, name))
            continue;

        ScTest *test = add_test(compound, pseudo->test);

        if (pseudo->meaning)
            test->inner = sc_selector_parse(pseudo->meaning, NULL);
        return pseudo->meaning || test->kind == SC_TEST_ROOT || test->kind == SC_TEST_EMPTY ||
               test->kind == SC_TEST_NEVER || read_argument(scanner, test);
    }
    scanner->at = start;
    return refuse_pseudo(scanner, name, is_element);
}

static bool read_shorthand(ScScanner *scanner, ScCompound *compound, const char *attribute,
                           char sign, const char *what)
{
    ScTest *test = add_test(compound, (ScTest){SC_TEST_ATTRIBUTE, .sign = sign});

    test->name = g_strdup(attribute);
    test->value = sc_scanner_name(scanner, what);
    return test->value;
}

static bool read_tests(ScScanner *scanner, ScCompound *compound)
{
    for (bool good = true; good;) {
        if (sc_scanner_take(scanner, "."))
            good = read_shorthand(scanner, compound, "class", '~', "a class name");
        else if (sc_scanner_take(scanner, "#"))
            good = read_shorthand(scanner, compound, "id", '=', "an id");
        else if (sc_scanner_take(scanner, "["))
            good = read_attribute(scanner, compound);
        else if (sc_scanner_take(scanner, ":"))
            good = read_pseudo(scanner, compound);
        else
            return true;
    }
    return false;
}

static bool read_compound(ScScanner *scanner, ScCompound *compound)
{
    bool has_namespace = sc_scanner_take(scanner, "*|");

    /* |name asks for an element in no namespace, which HTML has none of. */
    if (!has_namespace && sc_scanner_take(scanner, "|")) {
        add_test(compound, (ScTest){SC_TEST_NEVER});
        has_namespace = true;
    }
    if (sc_scanner_at_name(scanner))
        compound->tag = read_lower_name(scanner, "a tag");
    else if (!sc_scanner_take(scanner, "*") &&
             (has_namespace || !*scanner->at || !strchr(".#[:", *scanner->at)))
        return sc_scanner_expected(scanner, "a tag, .class, #id, [attribute] or :pseudo-class");
    return read_tests(scanner, compound);
}

static ScCombinator read_combinator(ScScanner *scanner)
{
    ScCombinator combinator = SC_COMBINATOR_DESCENDANT;

    if (sc_scanner_take(scanner, ">"))
        combinator = SC_COMBINATOR_CHILD;
    else if (sc_scanner_take(scanner, "+"))
        combinator = SC_COMBINATOR_NEXT;
    else if (sc_scanner_take(scanner, "~"))
        combinator = SC_COMBINATOR_LATER;
    sc_scanner_skip_space(scanner);
    return combinator;
}

static bool at_combinator(const ScScanner *scanner)
{
    return *scanner->at && strchr(">+~", *scanner->at);
}

/* Moves past white space, and says whether another compound follows in this chain. */
static bool chain_continues(ScScanner *scanner)
{
    bool spaced = sc_scanner_skip_space(scanner);

    return at_combinator(scanner) || (spaced && !strchr(",)", *scanner->at));
}

static bool read_chain(ScScanner *scanner, ScChain *chain, bool relative)
{
    ScCompound *scope = add_compound(chain, SC_COMBINATOR_DESCENDANT);

    sc_scanner_skip_space(scanner);
    chain->anchored = at_combinator(scanner);
    if (chain->anchored && !relative)
        return sc_scanner_fail(scanner, "a combinator cannot stand first here");
    if (relative && sc_scanner_take(scanner, ":scope")) {
        chain->anchored = true;
        if (!read_tests(scanner, scope))
            return false;
        if (!chain_continues(scanner))
            return true;
    }
    do {
        if (chain->compounds->len == SC_MAX_COMPOUNDS)
            return sc_scanner_fail(scanner, "more than %d steps", SC_MAX_COMPOUNDS - 1);
        if (!read_compound(scanner, add_compound(chain, read_combinator(scanner))))
            return false;
    } while (chain_continues(scanner));
    return true;
}

static ScSelector *read_list(ScScanner *scanner, bool relative)
{
    if (scanner->nesting++ > MAX_NESTING) {
        sc_scanner_fail(scanner, "brackets are nested more than %d deep", MAX_NESTING);
        return NULL;
    }

    g_autoptr(ScSelector) selector = g_new(ScSelector, 1);

    selector->chains = g_ptr_array_new_with_free_func(chain_free);
    do {
        ScChain *chain = g_new0(ScChain, 1);

        chain->compounds = g_ptr_array_new_with_free_func(compound_free);
        g_ptr_array_add(selector->chains, chain);
        if (!read_chain(scanner, chain, relative))
            return NULL;
    } while (sc_scanner_take(scanner, ","));
    scanner->nesting--;
    return g_steal_pointer(&selector);
}

ScSelector *sc_selector_parse(const char *text, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    ScScanner scanner = {.text = valid, .at = valid, .error = error};
    const char *start = valid + strspn(valid, " (.");

    if (strlen(valid) > MAX_SELECTOR_BYTES) {
        sc_scanner_fail(&scanner, "it is longer than %d bytes", MAX_SELECTOR_BYTES);
        return NULL;
    }
    if (start[0] == '/' && start[1] != '*') {
        sc_scanner_fail(&scanner, "this is XPath, and only CSS is understood");
        return NULL;
    }

    g_autoptr(ScSelector) selector = read_list(&scanner, true);

    if (selector && *scanner.at) {
        sc_scanner_expected(&scanner, "a combinator, a comma or the end");
        return NULL;
    }
    return g_steal_pointer(&selector);
}
