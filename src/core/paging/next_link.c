/* Each link gathers evidence from its wording, its markup, its address and the page numbers around
 * it. "Next" alone is not enough: slides, articles and threads have a next one too. */
#include "paging/next_link.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "html/selector.h"
#include "paging/control.h"
#include "paging/page_numbers.h"
#include "selector/css.h"
#include "selector/locator.h"

#define MAX_LABEL_BYTES 60
#define MAX_SIGN_BYTES 4
#define MAX_PAGER_HEIGHT 4
#define MAX_PAGER_BYTES 400
#define WORDING_COST 4

enum {
    SAYS_NEXT_PAGE = 6,
    SAYS_NEXT = 4,
    HAS_REL_NEXT = 4,
    FOLLOWS_CURRENT_NUMBER = 5,
    IS_CALLED_NEXT = 3,
    SHOWS_ARROW = 3,
    SAYS_MORE = 3,
    SHOWS_DOUBLE_ARROW = 2, /* as often the last page */
    STEPS_ADDRESS = 3,
    KEEPS_ADDRESS = 2,
    IS_IN_PAGER = 2,
    ENOUGH_EVIDENCE = 6,
};

#define NEXT_WORDS                                                                             \
    "next|older|weiter|vorwärts|nächste\\w*|ältere|suivante?s?|siguientes?|pr[oó]xim[ao]|" \
    "seguinte|successiv[ao]|avanti|volgende|neste|nästa|næste|seuraava|następna|dalej|"     \
    "další|következő|sonraki|următoarea|berikutnya|selanjutnya|tiếp|"                   \
    "следующая|след|далее|дальше|"                                     \
    "впер[её]д|наступна|επόμενη|"                                        \
    "التالي|הבא|ถัดไป|次へ|次|다음"
#define PAGE_WORDS "page|p[aá]gina|seite|side|sida|strona|страница|results|posts|entries|\\d+"
#define DECORATION "[\\s>›»→↓⟩❯▶►<«←.…()\\[\\]-]*"

static const struct {
    int evidence;
    const char *pattern;
} wordings[] = {
    {SAYS_NEXT_PAGE, "(?i)^" DECORATION "(?:go to (?:the )?)?(?:(?:" NEXT_WORDS ") (?:" PAGE_WORDS
                     ")(?: \\w+)?|(?:" PAGE_WORDS ") (?:" NEXT_WORDS
                     ")|下一?[页頁]|次のページへ?|次の\\d+件)" DECORATION "$"},
    {SAYS_NEXT, "(?i)^" DECORATION "(?:" NEXT_WORDS ")" DECORATION "$"},
    {SAYS_NEXT, "(?i)^load more(?: \\w+)?" DECORATION "$"},
    {SAYS_NEXT, "(?i)^more\\s*↓$"},
    {SHOWS_ARROW, "^[>›→⟩❯▶►]$"},
    {SHOWS_DOUBLE_ARROW, "^(?:>>|»)$"},
    {SAYS_MORE, "(?i)^" DECORATION "(?:(?:load|show|see|view) )?more(?: \\w+)?" DECORATION "$"},
};

static const char next_names[] = "forward next older";
static const char link_names[] = "btn button link page posts";
static const char other_names[] = "back first last newer prev previous";
static const char pager_names[] =
    "navi pagebar pagelinks pagenav pagenavi pager pages paginate paginated pagination paginator "
    "paging";

typedef struct {
    const ScLayout *layout;
    char *here;           /* the page's address, without a fragment */
    GHashTable *declared; /* addresses that a <link> calls the next */
    GHashTable *numbered; /* addresses of the number after the current one */
} Paging;

/* Returns the address that a link leads to if that is another page of this site, or else NULL. */
static char *target_of(const Paging *paging, const ScNode *link)
{
    g_autofree char *absolute = sc_node_link(link, "href");

    if (!absolute)
        return NULL;
    absolute[strcspn(absolute, "#")] = '\0';
    if (g_str_equal(absolute, paging->here) || !sc_url_same_site(absolute, paging->here))
        return NULL;
    return g_steal_pointer(&absolute);
}

/* Returns the texts by which the link speaks to the eye and to a screen reader. */
static GPtrArray *labels_of(const ScNode *link)
{
    GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
    const ScNode *image = sc_node_find(link, "img");
    const char *attributes[] = {sc_node_attribute(link, "aria-label"),
                                sc_node_attribute(link, "title"), sc_node_attribute(image, "alt"),
                                sc_node_attribute(image, "title")};

    if (link->text_length)
        g_ptr_array_add(labels, sc_node_text(link));
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        if (attributes[i])
            g_ptr_array_add(labels, sc_text_collapse(attributes[i], -1));
    }
    return labels;
}

bool sc_label_says_next(const char *label)
{
    for (size_t i = 0; i < G_N_ELEMENTS(wordings); i++) {
        if (sc_regex_occurs(wordings[i].pattern, label, -1))
            return true;
    }
    return false;
}

/* Returns the strongest evidence in the link's labels. */
static int evidence_of_wording(const ScNode *link)
{
    g_autoptr(GPtrArray) labels = labels_of(link);
    int evidence = 0;

    for (guint i = 0; i < labels->len; i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(wordings); k++) {
            if (wordings[k].evidence > evidence &&
                sc_regex_occurs(wordings[k].pattern, labels->pdata[i], -1))
                evidence = wordings[k].evidence;
        }
    }
    return evidence;
}

/* Whether a class or a file name says "next". "More" counts only when run together, as in
 * "morelink": alone, it as often unfolds a text or a menu. */
static bool names_next(const char *name)
{
    g_auto(GStrv) words = name ? sc_name_words(name) : NULL;

    for (char **word = words; word && *word; word++) {
        if (sc_word_is_made_of(*word, next_names, link_names) ||
            (sc_word_is_made_of(*word, "more", link_names) && !g_str_equal(*word, "more")))
            return true;
    }
    return false;
}

static bool is_marked_next(const ScLayout *layout, const ScNode *node)
{
    const GPtrArray *marks = sc_facts(layout, node)->marks;

    for (guint i = 0; i < marks->len; i++) {
        if (names_next(((const ScMark *)marks->pdata[i])->words))
            return !sc_layout_is_called(layout, node, other_names);
    }
    return false;
}

static bool is_called_next(const ScLayout *layout, const ScNode *link)
{
    const ScNode *icon = sc_node_first_child(link);
    const ScNode *parts[] = {link, link->parent->child_count == 1 ? link->parent : NULL, icon};

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i] && is_marked_next(layout, parts[i]))
            return true;
    }
    return names_next(sc_node_attribute(icon, "src"));
}

static bool is_in_pager(const ScLayout *layout, const ScNode *link)
{
    const ScNode *at = link;

    for (int i = 0; i <= MAX_PAGER_HEIGHT && at->parent && at->text_length <= MAX_PAGER_BYTES;
         i++, at = at->parent) {
        if (sc_layout_is_called(layout, at, pager_names) ||
            sc_vocabulary_meets(pager_names, sc_node_attribute(at, "aria-label")))
            return true;
    }
    return false;
}

static int evidence_of_address(const Paging *paging, const char *target)
{
    switch (sc_address_step(paging->here, target)) {
    case SC_ADDRESS_FORWARD:
        return STEPS_ADDRESS;
    case SC_ADDRESS_UNKNOWN:
        return KEEPS_ADDRESS;
    case SC_ADDRESS_BACKWARD:
        return -STEPS_ADDRESS;
    case SC_ADDRESS_AWAY:
        break;
    }
    return -KEEPS_ADDRESS;
}

static int evidence_for(const Paging *paging, const ScNode *link)
{
    bool is_brief = link->text_length <= MAX_LABEL_BYTES;
    int wording = is_brief ? evidence_of_wording(link) : 0;
    bool declares = sc_node_has_word(link, "rel", "next");
    int evidence =
        wording + IS_CALLED_NEXT * (is_brief && !declares && is_called_next(paging->layout, link));
    bool may_be_number = link->text_length && g_ascii_isdigit(sc_node_text_data(link)[0]);

    if (sc_control_is_disabled(link) ||
        (!evidence && !declares && !may_be_number && link->text_length > MAX_SIGN_BYTES))
        return 0;

    g_autofree char *target = target_of(paging, link);

    if (!target)
        return 0;
    evidence += HAS_REL_NEXT * (declares || g_hash_table_contains(paging->declared, target));
    evidence += FOLLOWS_CURRENT_NUMBER * g_hash_table_contains(paging->numbered, target);
    if (!evidence)
        return 0;
    return evidence + evidence_of_address(paging, target) +
           IS_IN_PAGER * is_in_pager(paging->layout, link);
}

static void add_targets(GHashTable *targets, const Paging *paging, const GPtrArray *links)
{
    for (guint i = 0; i < links->len; i++) {
        char *target = target_of(paging, links->pdata[i]);

        if (target)
            g_hash_table_add(targets, target);
    }
}

static bool has_same_href(const ScNode *node, const void *link)
{
    return sc_text_equal(sc_node_attribute(node, "href"), sc_node_attribute(link, "href"));
}

/* Returns the NULL-terminated tests by which the link says that it is the next. None holds a
 * number, which would differ on the following page. */
static GPtrArray *tests_for(const ScNode *link)
{
    static const char *const attributes[] = {"aria-label", "title"};
    GPtrArray *tests = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = sc_node_text(link);

    if (sc_node_has_word(link, "rel", "next"))
        g_ptr_array_add(tests, g_strdup("[rel~=next]"));
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        const char *label = sc_node_attribute(link, attributes[i]);

        if (label && *label && !strpbrk(label, G_CSET_DIGITS))
            g_ptr_array_add(tests, sc_css_attribute_test(attributes[i], "=", label));
    }
    if (*text && !g_ascii_isdigit(*text))
        g_ptr_array_add(tests,
                        sc_css_text_test(strpbrk(text, G_CSET_DIGITS) ? ":contains" : ":text-is",
                                         text, strcspn(text, G_CSET_DIGITS)));
    g_ptr_array_add(tests, NULL);
    return tests;
}

/* Returns a spec that rests on something that says "next", or NULL. A selector that merely happens
 * to find the link here would find "Previous" on the following page. */
static char *spec_for(const ScLayout *layout, const ScNode *link)
{
    g_autoptr(GPtrArray) tests = tests_for(link);
    ScTarget options = {
        .without_positions = true,
        .own_tests = (const char *const *)tests->pdata,
        .own_test_cost = sc_node_has_word(link, "rel", "next") ? 1 : WORDING_COST,
        .is_harmless = has_same_href,
        .data = link,
    };
    g_autofree char *css = sc_locate_one(layout, link, options, NULL);
    bool is_telling = names_next(css);

    for (guint i = 0; css && tests->pdata[i]; i++)
        is_telling |= strstr(css, tests->pdata[i]) != NULL;
    if (is_telling)
        return g_strconcat(css, "@href", NULL);
    if (css && tests->pdata[0])
        return g_strconcat(css, tests->pdata[0], "@href", NULL);
    return sc_page_number_spec(layout, link);
}

ScNextLink *sc_suggest_next_link(const ScDocument *document)
{
    const char *url = sc_document_url(document);

    if (!url)
        return NULL;

    g_autoptr(ScLayout) layout = sc_layout_new(document);
    g_autofree char *here = g_strndup(url, strcspn(url, "#"));
    g_autoptr(GHashTable) declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) numbered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) declarations = sc_select_all(layout->root, "link[rel~=next][href]");
    g_autoptr(GPtrArray) numbers = sc_following_page_numbers(layout, here);
    g_autoptr(GPtrArray) links = sc_select_all(layout->root, "a[href], link[rel~=next][href]");
    Paging paging = {layout, here, declared, numbered};
    const ScNode *best = NULL;
    int best_evidence = ENOUGH_EVIDENCE - 1;

    add_targets(declared, &paging, declarations);
    add_targets(numbered, &paging, numbers);
    for (guint i = 0; i < links->len; i++) {
        int evidence = evidence_for(&paging, links->pdata[i]);

        if (evidence > best_evidence) {
            best_evidence = evidence;
            best = links->pdata[i];
        }
    }
    if (!best)
        return NULL;

    ScNextLink *link = g_new(ScNextLink, 1);

    link->url = target_of(&paging, best);
    link->spec = spec_for(layout, best);
    link->is_bare = evidence_of_wording(best) <= SHOWS_ARROW &&
                    !sc_regex_occurs("\\p{L}", sc_node_text_data(best), best->text_length) &&
                    !is_called_next(layout, best);
    link->is_declared =
        sc_node_has_word(best, "rel", "next") || g_hash_table_contains(declared, link->url);
    link->is_numbered = g_hash_table_contains(numbered, link->url);
    return link;
}

void sc_next_link_free(ScNextLink *link)
{
    if (!link)
        return;
    g_free(link->url);
    g_free(link->spec);
    g_free(link);
}
