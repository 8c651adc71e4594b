#include "table/data_keys.h"

#include <string.h>

#include "base/regex.h"
#include "base/text.h"

/* Words that sites use for the same thing. */
static const char *const synonyms[] = {
    "^(title|name|headline|heading|subject|label|caption)$",
    "^(url|link|href|permalink|uri)$",
    "^(description|summary|snippet|excerpt|abstract)$",
    "^(text|body|content|message)$",
    "^(author|by|creator|writer)$",
    "^(price|cost)$",
    "^(score|points|votes)$",
    "^(id|identifier)$",
    "^(image|img|photo|picture|thumbnail)$",
};

/* Returns the words of a path's last key: "fullName" and "owner.full_name" both give full, name. */
static char **key_words(const char *path)
{
    const char *dot = strrchr(path, '.');
    g_autoptr(GString) words = g_string_new(NULL);

    for (const char *at = dot ? dot + 1 : path; *at; at++) {
        if (g_ascii_isupper(*at) && words->len && g_ascii_islower(at[-1]))
            g_string_append_c(words, ' ');
        if (g_ascii_isalnum(*at) || (words->len && words->str[words->len - 1] != ' '))
            g_string_append_c(words, g_ascii_isalnum(*at) ? g_ascii_tolower(*at) : ' ');
    }
    return g_strsplit(g_strstrip(words->str), " ", -1);
}

static bool words_agree(const char *one, const char *other)
{
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++) {
        if (sc_regex_occurs(synonyms[i], one, -1))
            return sc_regex_occurs(synonyms[i], other, -1);
    }
    return sc_text_equal(one, other);
}

bool sc_keys_agree(const char *old_path, const char *new_path, bool loosely)
{
    g_auto(GStrv) old_words = key_words(old_path);
    g_auto(GStrv) new_words = key_words(new_path);
    guint old_count = g_strv_length(old_words), new_count = g_strv_length(new_words);

    if (MIN(old_count, new_count) == 0 || (old_count != new_count && !loosely))
        return false;
    for (guint i = 1; i <= MIN(old_count, new_count); i++) {
        if (!words_agree(old_words[old_count - i], new_words[new_count - i]))
            return false;
    }
    return true;
}
