#include "repair/match.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "repair/looks.h"
#include "selector/likeness.h"

#define MAX_REMEMBERED_CHARACTERS 300
#define MIN_TELLING_BYTES 6 /* of the values that recur; a few digits may do so by chance */
#define FAR_FACTOR 10.0     /* between a number and the same in another unit */
#define REWORDED 0.6        /* the likeness of two wordings of one text */

typedef struct {
    const ScJson *looks, *fields, *rows;
    const ScRowReading *reading;
    GArray *pairs; /* for each remembered row, its index (int) in the reading, or -1 */
    ScMatchedFields *matched;
} Matching;

/* What speaks for a column. Each member outweighs all the later ones. */
typedef struct {
    const ScOffer *offer;
    guint values;  /* the known rows in which it has the remembered value */
    guint heading; /* 2 for data at the same path */
    guint signs;
    guint hints; /* these only break a tie */
} Claim;

void sc_matched_fields_free(ScMatchedFields *matched)
{
    if (!matched)
        return;
    g_ptr_array_unref(matched->offers);
    g_free(matched);
}

char *sc_remembered_text(const char *text)
{
    return sc_text_shorten(text, -1, MAX_REMEMBERED_CHARACTERS);
}

static char *compared_text(const char *text)
{
    g_autofree char *start = sc_remembered_text(text ? text : "");

    return sc_text_squash(start, -1);
}

static GPtrArray *compared_texts(const ScOffer *offer)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < offer->texts->len; i++)
        g_ptr_array_add(texts, compared_text(offer->texts->pdata[i]));
    return texts;
}

int sc_offer_find_text(const ScOffer *offer, const char *text)
{
    g_autoptr(GPtrArray) texts = compared_texts(offer);
    g_autofree char *wanted = compared_text(text);
    guint index;

    return g_ptr_array_find_with_equal_func(texts, wanted, g_str_equal, &index) ? (int)index : -1;
}

static const char *remembered(const Matching *matching, guint row, const char *name)
{
    return sc_json_get_string(sc_json_at(matching->rows, row), name);
}

/* Returns the rows' indexes, by the key's values in this column, and counts those that were found.
 */
static GArray *pair_by(const Matching *matching, const char *key, const ScOffer *offer,
                       guint *paired, guint *reworded)
{
    g_autoptr(GPtrArray) texts = compared_texts(offer);
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(int));
    bool may_reword = sc_looks_are(offer->looks, SC_KIND_TEXT);

    for (guint i = 0; i < sc_json_length(matching->rows); i++) {
        g_autofree char *text = compared_text(remembered(matching, i, key));
        guint index;
        int pair = *text && g_ptr_array_find_with_equal_func(texts, text, g_str_equal, &index)
                       ? (int)index
                       : -1;
        bool is_reworded = false;

        for (guint k = 0; may_reword && *text && pair < 0 && !is_reworded && k < texts->len; k++)
            is_reworded = sc_text_likeness(text, texts->pdata[k]) >= REWORDED;
        if (pair >= 0)
            *(char *)texts->pdata[pair] = '\0';
        *paired += pair >= 0;
        *reworded += is_reworded;
        g_array_append_val(pairs, pair);
    }
    return pairs;
}

static void pair_rows(Matching *matching)
{
    const char *key = sc_json_get_string(matching->looks, "key");
    ScMatchedFields *matched = matching->matched;

    for (guint i = 0; key && matching->rows && i < matching->reading->offers->len; i++) {
        const ScOffer *offer = matching->reading->offers->pdata[i];
        guint paired = 0, reworded = 0;

        if (!sc_looks_agree(sc_json_get(matching->fields, key), offer->looks))
            continue;

        g_autoptr(GArray) pairs = pair_by(matching, key, offer, &paired, &reworded);

        if (2 * paired + reworded > 2 * matched->paired + matched->reworded) {
            g_array_unref(matching->pairs);
            matching->pairs = g_steal_pointer(&pairs);
            matched->paired = paired;
            matched->reworded = reworded;
            matched->key = offer;
        }
    }
}

/* How a column's values compare with the remembered ones, in the rows that are known again. */
typedef struct {
    guint compared, same, same_bytes;
    guint near, far; /* numbers within a tenth of the old one, and beyond ten times it */
    guint nested;    /* texts that hold the old one, or are a part of it */
} Comparison;

static double ratio_of(const char *one, const char *other)
{
    double first, second;

    return sc_kind_read_number(one, &first) && sc_kind_read_number(other, &second) && second != 0
               ? first / second
               : NAN;
}

static Comparison compare_values(const Matching *matching, const char *name, const ScOffer *offer)
{
    Comparison comparison = {0};

    for (guint i = 0; i < matching->pairs->len; i++) {
        int pair = g_array_index(matching->pairs, int, i);

        if (pair < 0 || !remembered(matching, i, name))
            continue;

        g_autofree char *old = compared_text(remembered(matching, i, name));
        g_autofree char *now = compared_text(offer->texts->pdata[pair]);
        bool is_same = g_str_equal(old, now);
        double ratio = sc_looks_numeric(offer->looks) ? ratio_of(now, old) : NAN;

        comparison.compared++;
        comparison.same += is_same;
        comparison.same_bytes += is_same ? strlen(old) : 0;
        comparison.near += fabs(ratio - 1) < 1 / FAR_FACTOR;
        comparison.far += ratio >= FAR_FACTOR || (ratio > 0 && ratio <= 1 / FAR_FACTOR);
        comparison.nested += !is_same && *now && !sc_looks_numeric(offer->looks) &&
                             (strstr(old, now) || strstr(now, old));
    }
    return comparison;
}

/* A name counts twice on the element itself, and once just around it. */
static guint count_names(const ScJson *named, const ScOffer *offer)
{
    const char *names = sc_json_get_string(named, "names");

    return sc_digests_meet(names, sc_json_get_string(offer->looks, "names"))
               ? 2
               : sc_digests_meet(names, sc_json_get_string(offer->looks, "within"));
}

static bool is_spec_of(const char *spec, const ScOffer *offer)
{
    g_autofree char *last_steps = g_strconcat(".", offer->spec, NULL);

    /* A path loses its first steps where the rows are taken from further inside their items. */
    return !sc_json_get(offer->looks, "isPlaced") &&
           (g_str_equal(spec, offer->spec) || (!offer->node && g_str_has_suffix(spec, last_steps)));
}

static guint count_signs(const char *name, const char *spec, const ScJson *field,
                         const ScOffer *offer)
{
    g_autoptr(ScJson) named = sc_json_new_object();
    bool is_alike = sc_looks_match(field, offer->looks);

    sc_looks_add_words(named, "names", name, -1);
    return is_spec_of(spec, offer) + sc_looks_share(field, offer->looks, "id") +
           (is_alike || !sc_looks_numeric(field)
                ? count_names(field, offer) + count_names(named, offer)
                : 0) +
           (sc_looks_share(field, offer->looks, "opens") ||
            sc_looks_share(field, offer->looks, "closes")) +
           (sc_looks_share(field, offer->looks, "leadsTo") &&
            !sc_text_equal(sc_json_get_string(field, "leadsTo"), "any")) +
           sc_looks_share(field, offer->looks, "role");
}

/* Whether the column stood beside the field at learning, and so is another thing. */
static bool was_another(const Matching *matching, const ScJson *field, const ScOffer *offer)
{
    return !sc_looks_share(field, offer->looks, "id") &&
           sc_digests_meet(sc_json_get_string(offer->looks, "id"),
                           sc_json_get_string(matching->looks, "columns"));
}

/* An address that leads to another part of the site is another link, whatever it is called. */
static bool leads_elsewhere(const ScJson *field, const ScOffer *offer)
{
    return sc_looks_are(field, SC_KIND_LINK) && sc_json_get(field, "opens") &&
           !sc_looks_share(field, offer->looks, "opens");
}

guint sc_offer_count_values(const ScOffer *offer)
{
    guint count = 0;

    for (guint i = 0; i < offer->texts->len; i++)
        count += offer->texts->pdata[i] != NULL;
    return count;
}

static bool has_digits(const ScOffer *offer)
{
    for (guint i = 0; i < offer->texts->len; i++) {
        if (offer->texts->pdata[i] && !strpbrk(offer->texts->pdata[i], G_CSET_DIGITS))
            return false;
    }
    return true;
}

/* The claim has no offer if the column fails a check. */
static Claim claim_of(const Matching *matching, const char *name, const char *spec,
                      const ScOffer *offer)
{
    const ScJson *field = sc_json_get(matching->fields, name);
    Claim claim = {offer};

    if (!sc_looks_have_one_kind(field, offer->looks) ||
        !sc_looks_share(field, offer->looks, "type") ||
        (sc_json_get(offer->looks, "isAside") && !sc_json_get(field, "isAside")) ||
        (!sc_json_get(field, "hasGaps") &&
         3 * sc_offer_count_values(offer) < 2 * offer->texts->len))
        return (Claim){0};

    Comparison values = compare_values(matching, name, offer);
    bool is_key = sc_text_equal(name, sc_json_get_string(matching->looks, "key"));

    if (2 * values.same > values.compared && values.same_bytes >= MIN_TELLING_BYTES)
        claim.values = values.same;
    claim.heading = sc_looks_share(field, offer->looks, "heading");
    claim.heading += claim.heading && !offer->node && is_spec_of(spec, offer);
    claim.signs = count_signs(name, spec, field, offer) +
                  (2 * values.near > values.compared && values.compared) +
                  (is_key && offer == matching->matched->key);
    claim.hints = sc_looks_match(field, offer->looks) +
                  (!sc_json_get(field, "leadsTo") == !sc_json_get(offer->looks, "leadsTo"));
    if (claim.values)
        return claim;

    /* Counts, prices and times move on, but the words of a known row stay, unless it was edited. */
    bool has_other_words = values.compared && !values.same && !has_digits(offer) &&
                           !claim.heading && !is_spec_of(spec, offer);

    if ((claim.heading < 2 && !sc_looks_agree(field, offer->looks)) ||
        was_another(matching, field, offer) || leads_elsewhere(field, offer) || has_other_words ||
        2 * (values.far + values.nested) > MAX(values.compared, 1))
        claim.offer = NULL;
    return claim;
}

static int compare_claims(const Claim *one, const Claim *other)
{
    const int differences[] = {
        (int)one->values - (int)other->values, (int)one->heading - (int)other->heading,
        (int)one->signs - (int)other->signs, (int)one->hints - (int)other->hints};

    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++) {
        if (differences[i])
            return differences[i];
    }
    return 0;
}

bool sc_offer_covers(const ScOffer *one, const ScOffer *other)
{
    for (guint i = 0; i < one->texts->len; i++) {
        if (other->texts->pdata[i] && !sc_text_equal(one->texts->pdata[i], other->texts->pdata[i]))
            return false;
    }
    return true;
}

/* Whether the second column has values just where the first has none. It is then the same field in
 * rows of another build, which the first would miss. */
static bool fills_gaps(const ScOffer *one, const ScOffer *other)
{
    bool fills = false;

    for (guint i = 0; i < one->texts->len; i++) {
        if (one->texts->pdata[i] && other->texts->pdata[i] &&
            !g_str_equal(one->texts->pdata[i], other->texts->pdata[i]))
            return false;
        fills |= !one->texts->pdata[i] && other->texts->pdata[i];
    }
    return fills;
}

static bool is_taken(const Matching *matching, const ScOffer *offer)
{
    for (guint i = 0; i < matching->matched->offers->len; i++) {
        const ScOffer *taken = matching->matched->offers->pdata[i];

        if (taken && sc_offer_covers(taken, offer))
            return true;
    }
    return false;
}

static bool has_sign(const Claim *claim)
{
    return claim->values || claim->heading || claim->signs;
}

/* Whether most of the names that the row's columns had are gone. A new name then says nothing,
 * while one new name among old ones says that this is another thing. */
static bool is_renamed_throughout(const Matching *matching, const ScJson *field)
{
    const char *learned = sc_json_get_string(matching->looks, "columns");
    g_auto(GStrv) ids = g_strsplit(learned ? learned : "", " ", -1);
    guint kept = 0, count = 0;

    for (char **id = ids; *id; id++) {
        bool is_kept = false;

        for (guint i = 0; i < matching->reading->offers->len && !is_kept; i++)
            is_kept = sc_text_equal(
                *id, sc_json_get_string(
                         ((const ScOffer *)matching->reading->offers->pdata[i])->looks, "id"));
        kept += is_kept;
        count += !sc_text_equal(*id, sc_json_get_string(field, "id"));
    }
    return 2 * kept <= count;
}

static bool may_be_left_over(const Matching *matching, const char *name, const ScOffer *offer)
{
    const ScJson *field = sc_json_get(matching->fields, name);

    return !matching->reading->table->is_record && sc_looks_match(field, offer->looks) &&
           !is_taken(matching, offer);
}

static GArray *claims_for(const Matching *matching, const char *name, const char *spec,
                          bool is_left_over)
{
    GArray *claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    const ScOffer *own = sc_reading_find(matching->reading, spec);

    for (guint i = 0; i < matching->reading->offers->len; i++) {
        Claim claim = claim_of(matching, name, spec, matching->reading->offers->pdata[i]);

        /* While the field's own names still find something, one lesser sign is too little. */
        if (claim.offer && own && own != claim.offer && is_spec_of(spec, own) && *spec &&
            !sc_offers_are_nested(own, claim.offer) && !claim.values && !claim.heading &&
            claim.signs < 2)
            continue;
        if (claim.offer &&
            (is_left_over ? may_be_left_over(matching, name, claim.offer) : has_sign(&claim)))
            g_array_append_val(claims, claim);
    }
    return claims;
}

static const ScOffer *choose(Matching *matching, const GArray *claims)
{
    const Claim *best = NULL;

    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = &g_array_index(claims, Claim, i);

        if (!best || compare_claims(claim, best) > 0)
            best = claim;
    }
    for (guint i = 0; best && i < claims->len; i++) {
        const Claim *claim = &g_array_index(claims, Claim, i);

        if (sc_offer_covers(claim->offer, best->offer) &&
            !sc_offer_covers(best->offer, claim->offer) && claim->values >= best->values)
            best = claim;
    }
    for (guint i = 0; best && i < claims->len; i++) {
        const Claim *claim = &g_array_index(claims, Claim, i);

        if (fills_gaps(best->offer, claim->offer))
            return NULL;
        matching->matched->is_close |= compare_claims(claim, best) >= 0 &&
                                       !sc_offer_covers(best->offer, claim->offer) &&
                                       best->values < MAX(matching->matched->paired, 1);
    }
    return best ? best->offer : NULL;
}

static const char *spec_of(const ScTable *columns, const char *name)
{
    for (guint i = 0; i < columns->columns->len; i++) {
        if (g_str_equal(sc_table_column(columns, i)->name, name))
            return sc_table_column(columns, i)->spec;
    }
    return name;
}

/* Whether a column still has the field's heading or names. It has then failed a check. */
static bool is_still_there(const Matching *matching, const ScJson *field)
{
    for (guint i = 0; i < matching->reading->offers->len; i++) {
        const ScOffer *offer = matching->reading->offers->pdata[i];

        if (sc_looks_share(field, offer->looks, "id") ||
            sc_looks_share(field, offer->looks, "heading"))
            return true;
    }
    return false;
}

static const ScOffer *find_left_over(Matching *matching, const char *name, const char *spec)
{
    const ScJson *field = sc_json_get(matching->fields, name);
    g_autoptr(GArray) claims = claims_for(matching, name, spec, true);
    const ScOffer *offer = choose(matching, claims);
    bool is_key = sc_text_equal(name, sc_json_get_string(matching->looks, "key"));

    return offer && !is_still_there(matching, field) &&
                   (is_key || !sc_json_get(offer->looks, "id") ||
                    is_renamed_throughout(matching, field))
               ? offer
               : NULL;
}

/* Two fields may have one column only if they had the same values before. */
static bool are_apart(const Matching *matching)
{
    const GPtrArray *offers = matching->matched->offers;

    for (guint i = 0; i < offers->len; i++) {
        for (guint k = 0; k < i; k++) {
            if (sc_offer_covers(offers->pdata[i], offers->pdata[k]) &&
                !sc_json_get(sc_json_at(matching->fields, i), "isCopy"))
                return false;
        }
    }
    return true;
}

ScMatchedFields *sc_fields_match(const ScJson *looks, const ScJson *rows, const ScRecipe *recipe,
                                 const ScRowReading *reading)
{
    g_autoptr(ScMatchedFields) matched = g_new(ScMatchedFields, 1);
    g_autoptr(ScTable) columns = sc_recipe_columns(recipe);
    Matching matching = {looks,   sc_json_get(looks, "fields"),           rows,
                         reading, g_array_new(FALSE, FALSE, sizeof(int)), matched};
    size_t count = sc_json_length(matching.fields);

    *matched = (ScMatchedFields){reading, g_ptr_array_new()};
    pair_rows(&matching);

    g_autoptr(GArray) pairs = matching.pairs;

    for (size_t i = 0; i < count; i++) {
        const char *name = sc_json_key_at(matching.fields, i);
        g_autoptr(GArray) claims = claims_for(&matching, name, spec_of(columns, name), false);
        const ScOffer *offer = choose(&matching, claims);

        if (claims->len && !offer)
            return NULL;
        g_ptr_array_add(matched->offers, (void *)offer);
        matched->signed_fields += offer != NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = sc_json_key_at(matching.fields, i);

        if (!matched->offers->pdata[i])
            matched->offers->pdata[i] =
                (void *)find_left_over(&matching, name, spec_of(columns, name));
        if (!matched->offers->pdata[i])
            return NULL;
    }
    return count && are_apart(&matching) ? g_steal_pointer(&matched) : NULL;
}
