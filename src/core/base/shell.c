#include "base/shell.h"

#include <string.h>

char *sc_shell_word(const char *word)
{
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=.,:/@%";

    return *word && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}

void sc_shell_append(GString *command, const char *flag, const char *value)
{
    if (!value)
        return;

    g_autofree char *word = sc_shell_word(value);

    if (command->len)
        g_string_append_c(command, ' ');
    if (flag)
        g_string_append_printf(command, "%s ", flag);
    g_string_append(command, word);
}
