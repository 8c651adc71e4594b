#include "browser/keys.h"

#include <string.h>

#include "base/platform.h"
#include "base/text.h"

#define MAX_KEYSTROKES 64 /* the start of a longer text is inserted in one piece */
#define KEY_CODE_F1 112
#define FUNCTION_KEYS 12

enum {
    ALT = 1,
    CONTROL = 2,
    META = 4,
    SHIFT = 8
};

static const struct {
    const char *name;
    int bit;
} modifiers[] = {
    {"Alt", ALT},   {"Control", CONTROL}, {"Ctrl", CONTROL},
    {"Meta", META}, {"Cmd", META},        {"Shift", SHIFT},
};

static const ScKeystroke named_keys[] = {
    {"Enter", "Enter", "\r", 13},
    {"Tab", "Tab", "", 9},
    {"Escape", "Escape", "", 27},
    {"Backspace", "Backspace", "", 8},
    {"Delete", "Delete", "", 46},
    {"Insert", "Insert", "", 45},
    {" ", "Space", " ", 32},
    {"PageUp", "PageUp", "", 33},
    {"PageDown", "PageDown", "", 34},
    {"End", "End", "", 35},
    {"Home", "Home", "", 36},
    {"ArrowLeft", "ArrowLeft", "", 37},
    {"ArrowUp", "ArrowUp", "", 38},
    {"ArrowRight", "ArrowRight", "", 39},
    {"ArrowDown", "ArrowDown", "", 40},
};

static ScKeystroke key_for_character(gunichar character)
{
    ScKeystroke key = {.key_code = character == ' ' ? ' ' : 0};

    g_unichar_to_utf8(character, key.key);
    g_unichar_to_utf8(character, key.text);
    if (g_ascii_isalnum(key.key[0])) {
        key.key_code = (unsigned char)g_ascii_toupper(key.key[0]);
        g_snprintf(key.code, sizeof key.code, "%s%c", g_ascii_isdigit(key.key[0]) ? "Digit" : "Key",
                   key.key_code);
    }
    return key;
}

static bool find_key(const char *name, ScKeystroke *key)
{
    guint64 number;

    for (size_t i = 0; i < G_N_ELEMENTS(named_keys); i++) {
        if (sc_text_equal_ascii_case(name, named_keys[i].code)) {
            *key = named_keys[i];
            return true;
        }
    }
    if (g_utf8_strlen(name, -1) == 1) {
        *key = key_for_character(g_utf8_get_char(name));
        return true;
    }
    if (g_ascii_toupper(name[0]) != 'F' ||
        !g_ascii_string_to_unsigned(name + 1, 10, 1, FUNCTION_KEYS, &number, NULL))
        return false;
    *key = (ScKeystroke){.key_code = KEY_CODE_F1 + (int)number - 1};
    g_snprintf(key->key, sizeof key->key, "F%d", (int)number);
    g_strlcpy(key->code, key->key, sizeof key->code);
    return true;
}

static int find_modifier(const char *name)
{
    if (sc_text_equal_ascii_case(name, "ControlOrMeta"))
        return sc_platform_is_macos() ? META : CONTROL;
    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++) {
        if (sc_text_equal_ascii_case(name, modifiers[i].name))
            return modifiers[i].bit;
    }
    return 0;
}

bool sc_key_parse(const char *chord, ScKeystroke *key, GError **error)
{
    const char *rest = chord;
    int held = 0;

    for (const char *plus; *rest && (plus = strchr(rest + 1, '+')); rest = plus + 1) {
        g_autofree char *name = g_strndup(rest, (size_t)(plus - rest));

        if (!find_modifier(name))
            break;
        held |= find_modifier(name);
    }
    if (!find_key(rest, key)) {
        sc_fail(error, SC_ERROR_INPUT, "there is no key called \"%s\"", chord);
        return sc_advise(error, "press takes one key, such as Enter, Tab, ArrowDown, a or "
                                "Control+Enter; to type text, use a fill step");
    }
    key->modifiers = held;
    if (held & ~SHIFT)
        key->text[0] = '\0';
    return true;
}

static bool dispatch(ScTab *tab, const char *type, const ScKeystroke *key, const char *text,
                     GError **error)
{
    return sc_devtools_do(
        tab->devtools, tab->session, sc_tab_deadline(tab), error, "Input.dispatchKeyEvent",
        "{'type':%s,'key':%s,'code':%s,'text':%s,'windowsVirtualKeyCode':%d,'modifiers':%d}", type,
        key->key, key->code, text, key->key_code, key->modifiers);
}

bool sc_key_press(ScTab *tab, const ScKeystroke *key, GError **error)
{
    return dispatch(tab, key->text[0] ? "keyDown" : "rawKeyDown", key, key->text, error) &&
           dispatch(tab, "keyUp", key, "", error);
}

static bool insert(ScTab *tab, const char *start, const char *end, GError **error)
{
    g_autofree char *text = g_strndup(start, (size_t)(end - start));
    return sc_devtools_do(tab->devtools, tab->session, sc_tab_deadline(tab), error,
                          "Input.insertText", "{'text':%s}", text);
}

bool sc_keys_type(ScTab *tab, const char *text, GError **error)
{
    glong length = g_utf8_strlen(text, -1);
    const char *typed = g_utf8_offset_to_pointer(text, MAX(length - MAX_KEYSTROKES, 0));
    ScKeystroke key;

    if (length == 0)
        return sc_key_parse("Delete", &key, error) && sc_key_press(tab, &key, error);

    /* A line break inserted by itself would count as Enter in a one-line field. */
    for (const char *at = typed; *at; at++) {
        if (g_ascii_iscntrl(*at))
            typed = at + 1;
    }
    if (typed > text && !insert(tab, text, typed, error))
        return false;
    for (const char *at = typed; *at; at = g_utf8_next_char(at)) {
        key = key_for_character(g_utf8_get_char(at));
        if (!sc_key_press(tab, &key, error))
            return false;
    }
    return true;
}
