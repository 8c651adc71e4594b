/* Finds the slots of a request that have to do with a param or a place. `slots` is a list of
 * ScSlot, and results are borrowed from it. A slot that gives a form or a record fills none of the
 * stored request's places. */
#pragma once

#include "spec/spec.h"

/* Returns whether the slot sends that param, as its own value or in a hole of its template. */
bool sc_slot_sends_param(const ScSlot *slot, const char *name);

/* Returns whether it does so other than in a copy of the page's address. */
bool sc_slot_sends_to_server(const ScSlot *slot, const char *name);

/* Gives the slot of a param an escape, and the template `{name}` if it had none to apply it in. */
void sc_slot_set_escape(ScSlot *slot, ScEscape escape);

/* Returns the slot at exactly that place, or NULL. */
const ScSlot *sc_slots_find_at(const GPtrArray *slots, char *const *at);

/* Returns the first slot that is at the place or holds it inside its value, or NULL. */
const ScSlot *sc_slots_find_around(const GPtrArray *slots, char *const *at);

/* Returns whether a slot is at the place, around it or inside it. */
bool sc_slots_fill_place(const GPtrArray *slots, char *const *at);

/* Returns the slot that submits a form, or NULL. */
const ScSlot *sc_slots_find_form(const GPtrArray *slots);

/* Returns whether the place is a field of a form, or lies in a record, that a slot sends back. */
bool sc_slots_send_back(const GPtrArray *slots, char *const *at);

/* These return whether a slot sends the param to the server, and whether one does in the path. */
bool sc_operation_sends(const ScOperation *operation, const char *param);
bool sc_operation_sends_in_path(const ScOperation *operation, const char *param);
