/* The one scorer. It orders the candidate tables of a page or of data, and accepts none. */
#pragma once

#include <glib.h>

/* What is measured of a table's rows. All but `count` are from 0 to 1. */
typedef struct {
    guint count;
    double size;     /* their share of the text that the answer has for a reader */
    double likeness; /* how alike they are built */
    double richness; /* 1 for records of several values; less for paragraphs and menu entries */
    double variety;  /* the share whose text is their own */
    double echo;     /* the share that show an argument of the request */
} ScMeasures;

/* Returns a score from 0 to 1. Being a product, it lets one plain sign of a menu or of mere layout
 * outweigh any amount of text. */
double sc_score(const ScMeasures *measures);
