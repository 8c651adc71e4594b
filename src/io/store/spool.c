#include "store/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

#include "base/limits.h"

#define MAX_HELD_BYTES SC_MIB

struct ScSpool {
    GString *held; /* the lines, until there is a file */
    size_t offset;
    FILE *file;
    size_t count, read;
    bool is_damaged;
};

ScSpool *sc_spool_new(void)
{
    ScSpool *spool = g_new0(ScSpool, 1);

    spool->held = g_string_new(NULL);
    return spool;
}

void sc_spool_free(ScSpool *spool)
{
    if (!spool)
        return;
    if (spool->file)
        fclose(spool->file);
    g_string_free(spool->held, TRUE);
    g_free(spool);
}

static bool fail(const char *cause, GError **error)
{
    sc_fail(error, SC_ERROR_STORE, "cannot keep rows in %s: %s", g_get_tmp_dir(), cause);
    return sc_advise(error, "make room there, or name another folder in TMPDIR");
}

static bool write_out(ScSpool *spool, GError **error)
{
    if (!spool->file) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), "sitecall-XXXXXX", NULL);
        int descriptor = mkostemp(path, O_CLOEXEC);

        if (descriptor < 0)
            return fail(g_strerror(errno), error);
        g_unlink(path);
        spool->file = fdopen(descriptor, "w+");
    }

    bool written = fwrite(spool->held->str, 1, spool->held->len, spool->file) == spool->held->len;

    g_string_truncate(spool->held, 0);
    return written || fail(g_strerror(errno), error);
}

bool sc_spool_add(ScSpool *spool, const ScJson *value, GError **error)
{
    sc_json_write(spool->held, value);
    g_string_append_c(spool->held, '\n');
    spool->count++;
    return (!spool->file && spool->held->len < MAX_HELD_BYTES) || write_out(spool, error);
}

size_t sc_spool_count(const ScSpool *spool)
{
    return spool->count;
}

void sc_spool_rewind(ScSpool *spool)
{
    spool->read = spool->offset = 0;
}

ScJson *sc_spool_next(ScSpool *spool)
{
    if (spool->read == spool->count || spool->is_damaged)
        return NULL;

    g_autofree char *line = NULL;
    size_t room = 0;
    ScJson *value = NULL;

    if (!spool->file) {
        const char *start = spool->held->str + spool->offset;
        size_t length = strcspn(start, "\n");

        spool->offset += length + 1;
        value = sc_json_parse(start, (gssize)length, NULL);
    } else if ((spool->read > 0 || fseek(spool->file, 0, SEEK_SET) == 0) &&
               getline(&line, &room, spool->file) > 0) {
        value = sc_json_parse(line, -1, NULL);
    }
    spool->read++;
    spool->is_damaged = !value;
    return value;
}

bool sc_spool_check(const ScSpool *spool, GError **error)
{
    return !spool->is_damaged || fail("one could not be read back", error);
}

int sc_spool_descriptor(ScSpool *spool, GError **error)
{
    if (!write_out(spool, error))
        return -1;
    if (fflush(spool->file) == 0 && lseek(fileno(spool->file), 0, SEEK_SET) == 0)
        return fileno(spool->file);
    fail(g_strerror(errno), error);
    return -1;
}
