/* A site and its operations. docs/spec-format.md gives the JSON form and each key's meaning.
 *
 * Every struct owns its members. A pointer is NULL where its key is absent, except that lists
 * (GPtrArray) and the members marked "required" are never NULL. `unknown` holds the keys that this
 * version does not know, so that they survive a rewrite. */
#pragma once

#include "traffic/message.h"
#include "json/json.h"

#define SC_FORMAT_VERSION 2 /* the newest; a spec is written with the lowest that can hold it */
#define SC_MAX_TIER 3

typedef struct {
    char *name;
    ScJsonType type; /* never SC_JSON_NULL */
    bool is_file;    /* its type is `file`, which is otherwise treated as text */
    bool required;
    char *description;
    ScJson *example;
    ScJson *default_value;
    char *pattern;
    char *hint;
    char **allowed; /* `enum` */
    ScJson *minimum;
    ScJson *maximum;
    ScJson *sends; /* what a checkbox changes in the request; see template/boxes.h */
    ScJson *unknown;
} ScParam;

typedef enum {
    SC_SLOT_PARAM,
    SC_SLOT_COOKIE,    /* ref: "cookie:NAME" */
    SC_SLOT_SESSION,   /* ref: "session:NAME" */
    SC_SLOT_UUID,      /* gen: "uuid" */
    SC_SLOT_LOOKUP,    /* from */
    SC_SLOT_CLOCK,     /* clock */
    SC_SLOT_HANDSHAKE, /* handshake: the value comes in a header of a refusal */
} ScSlotSource;

typedef enum {
    SC_ESCAPE_NONE,
    SC_ESCAPE_URL,
    SC_ESCAPE_JSON,
} ScEscape;

typedef enum {
    SC_TRANSFORM_NONE,
    SC_TRANSFORM_STRIP_QUOTES,
    SC_TRANSFORM_URL_DECODE,
    /* These are for arguments. */
    SC_TRANSFORM_LOWER,
    SC_TRANSFORM_UPPER,
    SC_TRANSFORM_UNDERSCORES,
    SC_TRANSFORM_SLUG,
} ScTransform;

/* A request that is sent first, for a value in its answer. */
typedef struct {
    ScRequest *request; /* required */
    GPtrArray *slots;   /* a list of ScSlot, which may have lookups of their own */
    ScJson *unknown;
} ScLookup;

typedef enum {
    SC_READ_JSON,   /* `path`: a path into the JSON answer */
    SC_READ_CSS,    /* `css`: an HTML field spec, such as input[name=token]@value */
    SC_READ_REGEX,  /* `regex`: group 1, decoded as a JSON string when it is in quotes */
    SC_READ_HEADER, /* `header`: a response header */
    SC_READ_COOKIE, /* `cookie`: a cookie that the lookup leaves in the jar */
} ScReadKind;

/* Where a value stands in an answer. */
typedef struct {
    ScReadKind kind;
    char *expression;
    char *rows;   /* for JSON: the path of a list to search; or NULL */
    char *where;  /* field={param}: selects the one item at which `expression` starts */
    bool copies;  /* `copy`: a field that a write sends back as it is, even if it is empty */
    char *unless; /* selects form controls that the write does not know; or NULL */
    bool single;  /* all matches must give the same value, as they did in learning */
} ScRead;

typedef struct {
    char *format; /* "seconds", "milliseconds", "fractional-seconds", "http-date" or a pattern */
    gint64 offset_ms;
    gint64 step_ms; /* the time is rounded down to a multiple of this; 0 for none */
    bool local;     /* rounded and written in the user's time zone */
} ScClock;

/* A place in a request and where its value comes from. In the template of a lookup, clock or
 * handshake slot, {@} stands for the slot's own value. */
typedef struct {
    ScSlotSource source;
    char **at;        /* required: the steps to the place */
    char *name;       /* of the param, cookie or session value */
    ScLookup *lookup; /* for SC_SLOT_LOOKUP */
    ScRead read;      /* for SC_SLOT_LOOKUP and SC_SLOT_HANDSHAKE */
    ScClock clock;    /* for SC_SLOT_CLOCK */
    int status;       /* for SC_SLOT_HANDSHAKE: the status of the refusal */
    ScJson *form;     /* the lookup's page gives the rest of a form, by these rules; or NULL */
    bool merges;      /* `merge`: the lookup gives a record, into which the stored object is set */
    char *template;
    ScEscape escape;
    ScTransform transform;
    char *charset; /* a legacy encoding that the value is sent in */
    ScJson *unknown;
} ScSlot;

/* A rotating id, and a stable string near it in the site's scripts. */
typedef struct {
    char **at;
    char *charset;
    int length;
    char *anchor;
    ScJson *unknown;
} ScVolatile;

/* How an operation's request is recognised in traffic. A NULL member matches anything. */
typedef struct {
    char *method;
    char *host;
    char *path;
    char *operation_name;
    ScJson *unknown;
} ScMatch;

typedef enum {
    SC_STEP_CLICK,
    SC_STEP_FILL,
    SC_STEP_PRESS,
    SC_STEP_SELECT,
    SC_STEP_WAIT,
    SC_STEP_GOTO,
} ScStepAction;

typedef struct {
    ScStepAction action;
    char *selector;
    char *value;
    char *button;  /* of a click: "left" if absent, "right" or "middle" */
    gint64 ms;     /* of a wait; -1 if absent */
    bool opens;    /* it only opens a write's form, so the guard lets its GETs through */
    bool optional; /* it is skipped when its element is not showing */
    ScJson *unknown;
} ScStep;

/* A confirm() dialog that a write accepts, known by its step and a digest. */
typedef struct {
    int step;
    char *digest;
    ScJson *unknown;
} ScConfirm;

/* What makes the site's own page send the request. */
typedef struct {
    char *url; /* required */
    char *soft_from;
    GPtrArray *steps;      /* a list of ScStep */
    GPtrArray *confirms;   /* a list of ScConfirm */
    GPtrArray *companions; /* a list of ScMatch */
    ScJson *unknown;
} ScTrigger;

typedef enum {
    SC_FORMAT_JSON,
    SC_FORMAT_HTML,
    SC_FORMAT_EMBEDDED,
    SC_FORMAT_XML,
    SC_FORMAT_CSV,
    SC_FORMAT_FILE,
} ScFormat;

typedef struct {
    char *name;
    char *spec; /* see html/field.h */
} ScField;

typedef struct {
    char *items;       /* required */
    GPtrArray *fields; /* a list of ScField */
    char *empty;
    char *hidden; /* selects what the page does not show, which is left out before `items` */
    char *within; /* the path of the HTML inside an answer that is JSON */
    ScJson *unknown;
} ScHtmlRecipe;

/* Exactly one of the two is set. */
typedef struct {
    char *regex;
    char *source; /* the name of a format of embedded data, such as "json-ld" */
    ScJson *unknown;
} ScEmbeddedRecipe;

/* A spec's `response`: how an answer becomes rows. */
typedef struct {
    ScFormat format;
    char *content_type;
    char *xssi_prefix;
    char *charset;        /* the encoding of an answer that declares none */
    char *until;          /* a filter on the whole answer; a read is sent again until it passes */
    bool follows_refresh; /* an answer with no rows may lead to them by a refresh */
    char *extract;
    char **pick;
    ScHtmlRecipe *html;
    ScEmbeddedRecipe *embedded;
    char **where;       /* filters, see extract/where.h */
    char **required;    /* fields that every row had at learning */
    bool rendered;      /* the rows exist only in the page as a browser draws it */
    ScJson *no_results; /* how the site said "nothing found" at learning */
    ScJson *shape;
    char *key;
    ScJson *unknown;
} ScRecipe;

typedef enum {
    SC_PAGING_NUMBERED, /* no `next` */
    SC_PAGING_OFFSET,   /* `offset`: the param counts rows */
    SC_PAGING_PATH,     /* `next`: path[~regex] into the whole JSON answer */
    SC_PAGING_LINK,     /* `nextLink`: an HTML field spec for the next page's address */
    SC_PAGING_HEADER,   /* `nextHeader`: the Link header's rel="next" */
    SC_PAGING_TOKEN,    /* `nextInHeader`: the name of a header that holds the cursor */
    SC_PAGING_ROW,      /* `nextInRow`: a path into the last row, as the site sends it */
    /* These two number the pages, and reach each one from the page before. */
    SC_PAGING_CONTROL, /* `nextControl`: selects a link or a form's button; {page} is a hole */
    SC_PAGING_STEP,    /* `nextStep`: a step in the browser */
} ScPagingKind;

/* How the site answered for the page after the last. */
typedef enum {
    SC_END_UNKNOWN,
    SC_END_EMPTY,
    SC_END_REPEAT,
    SC_END_STATUS,
} ScListEnd;

typedef struct {
    ScPagingKind kind;
    char *param; /* required */
    char *next;
    ScStep *step;
    char **sets;   /* the form's fields that take the quoted values in a control's script */
    gint64 first;  /* the first page's number or offset; -1 for the param's default */
    gint64 stride; /* `by`: what a page adds to the number; 0 for 1 */
    gint64 size;   /* the rows of a full page; 0 if not known */
    char *total;   /* these two are places, see paging/envelope.h */
    char *more;
    ScListEnd end;
    int end_status;
    ScLookup *later; /* the request for each page but the first; or NULL */
    char *within;    /* the path of the HTML in a later page that is JSON */
    char *around;    /* the markup that the first page has before its rows, and a fragment lacks */
    ScJson *unknown;
} ScPaging;

/* A case for `verify`. */
typedef struct {
    ScJson *args;
    char *expect; /* "result", "empty" or "input" */
    char *purpose;
    int min_rows, max_rows; /* 0 for no limit */
    char **some, **every;   /* filters, see extract/where.h, that one row and that all rows pass */
    ScJson *unknown;
} ScCheck;

/* Says that the field `from` of a row is an argument of another operation. */
typedef struct {
    char *from;
    char *operation;
    char *argument;
    char *transform;
    ScJson *unknown;
} ScLink;

typedef struct ScOperation ScOperation;

/* The read that shows whether a write applied. */
typedef struct {
    char *operation;   /* the name of a read of the same site; NULL if `read` is set */
    ScOperation *read; /* a read that is written out here; NULL if `operation` is set */
    ScJson *args;
    char *find_field;
    char *find_equals;
    ScJson *unknown;
} ScReadback;

struct ScOperation {
    char *name; /* required */
    char *description;
    bool read_only;
    ScRequest *request;   /* required */
    GPtrArray *slots;     /* a list of ScSlot */
    GPtrArray *params;    /* a list of ScParam */
    GPtrArray *volatiles; /* a list of ScVolatile */
    ScTrigger *trigger;   /* required */
    ScMatch *match;       /* required */
    ScRecipe *recipe;     /* required */
    ScPaging *paging;
    int min_tier;
    bool learned_logged_in;
    char *learned_at;
    char *proof;      /* what its rows were compared with: "browser" or "markup" */
    ScJson *contract; /* what its answers were like then; see contract/contract.h */
    char **public_names;
    char **unproven_params;
    char *unproven_reason;
    GPtrArray *checks; /* a list of ScCheck */
    GPtrArray *links;  /* a list of ScLink */
    ScReadback *readback;
    char *success;     /* of a write: status=N, redirect~REGEX, json:PATH=VALUE or css:SELECTOR */
    ScJson *signed_in; /* how to tell that the login is still alive */
    ScJson *verification; /* the checks made when `save` stored it */
    ScJson *version;      /* of a pulled operation: {hash, status} */
    ScJson *shared;       /* see sc_operation_sharing() */
    bool obeys_robots;
    bool made_by_agent;
    bool public_only;
    ScJson *unknown;
};

typedef struct {
    char *name;     /* required */
    char *base_url; /* required */
    char *display_name;
    char *description;
    GPtrArray *operations; /* a list of ScOperation */
    char **login_cookies;
    char **aliases;
    char **base_paths;      /* of a spec for software: where else on a host it is often installed */
    gint64 min_interval_ms; /* `pace`; 0 if absent */
    gint64 per_hour;        /* `pace`; 0 if absent */
    ScJson *shared;
    ScJson *unknown;
} ScSite;

/* For each type below, with ScParam as the example:
 *
 *   sc_param_new()             the defaults. Lists are empty and free their items; an operation
 *                              has its trigger, match and recipe. Texts and requests marked
 *                              "required" are left for the caller to set.
 *   sc_param_copy(param)       a deep copy; NULL for NULL
 *   sc_param_free(param)       also through g_autoptr
 *   sc_param_from_json(json)   checks as it reads. A fault is SC_ERROR_INPUT and names its place,
 *                              as in `operations[2].slots[0].at: ...`
 *   sc_param_to_json(param)    the form in a spec file
 *
 * A step, a match or an HTML recipe that is read by itself was typed by a person, so there an
 * unknown key is a fault. */
#define SC_DECLARE_SPEC_TYPE(Type, prefix)                        \
    Type *prefix##_new(void);                                     \
    Type *prefix##_copy(const Type *value);                       \
    void prefix##_free(Type *value);                              \
    Type *prefix##_from_json(const ScJson *json, GError **error); \
    ScJson *prefix##_to_json(const Type *value);                  \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(Type, prefix##_free)

SC_DECLARE_SPEC_TYPE(ScParam, sc_param)
SC_DECLARE_SPEC_TYPE(ScLookup, sc_lookup)
SC_DECLARE_SPEC_TYPE(ScSlot, sc_slot)
SC_DECLARE_SPEC_TYPE(ScVolatile, sc_volatile)
SC_DECLARE_SPEC_TYPE(ScMatch, sc_match)
SC_DECLARE_SPEC_TYPE(ScStep, sc_step)
SC_DECLARE_SPEC_TYPE(ScConfirm, sc_confirm)
SC_DECLARE_SPEC_TYPE(ScTrigger, sc_trigger)
SC_DECLARE_SPEC_TYPE(ScHtmlRecipe, sc_html_recipe)
SC_DECLARE_SPEC_TYPE(ScEmbeddedRecipe, sc_embedded_recipe)
SC_DECLARE_SPEC_TYPE(ScRecipe, sc_recipe)
SC_DECLARE_SPEC_TYPE(ScPaging, sc_paging)
SC_DECLARE_SPEC_TYPE(ScCheck, sc_check)
SC_DECLARE_SPEC_TYPE(ScLink, sc_link)
SC_DECLARE_SPEC_TYPE(ScReadback, sc_readback)
SC_DECLARE_SPEC_TYPE(ScOperation, sc_operation)
SC_DECLARE_SPEC_TYPE(ScSite, sc_site)

/* Reads an array of steps, as --steps gives it, into a list of ScStep. NULL gives an empty list. */
GPtrArray *sc_steps_from_json(const ScJson *json, GError **error);
ScJson *sc_steps_to_json(const GPtrArray *steps);

/* Adds a field, or replaces the one of that name. */
void sc_html_recipe_set_field(ScHtmlRecipe *recipe, const char *name, const char *spec);

/* Each returns the word that a spec uses for the value. */
const char *sc_step_action_name(ScStepAction action);
const char *sc_format_name(ScFormat format);
