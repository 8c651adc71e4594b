#include "infer/occurrences.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "template/holes.h"
#include "template/transform.h"

static void example_free(void *pointer)
{
    ScExample *example = pointer;

    g_free(example->name);
    g_free(example->texts[0]);
    g_free(example->texts[1]);
    g_free(example);
}

static int compare_longest_first(const void *one, const void *other)
{
    size_t first = strlen((*(ScExample *const *)one)->texts[0]);
    size_t second = strlen((*(ScExample *const *)other)->texts[0]);

    return (first < second) - (first > second);
}

GPtrArray *sc_examples_new(const ScJson *base, const ScJson *other)
{
    static const char *const literals[] = {"true", "false", "null", NULL};
    GPtrArray *examples = g_ptr_array_new_with_free_func(example_free);

    for (size_t i = 0; i < sc_json_length(base); i++) {
        ScExample *example = g_new(ScExample, 1);
        const ScJson *second = sc_json_get(other, sc_json_key_at(base, i));

        example->name = g_strdup(sc_json_key_at(base, i));
        example->texts[0] = sc_json_to_text(sc_json_at(base, i));
        example->texts[1] = sc_json_to_text(second ? second : sc_json_at(base, i));
        example->changed = !sc_text_equal(example->texts[0], example->texts[1]);
        example->distinctive = g_utf8_strlen(example->texts[0], -1) >= SC_MIN_EXAMPLE_CHARACTERS &&
                               !g_strv_contains(literals, example->texts[0]);
        g_ptr_array_add(examples, example);
    }
    g_ptr_array_sort(examples, compare_longest_first);
    return examples;
}

GPtrArray *sc_example_respelled(const ScExample *example, ScTransform transform)
{
    g_autoptr(ScJson) base = sc_json_new_object();
    g_autoptr(ScJson) other = sc_json_new_object();
    g_autofree char *first = sc_transform_apply(example->texts[0], transform);
    g_autofree char *second = sc_transform_apply(example->texts[1], transform);
    bool is_same =
        sc_text_equal(first, example->texts[0]) && sc_text_equal(second, example->texts[1]);

    if (!is_same && *first && *second) {
        sc_json_set_string(base, example->name, first);
        sc_json_set_string(other, example->name, second);
    }
    return sc_examples_new(base, other);
}

void sc_piece_clear(ScPiece *piece)
{
    g_clear_pointer(&piece->hole, g_free);
    g_clear_pointer(&piece->other, g_free);
}

ScPiece sc_piece_steal(ScPiece *piece)
{
    ScPiece moved = *piece;

    piece->hole = piece->other = NULL;
    return moved;
}

GArray *sc_pieces_new(void)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(ScPiece));

    g_array_set_clear_func(pieces, (GDestroyNotify)sc_piece_clear);
    return pieces;
}

void sc_pieces_add(GArray *pieces, ScPiece piece)
{
    guint index = pieces->len;

    while (index > 0 && g_array_index(pieces, ScPiece, index - 1).start > piece.start)
        index--;
    g_array_insert_val(pieces, index, piece);
}

static bool is_escape(const char *at)
{
    return sc_percent_escape_byte(at, -1) >= 0;
}

/* Each of the next three returns the length of the value at `at` in one spelling, or 0. */
static size_t plain_length(const char *at, const char *value)
{
    const char *cursor = at;

    for (; *value; value++, cursor++) {
        if (*value == '\n' && cursor[0] == '\r' && cursor[1] == '\n')
            cursor++;
        if (*cursor != *value)
            return 0;
    }
    return (size_t)(cursor - at);
}

static size_t percent_length(const char *at, const char *value)
{
    return sc_percent_spelled_length(at, value, true);
}

static size_t json_length(const char *at, const char *value)
{
    if ((*at != *value && *at != '\\') || !strpbrk(value, "\"\\\n\r\t"))
        return 0;

    g_autofree char *escaped = sc_escape_apply(value, SC_ESCAPE_JSON);

    return plain_length(at, escaped);
}

static size_t (*const spellings[])(const char *, const char *) = {
    [SC_ESCAPE_NONE] = plain_length,
    [SC_ESCAPE_URL] = percent_length,
    [SC_ESCAPE_JSON] = json_length,
};

static bool joins(char one, char other, bool letters_too)
{
    return (g_ascii_isdigit(one) && g_ascii_isdigit(other)) ||
           (letters_too && g_ascii_isalpha(one) && g_ascii_isalpha(other));
}

/* Returns the length of the value as it is spelled at `at`, or 0. It must not continue a number
 * nor, with `whole_word`, a word. */
static size_t occurrence(const char *text, const char *at, const char *value, bool whole_word,
                         ScEscape *escape)
{
    bool after_escape =
        at - text >= SC_PERCENT_ESCAPE_LENGTH && is_escape(at - SC_PERCENT_ESCAPE_LENGTH);
    bool in_escape = (at - text >= 1 && is_escape(at - 1)) || (at - text >= 2 && is_escape(at - 2));

    if ((at > text && !after_escape && joins(at[-1], *at, whole_word)) ||
        (in_escape && g_ascii_isdigit(*at)))
        return 0;

    for (size_t kind = 0; kind < G_N_ELEMENTS(spellings); kind++) {
        size_t length = spellings[kind](at, value);

        if (length && !joins(value[strlen(value) - 1], at[length], whole_word)) {
            *escape = kind == SC_ESCAPE_NONE ? *escape : kind;
            return length;
        }
    }
    return 0;
}

/* Returns the value as the text first spells it, or NULL. */
static char *first_spelling(const char *text, const char *value, ScEscape *escape)
{
    for (const char *at = text; *at; at++) {
        size_t length = occurrence(text, at, value, true, escape);

        if (length)
            return g_strndup(at, length);
    }
    return NULL;
}

bool sc_text_holds(const char *text, const char *value)
{
    ScEscape escape = SC_ESCAPE_NONE;
    g_autofree char *spelling = first_spelling(text, value, &escape);

    return spelling != NULL;
}

bool sc_text_is_value(const char *text, const char *value)
{
    return text && plain_length(text, value) == strlen(text) && !*text == !*value;
}

char *sc_letters_and_digits(const char *text)
{
    g_autofree char *folded = sc_text_fold(text);
    GString *letters = g_string_new(NULL);

    for (const char *at = folded; *at; at++) {
        if (g_ascii_isalnum(*at) || (guchar)*at > G_MAXINT8)
            g_string_append_c(letters, *at);
    }
    return g_string_free(letters, FALSE);
}

static void add_example(GArray *pieces, const ScExample *example, size_t start, size_t length,
                        char *other)
{
    sc_pieces_add(pieces, (ScPiece){start, start + length, g_strdup(example->name), other, true});
}

/* Walks both texts in step, and returns whether they differ only where the examples do. */
static bool align(const char *text, const char *other, const GPtrArray *examples, GArray *pieces,
                  ScEscape *escape)
{
    const char *at = text, *other_at = other;

    while (*at) {
        size_t length = 0, other_length = 0;

        for (guint i = 0; i < examples->len && !other_length; i++) {
            const ScExample *example = examples->pdata[i];
            ScEscape seen = *escape;

            if (!example->changed && !example->distinctive)
                continue;
            length = occurrence(text, at, example->texts[0], !example->changed, &seen);
            if (length)
                other_length =
                    occurrence(other, other_at, example->texts[1], !example->changed, &seen);
            if (other_length) {
                *escape = seen;
                add_example(pieces, example, (size_t)(at - text), length,
                            g_strndup(other_at, other_length));
            }
        }
        if (!other_length && *at != *other_at)
            return false;
        at += other_length ? length : 1;
        other_at += other_length ? other_length : 1;
    }
    return !*other_at;
}

/* Searches for each example by itself. This is for a text that has no counterpart, or in which
 * something else changed too. */
static void scan(const char *text, const char *other, const GPtrArray *examples, GArray *pieces,
                 ScEscape *escape)
{
    for (const char *at = text; *at;) {
        size_t taken = 0;

        for (guint i = 0; i < examples->len && !taken; i++) {
            const ScExample *example = examples->pdata[i];
            ScEscape seen = *escape;
            size_t length =
                example->distinctive ? occurrence(text, at, example->texts[0], true, &seen) : 0;

            if (!length || (example->changed && sc_text_equal(text, other)))
                continue;

            char *spelling =
                other ? first_spelling(other, example->texts[1], &seen) : g_strndup(at, length);

            if (spelling) {
                *escape = seen;
                add_example(pieces, example, (size_t)(at - text), taken = length, spelling);
            }
        }
        at += MAX(taken, 1);
    }
}

GArray *sc_pieces_find(const char *text, const char *other, const GPtrArray *examples,
                       ScEscape *escape)
{
    GArray *pieces = sc_pieces_new();

    *escape = SC_ESCAPE_NONE;
    if (other && align(text, other, examples, pieces, escape))
        return pieces;

    *escape = SC_ESCAPE_NONE;
    g_array_set_size(pieces, 0);
    scan(text, other, examples, pieces, escape);
    return pieces;
}
