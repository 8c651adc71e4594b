/* A bag of words is a JSON object of words in lower case, each with a weight. */
#pragma once

#include "json/json.h"

/* Adds the words of a text, or of a name such as "cardTitle". A plural counts as its singular, and
 * every number as the word "#". */
void sc_bag_add(ScJson *bag, const char *text, gssize length);

/* Returns the words that recur among the texts (some may be NULL), weighted by the share that has
 * each. They are what a list's values keep while its content changes: units, labels, parts of
 * paths. */
ScJson *sc_bag_of_recurring(const GPtrArray *texts);

/* Returns the cosine of two bags, from 0 to 1; 0 if either is empty. */
double sc_bag_likeness(const ScJson *one, const ScJson *other);

/* Returns a bit for each common meaning, such as a price or a place, that a word in the bag has. */
guint sc_bag_meanings(const ScJson *bag);

/* Whether they have a word in common, other than a number. */
bool sc_bags_meet(const ScJson *one, const ScJson *other);
