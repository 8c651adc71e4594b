/* Marks are the ways in which a selector can tell one element from others. */
#pragma once

#include "html/node.h"

/* A class, an id or another attribute by which a selector can tell an element. */
typedef struct {
    char *css; /* such as .row, #list or [itemprop="name"] */
    guint hash;
    int cost;          /* how unwilling a selector should be to rest on it */
    bool is_naming;    /* it says what the element is */
    bool is_generated; /* it says so too, though only until the site is built again */
    bool is_constant;  /* it is no id or state, so like elements share it */
    bool is_advert;    /* it says that the element is an advert */
    char *words;       /* the part of it that a person wrote; NULL for a bare attribute */
} ScMark;

/* Sets `key` to the attributes that decide an element's marks: equal keys mean equal marks. */
void sc_marks_key(const ScNode *node, GString *key);

/* Returns an array that owns the element's ScMark, the cheapest first. */
GPtrArray *sc_marks_new(const ScNode *node);
