/* Cookies, kept and sent by the rules of RFC 6265. Times are Unix milliseconds. */
#pragma once

#include "base/url.h"
#include "traffic/message.h"
#include "json/json.h"

#define SC_COOKIE_SESSION ((gint64)-1)

typedef struct {
    char *name;
    char *value;
    char *domain; /* with a leading dot unless the cookie is host-only */
    char *path;
    gint64 expires; /* or SC_COOKIE_SESSION */
    bool secure;
    bool http_only;
    char *same_site; /* "Strict", "Lax", "None" or NULL */
    char *partition; /* the top-level site that it is kept for, as https://shop.test; or NULL */
} ScCookie;

/* Returns a session cookie for the path "/". */
ScCookie *sc_cookie_new(const char *name, const char *value, const char *domain);
ScCookie *sc_cookie_copy(const ScCookie *cookie);
void sc_cookie_free(ScCookie *cookie);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCookie, sc_cookie_free)

bool sc_cookie_is_live(const ScCookie *cookie, gint64 now);

/* Sets the path, unless it is NULL or does not start with a slash. */
void sc_cookie_set_path(ScCookie *cookie, const char *path);

/* Sets SameSite from any of its usual spellings. Anything else unsets it and returns false. */
bool sc_cookie_set_same_site(ScCookie *cookie, const char *spelling);

/* Returns {name, value, domain, path, expires, httpOnly, secure, sameSite, partitionKey}, as
 * DevTools writes a cookie. `expires` is in seconds, or -1 for a session cookie. */
ScJson *sc_cookie_to_json(const ScCookie *cookie);

/* A list of ScCookie, oldest first, with at most one of each name, domain and path. */
typedef GPtrArray ScJar;

ScJar *sc_jar_new(void);
ScJar *sc_jar_copy(const ScJar *jar);

/* Stores a copy, in place of any cookie with the same name, domain and path. An expired cookie
 * is stored too, though never sent, so that merging this jar into another deletes it there. */
void sc_jar_put(ScJar *jar, const ScCookie *cookie);

/* Stores a copy as a browser would: if the domain or the jar is then over its limit, one of its
 * expired cookies goes, or else its oldest. */
void sc_jar_put_evicting(ScJar *jar, const ScCookie *cookie, gint64 now);

/* Stores the cookies of an array that sc_cookie_to_json() or DevTools wrote. */
void sc_jar_put_json(ScJar *jar, const ScJson *cookies);

/* Whether the jar has a cookie with the same name and value, for any domain and path. */
bool sc_jar_holds(const ScJar *jar, const ScCookie *cookie);

/* Returns the cookie that has the same name, domain and path, or NULL. */
const ScCookie *sc_jar_find_same(const ScJar *jar, const ScCookie *cookie);

/* Returns the first cookie with that name in a jar or a selection from one, or NULL. */
const ScCookie *sc_cookies_find(const GPtrArray *cookies, const char *name);

/* Stores each Set-Cookie of the response, within a browser's limits on their size and number. */
void sc_jar_receive(ScJar *jar, const ScResponse *response, gint64 now);

/* Returns the cookies that go to `url`, in the order they are sent, borrowed from the jar. */
GPtrArray *sc_jar_select(const ScJar *jar, const ScUrl *url, gint64 now);

/* Returns the Cookie header for `url`, or NULL if no cookie goes there. */
char *sc_jar_header(const ScJar *jar, const ScUrl *url, gint64 now);

/* Returns the cookie that a `cookie:NAME` reference means for a request to `url`. That is the
 * one sent there or, failing that, one of the same registrable domain that a page's scripts can
 * read. Returns NULL if there is neither. */
const ScCookie *sc_jar_find(const ScJar *jar, const char *name, const ScUrl *url, gint64 now);

/* Returns the cookies of `after` that are new or changed since `before`, and an expired copy of
 * each one that has gone. */
ScJar *sc_jar_changes(const ScJar *before, const ScJar *after);
