/* Writes a part of a page as lines of plain text or as Markdown. */
#pragma once

#include "html/node.h"

typedef struct {
    bool markdown;
    /* Whether to leave out an element below the top, with all that it holds. */
    bool (*leaves_out)(const ScNode *element, const void *data);
    const void *data;
} ScTextStyle;

/* Returns the text below `top`. Sets `characters` to the number that came from the page itself. */
char *sc_write_text(const ScNode *top, const ScTextStyle *style, size_t *characters);
