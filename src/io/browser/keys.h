/* Presses keys and types text, as real input events. */
#pragma once

#include "browser/tab.h"

typedef struct {
    char key[16];  /* as KeyboardEvent.key */
    char code[16]; /* as KeyboardEvent.code; may be empty */
    char text[8];  /* what it types; may be empty */
    int key_code;
    int modifiers; /* the keys held with it, as DevTools numbers them */
} ScKeystroke;

/* Parses a key such as "Enter", "a" or "Control+Shift+K", in any letter case. An unknown one is
 * SC_ERROR_INPUT. */
bool sc_key_parse(const char *chord, ScKeystroke *key, GError **error);

bool sc_key_press(ScTab *tab, const ScKeystroke *key, GError **error);

/* Types the text over the selection; an empty text deletes it. Line breaks and tabs are inserted
 * as text, so they never submit a form or move the focus. */
bool sc_keys_type(ScTab *tab, const char *text, GError **error);
