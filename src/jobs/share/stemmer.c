#include "share/stemmer.h"

#include <sqlite3.h>
#include <string.h>

struct ScStemmer {
    sqlite3 *database;
    fts5_tokenizer methods;
    Fts5Tokenizer *tokenizer;
};

/* The one way to reach FTS5's interface: https://sqlite.org/fts5.html#extending_fts5 */
static fts5_api *find_fts5(sqlite3 *database)
{
    sqlite3_stmt *statement = NULL;
    fts5_api *fts5 = NULL;

    if (sqlite3_prepare_v2(database, "SELECT fts5(?)", -1, &statement, NULL) == SQLITE_OK) {
        sqlite3_bind_pointer(statement, 1, &fts5, "fts5_api_ptr", NULL);
        sqlite3_step(statement);
    }
    sqlite3_finalize(statement);
    return fts5;
}

ScStemmer *sc_stemmer_new(GError **error)
{
    g_autoptr(ScStemmer) stemmer = g_new0(ScStemmer, 1);
    fts5_api *fts5 = sqlite3_open(":memory:", &stemmer->database) == SQLITE_OK
                         ? find_fts5(stemmer->database)
                         : NULL;
    void *context = NULL;

    if (fts5 && fts5->xFindTokenizer(fts5, "porter", &context, &stemmer->methods) == SQLITE_OK &&
        stemmer->methods.xCreate(context, NULL, 0, &stemmer->tokenizer) == SQLITE_OK)
        return g_steal_pointer(&stemmer);
    sc_fail(error, SC_ERROR_FAILED, "this SQLite was built without FTS5, which searching needs");
    sc_advise(error, "install your system's own SQLite package");
    return NULL;
}

void sc_stemmer_free(ScStemmer *stemmer)
{
    if (!stemmer)
        return;
    if (stemmer->tokenizer)
        stemmer->methods.xDelete(stemmer->tokenizer);
    sqlite3_close(stemmer->database);
    g_free(stemmer);
}

typedef struct {
    const char *text;
    ScWordVisitor visit;
    void *user_data;
} Walk;

static int take_token(void *user_data, G_GNUC_UNUSED int flags, const char *token, int length,
                      int start, int end)
{
    const Walk *walk = user_data;
    g_autofree char *word = g_strndup(walk->text + start, (size_t)(end - start));
    g_autofree char *stem = g_strndup(token, (size_t)length);

    walk->visit(word, stem, walk->user_data);
    return SQLITE_OK;
}

void sc_stemmer_each(ScStemmer *stemmer, const char *text, ScWordVisitor visit, void *user_data)
{
    Walk walk = {text, visit, user_data};

    if (text)
        stemmer->methods.xTokenize(stemmer->tokenizer, &walk, FTS5_TOKENIZE_DOCUMENT, text,
                                   (int)strlen(text), take_token);
}
