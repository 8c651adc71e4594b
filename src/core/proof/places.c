/* Each of the best hits of the rarest value starts a place, and takes the nearest hit of every
 * other value. */
#include "proof/places.h"

#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"

#define MAX_PLACES 12
#define MAX_OFFERED_BYTES 1000 /* of a text that is offered in place of a missing value */
#define INDIRECT_FACTOR 0.5    /* for a part of a text, and again for an attribute */

/* Nearness is the depth of the common ancestor. These say how many levels a hit's quality is worth,
 * and how many it loses for being the very text that the first value is. */
#define QUALITY_LEVELS 4
#define SAME_TEXT_LEVELS 3

static void place_clear(void *place)
{
    g_array_unref(((ScPlace *)place)->hits);
    g_ptr_array_unref(((ScPlace *)place)->all);
}

static bool report_missing(const ScLayout *layout, const char *name, const char *wanted,
                           GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);

    for (const ScNode *node = layout->body; node < sc_node_end(layout->body); node++) {
        if (sc_node_is_element(node) && node->text_length <= MAX_OFFERED_BYTES &&
            sc_has_own_text(node))
            g_ptr_array_add(texts, sc_node_text(node));
    }

    g_autofree char *nearest = sc_describe_nearest_texts(wanted, texts);
    g_autofree char *value = sc_text_shorten(wanted, -1, SC_MAX_QUOTE_CHARACTERS);

    sc_fail(error, SC_ERROR_INPUT, "the value wanted for %s, \"%s\", is not on the page%s", name,
            value, nearest);
    return sc_advise(error, "give --want a value exactly as one row shows it now");
}

GArray *sc_hits_find(const ScLayout *layout, const ScTextIndex *index, const char *value)
{
    GArray *found = sc_text_index_find(index, value, false);
    g_autoptr(GArray) attributes = sc_find_attribute_value(layout->body, value);
    bool is_a_text = false;

    for (guint i = 0; i < found->len; i++)
        is_a_text |= sc_hit_at(found, i)->is_exact;
    /* An attribute that repeats a text adds nothing, but what a box holds is shown too. */
    for (guint i = 0; i < attributes->len; i++) {
        if (!is_a_text || sc_node_is(sc_hit_at(attributes, i)->node, "input"))
            g_array_append_vals(found, sc_hit_at(attributes, i), 1);
    }
    return found;
}

static double quality_of(const ScLayout *layout, const ScHit *hit)
{
    return (hit->is_exact ? 1 : INDIRECT_FACTOR) *
           (hit->attribute && !sc_node_is(hit->node, "input") ? INDIRECT_FACTOR : 1) *
           sqrt(sc_facts(layout, hit->node)->prominence);
}

/* Returns the hit that goes best with the node. Distance in the page only breaks ties. */
static ScHit nearest_hit(const ScLayout *layout, const GArray *hits, const ScNode *node)
{
    const ScHit *best = NULL;
    double best_closeness = 0;

    for (guint i = 0; i < hits->len; i++) {
        const ScHit *hit = sc_hit_at(hits, i);
        double distance = labs(hit->node - node);
        double closeness = sc_common_ancestor(node, hit->node)->depth +
                           QUALITY_LEVELS * quality_of(layout, hit) + 1 / (2 + distance) -
                           (hit->node == node && !hit->attribute ? SAME_TEXT_LEVELS : 0);

        if (!best || closeness > best_closeness) {
            best = hit;
            best_closeness = closeness;
        }
    }
    return best ? *best : (ScHit){.node = node};
}

static ScPlace place_around(const ScLayout *layout, const GPtrArray *hits, guint anchor,
                            const ScHit *own)
{
    ScPlace place = {g_array_new(FALSE, FALSE, sizeof(ScHit)), g_ptr_array_ref((GPtrArray *)hits),
                     own->node, 0};

    for (guint i = 0; i < hits->len; i++) {
        ScHit hit = i == anchor ? *own : nearest_hit(layout, hits->pdata[i], own->node);

        g_array_append_val(place.hits, hit);
        place.top = sc_common_ancestor(place.top, hit.node);
        place.quality += quality_of(layout, &hit) / hits->len;
    }
    return place;
}

static int compare_hits(const void *one, const void *other, void *layout)
{
    double first = quality_of(layout, one), second = quality_of(layout, other);

    return (first < second) - (first > second);
}

GArray *sc_places_find(const ScLayout *layout, const ScJson *wants, GError **error)
{
    g_autoptr(ScTextIndex) index = sc_text_index_new(layout->body);
    g_autoptr(GPtrArray) hits = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    guint anchor = 0;

    for (guint i = 0; i < sc_json_length(wants); i++) {
        const char *value = sc_json_scalar_text(sc_json_at(wants, i));
        GArray *found = sc_hits_find(layout, index, value);

        g_ptr_array_add(hits, found);
        if (!found->len && !report_missing(layout, sc_json_key_at(wants, i), value, error))
            return NULL;
        if (found->len < ((const GArray *)hits->pdata[anchor])->len)
            anchor = i;
    }

    GArray *rarest = hits->pdata[anchor];
    GArray *places = g_array_new(FALSE, FALSE, sizeof(ScPlace));

    g_array_set_clear_func(places, place_clear);
    g_array_sort_with_data(rarest, compare_hits, (void *)layout);
    for (guint i = 0; i < MIN(rarest->len, MAX_PLACES); i++) {
        ScPlace place = place_around(layout, hits, anchor, sc_hit_at(rarest, i));

        g_array_append_val(places, place);
    }
    return places;
}
