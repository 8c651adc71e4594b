/* A list's score is a weighted sum of five signs, each from 0 to 1: its number of rows, its number
 * of fields, a field that reads like a headline, a key such as "results", and rows that mention the
 * values asked for. The sum is then lowered for each level of depth, for a key such as "menu" on
 * the way, and for being a small part of another list's rows.
 *
 * A record's score rests on its number of fields. It rises if the record's name or id is the value
 * asked for, and falls for depth, for a side key and for having no name. */
#include "table/data_rank.h"

#include <math.h>
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "selector/sort.h"
#include "table/data.h"
#include "table/data_fields.h"
#include "table/data_keys.h"

#define MAX_ROWS_SAMPLED 50
#define MIN_RECORD_FIELDS 2

/* What a list's score is made of. They add up to 1. */
#define WEIGHT_COUNT 0.2
#define WEIGHT_RICHNESS 0.15
#define WEIGHT_HEADLINE 0.25
#define WEIGHT_NAME 0.1
#define WEIGHT_TERMS 0.3

/* How far toward 1 a record's score moves when its name or id is the value asked for. */
#define WEIGHT_ASKED_FOR 0.6

/* What a score is then multiplied by. */
#define FACTOR_ASIDE 0.35
#define FACTOR_PART_OF_A_ROW 0.55
#define FACTOR_PER_LEVEL 0.98
#define FACTOR_PER_RECORD_LEVEL 0.9
#define FACTOR_UNNAMED_RECORD 0.5

/* The amounts at which a signal has half its weight. */
#define HALF_COUNT 2.0
#define HALF_FIELDS 3.0
#define HALF_RECORD_FIELDS 6.0
#define HALF_HEADLINE_LENGTH 6.0

#define MAIN_KEY                                                                           \
    "(?i)(items?|results?|hits|data|edges|nodes|rows|records|entries|docs|documents|list|" \
    "listings?|products|posts|articles|messages|content|objects|values?|matches|itemListElement)$"
#define ASIDE_KEY                                                                               \
    "(?i)facet|filter|aggregat|^nav|navigation|menu|breadcrumb|footer|^headers?$|locale|"       \
    "languages|translations|i18n|config|options$|settings|^errors?$|warnings|^_?links$|^ads?$|" \
    "advert|sponsor|promo|banner|related|recommend|similar|trending|popular|featured|"          \
    "did_?you_?mean|^sort|^columns$|analytics|tracking|dataLayer|scripts|styles|chunks|"        \
    "^_?meta(data)?$|^seo|pagina|^(Organization|WebSite)$"
#define UNREADABLE_TEXT "^(\\w+:)?/|^[\\d\\W TZ]*$|^(?=.*\\d)[\\w-]{16,}$"

typedef struct {
    const ScBranch *branch;
    double worth;
} Choice;

/* Maps an amount to between 0 and 1, giving 0.5 at `half`. */
static double saturate(double amount, double half)
{
    return amount / (amount + half);
}

bool sc_branch_is_aside(const ScBranch *branch)
{
    for (; branch; branch = branch->parent) {
        if (branch->key && sc_regex_occurs(ASIDE_KEY, branch->key, -1))
            return true;
    }
    return false;
}

/* Returns the length of a text that a person would read, and 0 for an address, a date or an id. A
 * single word counts half. */
static double readable_length(const ScJson *value)
{
    const char *text = sc_json_string(value);

    if (!text || sc_regex_occurs(UNREADABLE_TEXT, text, -1))
        return 0;
    return (double)strlen(text) * (strchr(text, ' ') ? 1 : 0.5);
}

/* Returns, from 0 to 1, how well the leaf would serve as each row's headline. */
static double headline_score(const ScBranch *leaf, const ScBranch *rows)
{
    guint sampled = MIN(leaf->values->len, MAX_ROWS_SAMPLED);
    double length = 0;

    for (guint i = 0; i < sampled; i++)
        length += readable_length(leaf->values->pdata[i]);
    return saturate(length / sampled, HALF_HEADLINE_LENGTH) * sc_branch_variety(leaf, rows);
}

/* Returns the share of the first rows that hold one of the terms. */
static double mention_share(const ScBranch *rows, const char *const *terms)
{
    guint sampled = MIN(rows->values->len, MAX_ROWS_SAMPLED), mentions = 0;

    for (guint i = 0; i < sampled; i++) {
        g_autofree char *text = sc_json_to_text(rows->values->pdata[i]);
        const char *const *term = terms;

        while (*term && !sc_text_contains_folded(text, *term))
            term++;
        mentions += *term != NULL;
    }
    return (double)mentions / sampled;
}

/* Whether this list is a detail of another list's rows, such as their tags. It is not if the outer
 * rows are mere sections or envelopes, which hold little but this list. */
static bool is_part_of_a_row(const ScBranch *rows)
{
    const ScBranch *outer = sc_branch_rows(rows->parent);

    if (!outer)
        return false;

    g_autoptr(GPtrArray) own = sc_branch_leaves(rows);
    g_autoptr(GPtrArray) around = sc_branch_leaves(outer);

    return own->len <= around->len &&
           !(own->len && sc_regex_occurs(MAIN_KEY, sc_branch_name(rows), -1));
}

double sc_branch_score(const ScBranch *rows, const char *const *terms)
{
    g_autoptr(GPtrArray) leaves = sc_branch_leaves(rows);
    const char *name = sc_branch_name(rows);
    double headline = headline_score(rows, rows);

    if (leaves->len == 0 && !sc_branch_is_leaf(rows))
        return 0;
    for (guint i = 0; i < leaves->len; i++)
        headline = fmax(headline, headline_score(leaves->pdata[i], rows));

    double score = WEIGHT_COUNT * saturate(rows->values->len, HALF_COUNT) +
                   WEIGHT_RICHNESS * saturate(leaves->len, HALF_FIELDS) +
                   WEIGHT_HEADLINE * headline +
                   WEIGHT_NAME * (!*name || sc_regex_occurs(MAIN_KEY, name, -1));

    if (terms && *terms)
        score += WEIGHT_TERMS * mention_share(rows, terms);
    else
        score /= 1 - WEIGHT_TERMS;
    return score * pow(FACTOR_PER_LEVEL, rows->depth) *
           (sc_branch_is_aside(rows) ? FACTOR_ASIDE : 1) *
           (is_part_of_a_row(rows) ? FACTOR_PART_OF_A_ROW : 1);
}

static ScCandidate *make_candidate(const Choice *rows)
{
    ScCandidate *candidate = sc_branch_candidate(rows->branch);

    candidate->score = rows->worth;
    sc_branch_add_best_fields(candidate, rows->branch);
    return candidate;
}

GPtrArray *sc_suggest_data_rows(ScAnswer *answer, const char *const *terms, guint limit)
{
    g_autoptr(GPtrArray) branches = sc_branches_read(answer, terms);
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    GPtrArray *candidates = sc_candidates_new();

    for (guint i = 0; i < branches->len; i++) {
        const ScBranch *branch = branches->pdata[i];
        Choice choice = {branch, branch->is_item ? sc_branch_score(branch, terms) : 0};

        if (choice.worth > 0)
            g_array_append_val(choices, choice);
    }
    sc_sort_by_score(choices, offsetof(Choice, worth));
    for (guint i = 0; i < MIN(choices->len, limit); i++)
        g_ptr_array_add(candidates, make_candidate(&g_array_index(choices, Choice, i)));
    return candidates;
}

static bool is_a_term(const char *text, const char *const *terms)
{
    return terms && sc_text_listed(text, terms);
}

static double record_score(const ScBranch *record, const char *const *terms)
{
    double fields = 0, parts = 0;
    bool is_named = false, is_asked_for = false;

    for (guint i = 0; i < record->children->len; i++) {
        const ScBranch *child = record->children->pdata[i];
        const char *text = sc_json_scalar_text(child->values->pdata[0]);

        parts += child->key && child->children->len;
        if (!child->key || !text || !*text)
            continue;
        fields++;
        is_named |= sc_regex_occurs(SC_NAME_KEY, child->key, -1);
        is_asked_for |= is_a_term(text, terms) && (sc_regex_occurs(SC_NAME_KEY, child->key, -1) ||
                                                   sc_regex_occurs(SC_ID_KEY, child->key, -1));
    }
    if (fields < (record->parent ? MIN_RECORD_FIELDS : 1))
        return 0;

    double score = saturate(fields + parts / 2, HALF_RECORD_FIELDS) *
                   pow(FACTOR_PER_RECORD_LEVEL, record->depth);

    if (is_asked_for)
        score += WEIGHT_ASKED_FOR * (1 - score);
    return score * (is_named ? 1 : FACTOR_UNNAMED_RECORD) *
           (sc_branch_is_aside(record) ? FACTOR_ASIDE : 1);
}

ScCandidate *sc_suggest_data_record(ScAnswer *answer, const char *const *terms)
{
    g_autoptr(GPtrArray) branches = sc_branches_read(answer, terms);
    Choice best = {0};

    for (guint i = 0; i < branches->len; i++) {
        const ScBranch *branch = branches->pdata[i];
        double score = sc_branch_rows(branch) ? 0 : record_score(branch, terms);

        if (score > best.worth)
            best = (Choice){branch, score};
    }
    return best.branch ? make_candidate(&best) : NULL;
}
