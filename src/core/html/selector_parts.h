/* Private to this folder: a parsed selector. */
#pragma once

#include "html/selector.h"

/* While matching, each compound of a chain is one bit of a word. */
#define SC_MAX_COMPOUNDS 63

/* One number for each node of the tree that was searched last. Whatever would make a test look far
 * from its element is worked out once for the whole tree, and kept in one of these. */
typedef struct {
    guint tree_serial;
    guint32 *values;
} ScNodeTable;

typedef enum {
    SC_TEST_ATTRIBUTE,
    SC_TEST_NTH,
    SC_TEST_IS,
    SC_TEST_NOT,
    SC_TEST_HAS,
    SC_TEST_ROOT,
    SC_TEST_EMPTY,
    SC_TEST_LANGUAGE,
    SC_TEST_CONTAINS,
    SC_TEST_TEXT_IS,
    SC_TEST_NEVER,
} ScTestKind;

typedef struct {
    ScTestKind kind;
    char *name;  /* of an attribute */
    char *value; /* of an attribute, a language or a text */
    char sign;   /* one of = ~ | ^ $ *, or 0 to ask only whether the attribute is there */
    bool ignore_case;
    gint64 step, offset; /* An+B */
    bool from_end;
    bool of_type;
    ScSelector *inner;
    ScNodeTable table;
} ScTest;

typedef enum {
    SC_COMBINATOR_DESCENDANT,
    SC_COMBINATOR_CHILD,
    SC_COMBINATOR_NEXT,
    SC_COMBINATOR_LATER,
    SC_COMBINATOR_COUNT,
} ScCombinator;

typedef struct {
    ScCombinator combinator; /* how it stands to the compound before it */
    char *tag;               /* NULL for any */
    GPtrArray *tests;        /* ScTest */
} ScCompound;

/* One selector of a list with commas. */
typedef struct {
    GPtrArray *compounds; /* ScCompound; the first stands for the scope */
    bool anchored;        /* it starts with a combinator or :scope */
    ScNodeTable found;    /* whether a search from the root finds the node */
    ScNodeTable first;    /* the index of the first match with the node as the scope */
} ScChain;

struct ScSelector {
    GPtrArray *chains; /* ScChain */
};

/* Returns whether the element has the compound's tag and passes its tests. */
bool sc_compound_matches(const ScCompound *compound, const ScNode *node);

/* Returns whether the relative selector of a :has() finds anything from this element. */
bool sc_selector_reaches(const ScSelector *selector, const ScNode *node);

/* Prepares the table for the node's tree. Returns true if it was made for another tree or for none:
 * it is then all zeros, and the caller fills it. */
bool sc_node_table_renew(ScNodeTable *table, const ScNode *node);
