#include "cli/parse.h"

#include <string.h>

#include "action/arguments.h"
#include "base/bytes.h"
#include "base/charset.h"
#include "base/limits.h"
#include "base/shell.h"
#include "base/spelling.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/options.h"
#include "store/store.h"

typedef struct {
    ScInvocation *invocation;
    const char *const *next; /* the words not yet read */
    GPtrArray *declared;     /* the command's arguments, once it is named */
    GPtrArray *globals;
    bool named;       /* the word for the command has been read */
    bool flags_ended; /* by -- */
} Parser;

static bool looks_like_flag(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || g_ascii_isalpha(word[1]));
}

static const ScArgument *find_flag(const GPtrArray *declared, const char *flag)
{
    for (guint i = 0; i < declared->len; i++) {
        const ScArgument *argument = declared->pdata[i];
        g_autofree char *spelled = sc_argument_flag(argument);

        if (argument->positional && argument->type != SC_ARGUMENT_TEXT)
            continue;
        if (sc_text_equal(spelled, flag) || (argument->letter && argument->letter == flag[1]))
            return argument;
    }
    return NULL;
}

static void add_flag_names(GPtrArray *names, const GPtrArray *declared)
{
    for (guint i = 0; i < declared->len; i++) {
        const ScArgument *argument = declared->pdata[i];

        if (!argument->positional)
            g_ptr_array_add(names, sc_argument_spell(argument, SC_SPELL_AS_FLAG));
    }
}

static bool refuse_flag(const Parser *parser, const char *flag, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    add_flag_names(names, parser->declared);
    add_flag_names(names, parser->globals);
    g_ptr_array_add(names, NULL);

    g_autofree char *hint = sc_did_you_mean(flag, (const char *const *)names->pdata);
    const ScArgument *rest = sc_invocation_next_positional(parser->invocation);
    const char *name = flag + strspn(flag, "-");

    sc_fail(error, SC_ERROR_INPUT, "unknown flag %s%s%s", flag,
            parser->named ? "" : " before the command", hint);
    if (!*hint && rest && rest->names == SC_NAMES_PARAM && !sc_text_equal(name, rest->name))
        sc_advise(error, "if it is an argument of the operation, write %s=VALUE", name);
    return false;
}

static ScJson *parse_json(const ScArgument *argument, const char *text, GError **error)
{
    bool is_path = argument->names == SC_NAMES_FILE && !strchr("[{", text[strspn(text, " \t\r\n")]);
    g_autoptr(GBytes) bytes = is_path || sc_text_equal(text, "-")
                                  ? sc_file_read(text, SC_MAX_ARGUMENTS_BYTES, error)
                                  : sc_bytes_from_text(text);

    if (!bytes || !sc_charset_check(bytes, error))
        return NULL;

    g_autoptr(GBytes) decoded = sc_charset_decode(bytes, NULL);
    ScJson *value = sc_json_parse_bytes(decoded, error);

    if (!value)
        sc_advise(error, "write JSON, in single quotes for the shell, as in '{\"q\":\"lamp\"}'");
    return value;
}

static bool store_pair(ScJson *pairs, const char *word, GError **error)
{
    const char *equals = strchr(word, '=');

    if (!equals || equals == word)
        return sc_fail(error, SC_ERROR_INPUT,
                       "expected name=value, not \"%s\" (quote a value that has spaces)", word);

    g_autofree char *name = g_strndup(word, equals - word);

    if (sc_json_get(pairs, name))
        return sc_fail(error, SC_ERROR_INPUT, "\"%s\" is given twice", name);
    sc_json_set_string(pairs, name, equals + 1);
    return true;
}

static bool store_word(ScJson *values, const ScArgument *argument, const char *word, GError **error)
{
    ScJson *held = sc_json_get(values, argument->name);

    if (argument->names != SC_NAMES_FILE && !g_utf8_validate(word, -1, NULL))
        return sc_fail(error, SC_ERROR_INPUT, "the value is not UTF-8 text");
    if (argument->type == SC_ARGUMENT_PAIRS)
        return store_pair(held ? held : sc_json_set_object(values, argument->name), word, error);
    if (argument->type == SC_ARGUMENT_LIST) {
        sc_json_append_string(held ? held : sc_json_set_array(values, argument->name), word);
        return true;
    }
    if (held && argument->type != SC_ARGUMENT_FLAG)
        return sc_fail(error, SC_ERROR_INPUT, "it takes one value, and is given twice");

    g_autoptr(ScJson) value = argument->type == SC_ARGUMENT_JSON ? parse_json(argument, word, error)
                                                                 : sc_json_new_string(word);

    sc_json_set(values, argument->name, value);
    return value;
}

static bool store(ScJson *values, const ScArgument *argument, const char *word, GError **error)
{
    if (store_word(values, argument, word, error))
        return true;

    g_autofree char *name = sc_argument_spell(argument, SC_SPELL_AS_FLAG);

    if (!argument->positional || argument->type != SC_ARGUMENT_PAIRS)
        g_prefix_error(error, "%s: ", name);
    return false;
}

/* Whether the next word can be a flag's value. A value may start with dashes, but if it is one of
 * our flags then the value was forgotten. */
static bool has_value_next(const Parser *parser)
{
    const char *word = *parser->next;

    if (!word || !g_str_has_prefix(word, "--"))
        return word;

    g_autofree char *flag = g_strndup(word, strcspn(word, "="));

    return !find_flag(parser->declared, flag) && !find_flag(parser->globals, flag);
}

static bool store_further_pairs(Parser *parser, const ScArgument *argument, GError **error)
{
    while (*parser->next && !looks_like_flag(*parser->next) && strchr(*parser->next, '=')) {
        if (!store(parser->invocation->arguments, argument, *parser->next++, error))
            return false;
    }
    return true;
}

static bool read_flag(Parser *parser, const char *word, GError **error)
{
    size_t length = word[1] == '-' ? strcspn(word, "=") : strlen("-o");
    g_autofree char *flag = g_strndup(word, length);
    const char *value = word[length] ? word + length + (word[length] == '=') : NULL;
    const ScArgument *own = find_flag(parser->declared, flag);
    const ScArgument *argument = own ? own : find_flag(parser->globals, flag);
    ScJson *values = own ? parser->invocation->arguments : parser->invocation->options;

    if (!argument || (argument->type == SC_ARGUMENT_FLAG && value && word[1] != '-'))
        return refuse_flag(parser, word[1] == '-' ? flag : word, error);
    /* A bare flag is stored as a boolean at once, not converted by the later check, so that --json
     * works even when that check fails. */
    if (!value && argument->type == SC_ARGUMENT_FLAG) {
        sc_json_set_boolean(values, argument->name, true);
        return true;
    }
    if (!value && !has_value_next(parser)) {
        parser->invocation->awaited = *parser->next ? NULL : argument;
        return sc_fail(error, SC_ERROR_INPUT, "%s needs a value: %s", flag, argument->help);
    }

    /* For a global option the last one wins, so that a command can override a shell alias. */
    if (!own)
        sc_json_remove(values, argument->name);
    return store(values, argument, value ? value : *parser->next++, error) &&
           (!argument->greedy || store_further_pairs(parser, argument, error));
}

/* Whether the word has a scheme or a query, and so is neither a name nor NAME=VALUE. */
static bool is_address(const char *word)
{
    size_t head = strcspn(word, "=");

    return g_strstr_len(word, (gssize)head, "://") || memchr(word, '?', head);
}

static bool is_name(const ScArgument *argument)
{
    return argument->names == SC_NAMES_SITE || argument->names == SC_NAMES_OPERATION ||
           argument->names == SC_NAMES_TASK;
}

/* An optional page or name is passed over by a word of another shape, so that `learn` takes its
 * address, its names and its examples in any order. A NULL word fits anything. */
static bool fits(const ScArgument *argument, const char *word)
{
    if (!word || argument->required)
        return true;
    if (argument->names == SC_NAMES_PAGE)
        return is_address(word);
    return !is_name(argument) || is_address(word) || !strchr(word, '=');
}

static const ScArgument *positional_for(const ScInvocation *invocation, const char *word)
{
    g_autoptr(GPtrArray) declared =
        sc_arguments_flatten(invocation->action ? invocation->action->arguments : NULL);

    for (guint i = 0; i < declared->len; i++) {
        const ScArgument *argument = declared->pdata[i];

        if (argument->positional && fits(argument, word) &&
            (sc_argument_repeats(argument) || !sc_json_get(invocation->arguments, argument->name)))
            return argument;
    }
    return NULL;
}

const ScArgument *sc_invocation_next_positional(const ScInvocation *invocation)
{
    return positional_for(invocation, NULL);
}

static bool refuse_address(const Parser *parser, const char *word, GError **error)
{
    const ScAction *action = parser->invocation->action;
    const char *meant = sc_command_meant_for_address(action);
    g_autofree char *quoted = sc_shell_word(word);

    if (action && sc_text_equal(action->name, meant))
        return sc_fail(error, SC_ERROR_INPUT, "`%s` takes one address, and was given two", meant);
    if (action)
        sc_fail(error, SC_ERROR_INPUT, "`%s` takes no address there", action->name);
    else
        sc_fail(error, SC_ERROR_INPUT, "an address needs a command before it");
    return sc_advise(error, "run `sitecall %s %s`", meant, quoted);
}

/* Stores SITE/OP for a command that declares them apart. */
static bool store_site_and_operation(Parser *parser, const ScArgument *site,
                                     const ScArgument *operation, const char *word, GError **error)
{
    g_auto(GStrv) names = g_strsplit(word, "/", 2);

    return store(parser->invocation->arguments, site, names[0], error) &&
           store(parser->invocation->arguments, operation, names[1], error);
}

/* Stores SITE OP for a command that declares them as one. */
static bool store_task(Parser *parser, const ScArgument *task, const char *word, GError **error)
{
    const char *next = *parser->next;
    bool is_half = !strchr(word, '/') && next && !looks_like_flag(next) && !strpbrk(next, "=/");
    g_autofree char *whole =
        is_half ? g_strconcat(word, "/", *parser->next++, NULL) : g_strdup(word);

    return store(parser->invocation->arguments, task, whole, error);
}

static bool read_positional(Parser *parser, const char *word, GError **error)
{
    const ScArgument *argument = positional_for(parser->invocation, word);
    const ScArgument *operation = find_flag(parser->declared, "--op");

    if (is_address(word) && (!argument || (is_name(argument) && !argument->or_address)))
        return refuse_address(parser, word, error);
    if (!argument)
        return sc_fail(error, SC_ERROR_INPUT, "unexpected \"%s\" (%s)", word,
                       strchr(word, '=') ? "name=value goes after a flag here"
                                         : "quote a value that has spaces");
    if (argument->names == SC_NAMES_OPERATION && strchr(word, '='))
        return sc_fail(error, SC_ERROR_INPUT, "%s is missing before \"%.*s=...\": %s",
                       argument->placeholder, (int)strcspn(word, "="), word, argument->help);
    if (argument->names == SC_NAMES_SITE && operation && strchr(word, '/'))
        return store_site_and_operation(parser, argument, operation, word, error);
    if (argument->names == SC_NAMES_TASK)
        return store_task(parser, argument, word, error);
    return store(parser->invocation->arguments, argument, word, error);
}

static bool read_command(Parser *parser, const char *word, GError **error)
{
    parser->named = true;
    if (is_address(word))
        return refuse_address(parser, word, error);

    const ScAction *action = sc_command_find(word, error);

    if (!action)
        return false;
    parser->invocation->action = action;
    g_ptr_array_extend_and_steal(parser->declared, sc_arguments_flatten(action->arguments));
    return true;
}

static bool read_word(Parser *parser, GError **error)
{
    const char *word = *parser->next++;

    if (!parser->flags_ended && sc_text_equal(word, "--")) {
        parser->flags_ended = true;
        return true;
    }
    if (!parser->flags_ended && looks_like_flag(word))
        return read_flag(parser, word, error);
    return parser->named ? read_positional(parser, word, error) : read_command(parser, word, error);
}

/* Replaces *values by their checked form. They are checked after an earlier mistake too, so that
 * -o is understood when that mistake is reported. */
static void check(const ScArgument *list, ScJson **values, GError **first_error)
{
    ScJson *checked =
        sc_arguments_check(list, *values, SC_SPELL_AS_FLAG, *first_error ? NULL : first_error);

    if (checked) {
        sc_json_unref(*values);
        *values = checked;
    }
}

static void advise_usage(const ScAction *action, GError **error)
{
    g_autofree char *synopsis = action ? sc_help_synopsis(action) : NULL;

    if (synopsis)
        sc_advise(error, "write it as %s; `sitecall %s --help` has the options and examples",
                  synopsis, action->name);
    else
        sc_advise(error, "run `sitecall help --all` to list the commands and options");
}

bool sc_invocation_parse(ScInvocation *invocation, const char *const *words, GError **error)
{
    g_autoptr(GPtrArray) declared = g_ptr_array_new();
    g_autoptr(GPtrArray) globals = sc_arguments_flatten(sc_global_options);
    Parser parser = {invocation, words, declared, globals};
    GError *first = NULL;

    *invocation = (ScInvocation){NULL, sc_json_new_object(), sc_json_new_object()};
    while (*parser.next)
        read_word(&parser, first ? NULL : &first);
    if (sc_json_get_boolean(invocation->options, "json") &&
        !sc_json_get(invocation->options, "output"))
        sc_json_set_string(invocation->options, "output", "json");
    check(sc_global_options, &invocation->options, &first);
    if (invocation->action)
        check(invocation->action->arguments, &invocation->arguments, &first);
    if (!first)
        return true;

    if (!sc_error_advice(first))
        advise_usage(invocation->action, &first);
    g_propagate_error(error, first);
    return false;
}

void sc_invocation_clear(ScInvocation *invocation)
{
    g_clear_pointer(&invocation->arguments, sc_json_unref);
    g_clear_pointer(&invocation->options, sc_json_unref);
}
