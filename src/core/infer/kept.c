/* Carries the old template's slots and constants over to a heal, whose single run cannot show
 * which values move. */
#include "base/text.h"
#include "infer/cells.h"
#include "infer/steps.h"
#include "policy/names.h"
#include "template/holes.h"
#include "template/slots.h"

/* Returns the cell at the slot's place, or else the only one with its key, or NULL. */
static ScCell *cell_for(const ScDraft *draft, const ScSlot *slot)
{
    g_autofree char *name = sc_place_name(slot->at);
    ScCell *named = NULL;
    int count = 0;

    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];

        if (sc_place_equal(cell->at, slot->at))
            return cell;
        if (*name && !cell->inner_count && sc_text_equal(cell->name, name)) {
            named = cell;
            count++;
        }
    }
    return count == 1 ? named : NULL;
}

/* Returns whether the cell's text still fits the slot's template. */
static bool fits(const ScSlot *slot, const ScCell *cell)
{
    g_auto(GStrv) holes = sc_holes_names(slot->template);
    g_autofree char *value =
        holes[0] ? sc_holes_extract(slot->template, slot->escape, holes[0], cell->texts[0]) : NULL;

    return !holes[0] || value;
}

static void keep_slot(ScDraft *draft, ScCell *cell, const ScSlot *old)
{
    ScPiece piece = sc_cell_whole(cell);

    piece.hole = g_strdup(old->source == SC_SLOT_PARAM ? old->name : SC_OWN_HOLE);
    piece.is_param = old->source == SC_SLOT_PARAM;
    piece.is_secret = old->source != SC_SLOT_UUID && old->source != SC_SLOT_CLOCK;
    sc_draft_claim(draft, cell, piece, sc_slot_copy(old));
}

/* The lookup may have moved as well, so it is looked for again, first by the read that it had. */
static bool find_lookup_again(ScStudy *study, ScDraft *draft, ScCell *cell, const ScSlot *old)
{
    ScLookupOrder order = {.read = &old->read, .old = old->lookup};

    if (old->transform == SC_TRANSFORM_NONE &&
        sc_claim_lookup(study, draft, cell, SC_SEEK_ORDERED, &order))
        return true;
    order.read = NULL;
    return sc_claim_lookup(study, draft, cell, SC_SEEK_NAMED, &order) ||
           (sc_looks_random(cell->texts[0]) &&
            sc_claim_lookup(study, draft, cell, SC_SEEK_TOKEN, &order));
}

static void fix_old_constants(ScDraft *draft)
{
    g_autoptr(GHashTable) old_texts = sc_texts_by_place(draft->old_request);

    for (guint i = 0; i < draft->cells->len; i++) {
        ScCell *cell = draft->cells->pdata[i];

        cell->fixed = !cell->inner_count && !sc_slots_fill_place(draft->old_slots, cell->at) &&
                      sc_text_equal(g_hash_table_lookup(old_texts, cell->place), cell->texts[0]);
    }
}

/* Claims the cell if the run shows where its value comes from now, which may be another cookie
 * or request. */
static bool find_source_again(ScStudy *study, ScDraft *draft, ScCell *cell, const ScSlot *old)
{
    if (old->source == SC_SLOT_COOKIE)
        return sc_claim_stored_secret(study, draft, cell);
    return old->source == SC_SLOT_LOOKUP && find_lookup_again(study, draft, cell, old);
}

static void keep_slots(ScStudy *study, ScDraft *draft, bool copies)
{
    for (guint i = 0; draft->old_slots && i < draft->old_slots->len; i++) {
        const ScSlot *old = draft->old_slots->pdata[i];
        bool has_cell = old->read.copies == copies && !old->form && !old->merges;
        ScCell *cell = has_cell ? cell_for(draft, old) : NULL;

        if (old->source == SC_SLOT_PARAM && old->transform == SC_TRANSFORM_NONE &&
            sc_json_get(study->arguments[0], old->name))
            continue;
        if (!cell || cell->closed || !fits(old, cell))
            continue;
        if (old->template || !find_source_again(study, draft, cell, old))
            keep_slot(draft, cell, old);
        else if (cell->slot)
            cell->slot->read.single = old->read.single;
    }
}

void sc_keep_old_slots(ScStudy *study, ScDraft *draft)
{
    keep_slots(study, draft, false);
    if (draft->old_slots)
        fix_old_constants(draft);
}

void sc_keep_old_copies(ScStudy *study, ScDraft *draft)
{
    keep_slots(study, draft, true);
}
