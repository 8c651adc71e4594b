/* Which of a request's slots (a list of ScSlot) has to do with a place. Results are borrowed. */
#pragma once

#include "spec/spec.h"

/* Returns whether the slot sends that param, as its own value or in a hole of its template. */
bool sc_slot_sends_param(const ScSlot *slot, const char *name);

/* The slot at exactly that place, or NULL. */
const ScSlot *sc_slots_find_at(const GPtrArray *slots, char *const *at);

/* The first slot whose value is the place or holds it, or NULL. */
const ScSlot *sc_slots_find_around(const GPtrArray *slots, char *const *at);

/* Whether one of the slots is at the place, around it or inside it. */
bool sc_slots_fill_place(const GPtrArray *slots, char *const *at);
