#include "html/characters.h"

#include <string.h>

#include "html/gumbo_run.h"

/* A question costs as much as some hundred bytes of a page that gumbo reads whole. */
#define BASE_QUESTIONS 256
#define BYTES_PER_QUESTION 256

#define DELETE 0x7f
#define NO_BREAK_SPACE 0xa0 /* the first character after the control characters */
#define FIRST_NONCHARACTER 0xfdd0
#define LAST_NONCHARACTER 0xfdef
#define PLANE_END 0xfffe /* the last two characters of each plane are noncharacters too */
/* The first bytes, in UTF-8, of the upper control characters and of the lowest noncharacter. */
#define CONTROL_LEAD 0xc2
#define NONCHARACTER_LEAD 0xef

typedef guint8 Block __attribute__((vector_size(16)));

struct ScDecoder {
    const char *page_end;
    const char *unusual; /* the first unusual character from the start of the last stretch on */
    GString *decoded, *question;
    GHashTable *answers[SC_IN_RAW_TEXT]; /* in text and in values, by what was written */
    size_t questions_left;
    bool has_failed;
};

/* Whether gumbo may read the character as another (HTML, 13.2.3.5), or it may start a reference. */
static bool is_unusual(const char *at)
{
    if ((guchar)*at < CONTROL_LEAD)
        return *at == '&' || *at == DELETE || ((guchar)*at < ' ' && *at != '\n' && *at != '\t');

    gunichar character = g_utf8_get_char(at);

    return character < NO_BREAK_SPACE || (character & PLANE_END) == PLANE_END ||
           (character >= FIRST_NONCHARACTER && character <= LAST_NONCHARACTER);
}

static bool may_hold_unusual(const char *at)
{
    Block bytes;
    guint64 halves[2];

    memcpy(&bytes, at, sizeof bytes);
    bytes = (Block)(((bytes < ' ') & (bytes != '\n') & (bytes != '\t')) | (bytes == '&') |
                    (bytes == DELETE) | (bytes == CONTROL_LEAD) | (bytes >= NONCHARACTER_LEAD));
    memcpy(halves, &bytes, sizeof halves);
    return halves[0] | halves[1];
}

/* Returns `end` if there is none. */
static const char *find_unusual(const char *at, const char *end)
{
    while (at < end) {
        while (end - at > (gssize)sizeof(Block) && !may_hold_unusual(at))
            at += sizeof(Block);
        for (const char *stop = at + MIN(end - at, (gssize)sizeof(Block)); at < stop; at++) {
            if (is_unusual(at))
                return at;
        }
    }
    return end;
}

ScDecoder *sc_decoder_new(const GString *page)
{
    ScDecoder *decoder = g_new0(ScDecoder, 1);

    decoder->page_end = page->str + page->len;
    decoder->unusual = find_unusual(page->str, decoder->page_end);
    decoder->decoded = g_string_new(NULL);
    decoder->question = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(decoder->answers); i++)
        decoder->answers[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    decoder->questions_left = BASE_QUESTIONS + page->len / BYTES_PER_QUESTION;
    return decoder;
}

void sc_decoder_free(ScDecoder *decoder)
{
    g_string_free(decoder->decoded, TRUE);
    g_string_free(decoder->question, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(decoder->answers); i++)
        g_hash_table_unref(decoder->answers[i]);
    g_free(decoder);
}

static const GumboNode *last_child(const GumboNode *element)
{
    const GumboVector *children = &element->v.element.children;

    return children->data[children->length - 1];
}

/* The full stop makes sure that there is a text. */
static char *ask_gumbo(const char *written, bool is_in_value)
{
    g_autofree char *page =
        g_strconcat(is_in_value ? "<p a='." : "<p>.", written, is_in_value ? "'>" : "</p>", NULL);
    g_autoptr(ScGumboRun) run = sc_gumbo_run(page, strlen(page), strlen(page), NULL);

    if (!run)
        return NULL;

    const GumboNode *paragraph = last_child(last_child(sc_gumbo_run_root(run)));
    const char *read = is_in_value
                           ? gumbo_get_attribute(&paragraph->v.element.attributes, "a")->value
                           : last_child(paragraph)->v.text.text;

    return g_strdup(read + strlen("."));
}

static void append_answer(ScDecoder *decoder, const char *start, const char *end, bool is_in_value)
{
    GHashTable *answers = decoder->answers[is_in_value ? SC_IN_VALUE : SC_IN_TEXT];
    const char *written =
        g_string_append_len(g_string_truncate(decoder->question, 0), start, end - start)->str;
    char *answer = g_hash_table_lookup(answers, written);

    if (!answer && decoder->questions_left) {
        decoder->questions_left--;
        answer = ask_gumbo(written, is_in_value);
        g_hash_table_insert(answers, g_strdup(written), answer);
    }
    if (answer)
        g_string_append(decoder->decoded, answer);
    else
        decoder->has_failed = true;
}

/* Decodes what starts at an "&", and returns where that ends (HTML, 13.2.5.72). */
static const char *append_reference(ScDecoder *decoder, const char *start, bool is_in_value)
{
    bool is_number = start[1] == '#';
    const char *name = start + 1 + is_number, *end = name;

    while (is_number ? g_ascii_isxdigit(*end) || (end == name && g_ascii_tolower(*end) == 'x')
                     : g_ascii_isalnum(*end))
        end++;
    /* Gumbo's number would overflow, and then it need not give a character at all. */
    if (is_number && end - name > (gssize)strlen("x1234567")) {
        decoder->has_failed = true;
        return end;
    }
    if (end == name || (is_in_value && !is_number && *end == '=')) {
        g_string_append_len(decoder->decoded, start, end - start);
        return end;
    }
    end += *end == ';';
    append_answer(decoder, start, end, is_in_value);
    return end;
}

/* Returns where the character, or the reference that it starts, ends. */
static const char *append_unusual(ScDecoder *decoder, const char *at, ScTextPlace place)
{
    if (*at == '&' && place != SC_IN_RAW_TEXT)
        return append_reference(decoder, at, place == SC_IN_VALUE);
    if (*at == '&')
        g_string_append_c(decoder->decoded, '&');
    else if (*at != '\r')
        append_answer(decoder, at, g_utf8_next_char(at), false);
    else if (at[1] != '\n')
        g_string_append_c(decoder->decoded, '\n');
    return g_utf8_next_char(at);
}

const GString *sc_decoder_read(ScDecoder *decoder, const char *start, const char *end,
                               ScTextPlace place)
{
    if (decoder->unusual < start)
        decoder->unusual = find_unusual(start, decoder->page_end);
    while (place == SC_IN_RAW_TEXT && decoder->unusual < end && *decoder->unusual == '&')
        decoder->unusual = find_unusual(decoder->unusual + 1, decoder->page_end);
    if (decoder->unusual >= end)
        return NULL;

    g_string_truncate(decoder->decoded, 0);
    while (decoder->unusual < end) {
        g_string_append_len(decoder->decoded, start, decoder->unusual - start);
        start = append_unusual(decoder, decoder->unusual, place);
        decoder->unusual = find_unusual(start, decoder->page_end);
    }
    return g_string_append_len(decoder->decoded, start, end - start);
}

bool sc_decoder_has_failed(const ScDecoder *decoder)
{
    return decoder->has_failed;
}
