/* What long and repeated jobs keep of a site's answers: sealed files in the home, which go when the
 * user logs out, when the operation is removed, or when nothing has used them for long. Whatever
 * holds rows has sc_session_account() in its name. */
#pragma once

#include "base/clock.h"
#include "store/store.h"
#include "json/json.h"

#define SC_KEPT_LIFETIME_MS (90 * SC_DAY_MS)
/* After this long without a new row, a run starts afresh, so that tonight's job does not pass off
 * last night's rows as its own. */
#define SC_JOURNAL_LIFETIME_MS (12 * SC_HOUR_MS)

/* Whose it is, and which. The name may be any text, and is stored only as a digest. */
typedef struct {
    const char *site;
    const char *operation;
    const char *name;
} ScKeptName;

/* Returns NULL for one that is absent or cannot be opened. */
GBytes *sc_kept_get(ScStore *store, const ScKeptName *name);
ScJson *sc_kept_get_json(ScStore *store, const ScKeptName *name);
bool sc_kept_put(ScStore *store, const ScKeptName *name, GBytes *bytes, GError **error);
bool sc_kept_put_json(ScStore *store, const ScKeptName *name, const ScJson *value, GError **error);
void sc_kept_remove(ScStore *store, const ScKeptName *name);

/* Deletes those of one operation or, for NULL, of the whole site. */
bool sc_kept_forget(ScStore *store, const char *site, const char *operation, GError **error);

/* Deletes the site's files that have outlived SC_KEPT_LIFETIME_MS. */
void sc_kept_prune(ScStore *store, const char *site);

/* The records of a run, one for each finished input. A record that a kill has cut is dropped. */
typedef struct ScJournal ScJournal;

/* Fails if another process has the journal open. */
ScJournal *sc_journal_open(ScStore *store, const ScKeptName *name, bool starts_afresh,
                           GError **error);
void sc_journal_close(ScJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScJournal, sc_journal_close)

/* Returns the next record of an earlier run. Once it has returned NULL, records may be added. */
ScJson *sc_journal_next(ScJournal *journal);
bool sc_journal_add(ScJournal *journal, const ScJson *record, GError **error);

/* Deletes the journal of a run that is over. */
void sc_journal_discard(ScJournal *journal);
