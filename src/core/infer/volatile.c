#include "infer/volatile.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "policy/tokens.h"
#include "template/rpc.h"

#define REACH 300 /* bytes from the anchor */
#define MIN_NAMED_ID_LENGTH 8
#define RELEASE_ID_NAME "(?i)hash|^(doc(ument)?|query|build)_?id$"
#define QUOTES "\"'`"
#define HEX G_CSET_DIGITS "abcdefABCDEF"
#define ALPHANUMERIC G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS

static const struct {
    const char *name;
    const char *characters;
} charsets[] = {
    {"digits", G_CSET_DIGITS},
    {"hex", HEX},
    {"base64url", ALPHANUMERIC "-_"},
    {"base64", ALPHANUMERIC "+/="},
};

/* How closely a token belongs to the anchor. Each tie outranks all the weaker ones together. */
enum {
    TIE_SAME_ENTRY = 1, /* no comma between them */
    TIE_SAME_GROUP = 2, /* no bracket closes or stays open between them */
    TIE_IN_CODE = 4,    /* the token is a string, or a segment of one, and no word of prose */
};

typedef struct {
    char *token;
    int ties;
    size_t distance;
    bool drawn; /* another token is as good */
    bool sole;  /* no other has the same ties */
} Best;

static void best_clear(Best *best)
{
    g_free(best->token);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Best, best_clear)

static bool is_one_of(char byte, const char *characters)
{
    return byte && strchr(characters, byte);
}

static int ties_between(const char *from, const char *to)
{
    int depth = 0, ties = TIE_SAME_ENTRY | TIE_SAME_GROUP;

    for (; from < to; from++) {
        depth += is_one_of(*from, "{[(") - is_one_of(*from, "}])");
        if (depth < 0)
            return 0;
        if (is_one_of(*from, ",;\n"))
            ties &= ~TIE_SAME_ENTRY;
    }
    /* `Name: {id: "..."}` opens a group that is the anchor's own. */
    return depth == 0 || ties & TIE_SAME_ENTRY ? ties : 0;
}

static void consider(Best *best, const char *token, int ties, size_t distance)
{
    bool same = sc_text_equal(token, best->token);

    if (best->token && ties < best->ties)
        return;
    best->sole = !best->token || ties > best->ties || (best->sole && same);
    if (best->token && ties == best->ties && distance >= best->distance) {
        best->drawn |= distance == best->distance && !same;
        return;
    }
    g_free(best->token);
    *best = (Best){g_strdup(token), ties, distance, false, best->sole};
}

static void search_around(const char *text, const char *end, const char *anchor,
                          const ScVolatile *wanted, const char *characters, Best *best)
{
    const char *after_anchor = anchor + strlen(wanted->anchor);
    const char *from = anchor - MIN(anchor - text, REACH + wanted->length);
    const char *to = after_anchor + MIN(end - after_anchor, REACH);

    for (const char *at = from, *stop; at < to; at = MAX(stop, at + 1)) {
        for (stop = at; stop < end && is_one_of(*stop, characters);)
            stop++;
        if (stop - at != wanted->length || at == text || stop == end || g_ascii_isalnum(at[-1]) ||
            is_one_of(at[-1], characters) || g_ascii_isalnum(*stop))
            continue;

        g_autofree char *token = g_strndup(at, (size_t)wanted->length);
        bool in_code = is_one_of(at[-1], QUOTES "/=:") && is_one_of(*stop, QUOTES "/&,;}\\");
        int ties = at < anchor ? ties_between(stop, anchor) : ties_between(after_anchor, at);

        if ((at >= anchor && at < after_anchor) ||
            (!strpbrk(token, G_CSET_DIGITS) && !sc_text_is_hash_like(token)))
            continue;
        consider(best, token, ties | (in_code ? TIE_IN_CODE : 0),
                 (size_t)(at < anchor ? anchor - stop : at - after_anchor));
    }
}

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$';
}

static void search_source(const ScResponse *source, const ScVolatile *wanted, Best *best)
{
    const char *characters = NULL;
    size_t length;
    const char *text = sc_bytes_data(source->body, &length), *end = text + length;

    for (size_t i = 0; i < G_N_ELEMENTS(charsets); i++) {
        if (sc_text_equal(charsets[i].name, wanted->charset))
            characters = charsets[i].characters;
    }
    for (const char *at = text;
         characters && *wanted->anchor && (at = sc_text_find(at, end - at, wanted->anchor)); at++) {
        const char *after = at + strlen(wanted->anchor);

        if ((at == text || !is_name_byte(at[-1])) && (after == end || !is_name_byte(*after)))
            search_around(text, end, at, wanted, characters, best);
    }
}

char *sc_volatile_find(const GPtrArray *sources, const ScVolatile *wanted, bool only_sole)
{
    g_auto(Best) best = {0};

    for (guint i = 0; i < sources->len; i++)
        search_source(sources->pdata[i], wanted, &best);
    return best.drawn || (only_sole && !best.sole) ? NULL : g_steal_pointer(&best.token);
}

static void add_anchor(GPtrArray *anchors, char *text)
{
    if (text && *text && !sc_text_is_hash_like(text))
        g_ptr_array_add(anchors, text);
    else
        g_free(text);
}

/* Returns the stable strings that a script is likely to keep beside the id, the likeliest first. */
static GPtrArray *anchors_for(const ScDraft *draft, const ScCell *cell)
{
    GPtrArray *anchors = g_ptr_array_new_with_free_func(g_free);
    const int neighbours[] = {1, -1};

    add_anchor(anchors, sc_request_operation_name(draft->requests[0]));
    for (size_t i = 0; sc_place_in_path(cell->at) && i < G_N_ELEMENTS(neighbours); i++) {
        guint index = cell->index + neighbours[i];
        const ScCell *other = index < draft->cells->len ? draft->cells->pdata[index] : NULL;

        if (other && sc_place_in_path(other->at) && !other->pieces->len)
            add_anchor(anchors, g_strdup(other->texts[0]));
    }
    add_anchor(anchors, g_strdup(cell->name));
    if (sc_place_in_path(cell->at))
        add_anchor(anchors, g_strdup("buildId"));
    return anchors;
}

static bool is_release_id(const ScCell *cell)
{
    const char *text = cell->texts[0];

    if (cell->inner_count || cell->echoes)
        return false;
    return sc_text_is_hash_like(text) ||
           (strlen(text) >= MIN_NAMED_ID_LENGTH && !text[strspn(text, HEX)] &&
            sc_regex_occurs(RELEASE_ID_NAME, cell->name, -1));
}

/* Chooses the first anchor that leads to the id in this run's own scripts, or else the
 * likeliest. */
static void choose_anchor(const ScStudy *study, const GPtrArray *anchors, const char *id,
                          ScVolatile *noted)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    const GPtrArray *exchanges = study->captures[0]->exchanges;

    for (guint i = 0; i < exchanges->len; i++) {
        const ScExchange *exchange = exchanges->pdata[i];

        if (exchange->response &&
            (exchange->kind == SC_RESOURCE_SCRIPT || exchange->kind == SC_RESOURCE_DOCUMENT))
            g_ptr_array_add(sources, exchange->response);
    }
    for (guint i = 0; i < anchors->len; i++) {
        ScVolatile trial = *noted;

        trial.anchor = anchors->pdata[i];

        g_autofree char *token = sc_volatile_find(sources, &trial, false);

        if (sc_text_equal(token, id)) {
            noted->anchor = g_strdup(trial.anchor);
            return;
        }
    }
    noted->anchor = g_strdup(anchors->pdata[0]);
}

void sc_note_volatile(const ScStudy *study, ScDraft *draft, const ScCell *cell)
{
    const char *id = cell->texts[0];

    if (draft->depth > 0 || !is_release_id(cell))
        return;

    g_autoptr(GPtrArray) anchors = anchors_for(draft, cell);

    for (size_t i = 0; anchors->len && i < G_N_ELEMENTS(charsets); i++) {
        if (id[strspn(id, charsets[i].characters)])
            continue;

        ScVolatile *noted = sc_volatile_new();

        noted->at = g_strdupv(cell->at);
        noted->charset = g_strdup(charsets[i].name);
        noted->length = (int)strlen(id);
        choose_anchor(study, anchors, id, noted);
        g_ptr_array_add(draft->volatiles, noted);
        return;
    }
}
