#include "selector/signature.h"

#include <string.h>

#include "selector/element.h"

#define MAX_HEIGHT 32
#define FNV_OFFSET 2166136261U
#define FNV_PRIME 16777619U
#define SPACES " \t\n\f\r"

static guint32 hash_bytes(guint32 hash, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (guchar)bytes[i]) * FNV_PRIME;
    return hash * FNV_PRIME;
}

/* A class with a digit is an id or is generated, and says nothing. */
static guint32 hash_element(guint32 hash, const ScNode *node)
{
    const char *name = sc_node_attribute(node, "class");

    hash = hash_bytes(hash, node->name, strlen(node->name));
    while (name && *(name += strspn(name, SPACES))) {
        size_t length = strcspn(name, SPACES);

        if (strcspn(name, SPACES G_CSET_DIGITS) == length)
            hash = hash_bytes(hash, name, length);
        name += length;
    }
    return hash;
}

static guint32 hash_markup(const ScNode *node, const ScNode *top)
{
    const ScNode *icon = sc_node_first_child(node);
    guint32 hash = FNV_OFFSET;

    if (icon && !icon->text_length && icon->text_start <= node->text_start)
        hash = hash_element(hash, icon);
    for (int i = 0; i < MAX_HEIGHT && node->depth > top->depth; i++, node = node->parent)
        hash = hash_element(hash, node);
    return hash | 1;
}

size_t sc_link_stem_length(const char *address)
{
    size_t length = strcspn(address, "=#");

    if (address[length] == '=')
        return length + 1;
    length -= length && address[length - 1] == '/';
    while (length && address[length - 1] != '/')
        length--;
    return length;
}

static guint32 hash_link(const ScNode *node)
{
    const char *address = sc_node_is(node, "a") ? sc_node_attribute(node, "href") : NULL;

    return address ? hash_bytes(FNV_OFFSET, address, sc_link_stem_length(address)) | 1 : 0;
}

ScSignature sc_signature_of(const ScNode *node, const ScNode *top)
{
    return (ScSignature){hash_markup(node, top), hash_link(node)};
}

bool sc_signature_fits(ScSignature signature, const ScNode *node, const ScNode *top)
{
    return (!signature.markup || signature.markup == hash_markup(node, top)) &&
           (!signature.link || signature.link == hash_link(node));
}

const ScNode *sc_signature_find(ScSignature signature, const ScNode *start, const ScNode *top)
{
    for (const ScNode *node = start + 1; node < sc_node_end(top); node++) {
        if (sc_node_is_element(node) && node->text_length &&
            sc_signature_fits(signature, node, top))
            return node;
    }
    return NULL;
}

static const ScNode *in_same_place(const ScNode *node, const ScNode *top, const ScNode *other_top)
{
    if (node->depth <= top->depth)
        return node == top ? other_top : NULL;

    const ScNode *parent = in_same_place(node->parent, top, other_top);
    const ScNode *found = parent && parent->child_count == node->parent->child_count
                              ? sc_child_at(parent, node->position)
                              : NULL;

    return sc_node_is(found, node->name) ? found : NULL;
}

const ScNode *sc_in_other_state(const ScNode *node, const ScNode *top, const ScNode *other_top)
{
    const ScNode *other =
        node->depth - top->depth <= MAX_HEIGHT ? in_same_place(node, top, other_top) : NULL;

    for (const ScNode *part = other ? sc_node_first_child(node->parent) : NULL; part;
         part = sc_node_next_sibling(part)) {
        if (part != node && sc_are_twins(part, other))
            return NULL;
    }
    return other && other->text_length && sc_have_one_form(other, node) ? other : NULL;
}
