/* The words that tell a person what a value of a record is.
 *
 * Markup may say that a text is a caption, as <dt> and a colon do. Otherwise the contrast does: a
 * caption stays while its value changes, and stands among others that are built like it. */
#pragma once

#include "selector/layout.h"

typedef enum {
    SC_CAPTION_NONE,
    SC_CAPTION_BEFORE, /* <td>Price</td><td>4</td> */
    SC_CAPTION_AFTER,  /* <b>4</b><small>Price</small> */
    SC_CAPTION_INSIDE, /* <p><b>Price</b> 4</p> */
    SC_CAPTION_PROMPT, /* <li>Price: 4</li> */
} ScCaptionPlace;

typedef struct {
    ScCaptionPlace place;
    const ScNode *holder; /* the outermost element with the value, and no other but the caption */
    const ScNode *label;  /* the caption's element, or the text that a prompt starts */
    guint length;         /* of the caption's text */
} ScCaption;

/* `node` is the element that has the value as its own text, or a control. */
ScCaption sc_caption_of(const ScLayout *layout, const ScNode *node);

/* Whether the element is the first of several values after one label, which then heads a row. */
bool sc_starts_series(const ScNode *node);

/* Whether every example has this caption. */
bool sc_caption_is_fixed(const ScLayout *layout, ScCaption caption);

/* Returns the caption's words. */
char *sc_caption_text(ScCaption caption);

/* Returns the part of a field spec that leaves the caption out of the holder's text. */
char *sc_caption_left_out(ScCaption caption);
