/* What tells the element that plays a part from others that the same selector finds. Contracts
 * store signatures, so the way in which they are made is part of the format. */
#pragma once

#include "html/node.h"

/* A member that is 0 is unknown, and fits any element. */
typedef struct {
    guint32
        markup; /* the tags and classes that lead to it, and those of an icon that it starts with */
    guint32 link; /* where it leads, without the last part of the address */
} ScSignature;

/* Returns the length of an address without its last segment, or without its query's values. */
size_t sc_link_stem_length(const char *address);

/* `top` is the row or the body that the element is in. */
ScSignature sc_signature_of(const ScNode *node, const ScNode *top);

bool sc_signature_fits(ScSignature signature, const ScNode *node, const ScNode *top);

/* Returns the first element after `start` and below `top` that has the signature and some text. */
const ScNode *sc_signature_find(ScSignature signature, const ScNode *start, const ScNode *top);

/* Returns the first such element if `found` lacks the signature, and else NULL. */
static inline const ScNode *sc_signature_rival(ScSignature signature, const ScNode *found,
                                               const ScNode *top)
{
    return sc_signature_fits(signature, found, top) ? NULL : sc_signature_find(signature, top, top);
}

/* Returns the element that stands below `other_top` just where the node does below `top`, and has a
 * text of the same form under a class that none of the node's neighbours has; or NULL. That class
 * marks a state, as "sale" does in place of "regular". */
const ScNode *sc_in_other_state(const ScNode *node, const ScNode *top, const ScNode *other_top);
