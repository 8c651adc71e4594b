/* libsitecall: call websites as typed operations.
 *
 * Values go in and come out as JSON text in UTF-8, in the shapes that the sitecall program prints.
 * A function that returns `char *` never returns NULL. Its text is one JSON object with `ok`; a
 * failure also has `class`, `reason` and `next`. Release the text with sitecall_free(). Parameters
 * that hold a JSON object may be NULL, which means {}.
 *
 * Wherever there are `options`, they may hold "maxTier" (1 never starts a browser) and "timeoutMs".
 *
 * Calls block. One handle serves one thread at a time; any number of handles and processes may
 * share a home. The library never prints, exits or installs a signal handler. */
#ifndef SITECALL_H
#define SITECALL_H

#ifdef __cplusplus
extern "C" {
#endif

#define SITECALL_API __attribute__((visibility("default")))

/* A handle holds a home folder, and the connections that stay open between calls. */
typedef struct sitecall sitecall;

/* Returns the version, such as "0.2.0". Do not free it. */
SITECALL_API const char *sitecall_version(void);

/* Opens a handle on the home folder `home` or, if that is NULL, on the one that the sitecall
 * program uses. Nothing is read yet, so this cannot fail. */
SITECALL_API sitecall *sitecall_open(const char *home);

/* These release a handle and a result. Both accept NULL. */
SITECALL_API void sitecall_close(sitecall *handle);
SITECALL_API void sitecall_free(char *result);

/* Makes the function that is running with this handle, if any, fail soon. It is the one function
 * that may be called from another thread or from a signal handler. */
SITECALL_API void sitecall_cancel(sitecall *handle);

/* Calls an operation. Options: "view": {"fields": [...], "maxChars": N}; "all", "maxPages" and
 * "limit" to follow pages; "allowWrites", "again" and "idempotencyKey" for a write; "dry" and
 * "force"; "follow", "typed", "type", "locale", "each", "out", "maxAgeMs", "changes",
 * "changesOnly" and "watch", as the program's flags. The data is whole unless the view cuts it. */
SITECALL_API char *sitecall_call(sitecall *handle, const char *site, const char *operation,
                                 const char *arguments, const char *options);

/* Keeps a table of the SQLite file `into` in step with a read, and returns its "changes". Options:
 * "key", "follow", "type", "locale", "maxPages" and "onChange". */
SITECALL_API char *sitecall_sync(sitecall *handle, const char *site, const char *operation,
                                 const char *arguments, const char *into, const char *options);

/* Saves the file at `url` as `out`, with the sign-in of its site. Option: "site". */
SITECALL_API char *sitecall_download(sitecall *handle, const char *url, const char *out,
                                     const char *options);

/* Receives one result of a batch; the text is valid until the callback returns. Return 0 to start
 * no more reads. The callback must not use the handle, except to cancel. */
typedef int (*sitecall_result_callback)(const char *result, void *user_data);

/* Calls up to 200 reads: `items` is an array of {"site", "op", "args", "id"}. The results, in the
 * items' order, go to `callback` or, if that is NULL, into "results". Options: "view", "maxItems",
 * and "concurrency" (1 to 4), for which the sitecall program installed with the library is run. */
SITECALL_API char *sitecall_call_reads(sitecall *handle, const char *items, const char *options,
                                       sitecall_result_callback callback, void *user_data);

/* Returns more of an answer that a view has cut, and sends nothing. Options: "offset", "fields",
 * "maxChars" and "format". To get the next part, pass the answer's "more" as the options. */
SITECALL_API char *sitecall_get_result(sitecall *handle, const char *result_id,
                                       const char *options);

/* These list the sites that can be called, and the operations of one site. */
SITECALL_API char *sitecall_list_sites(sitecall *handle);
SITECALL_API char *sitecall_list_operations(sitecall *handle, const char *site);

/* Returns an operation's arguments as JSON Schema, its output fields and its links. */
SITECALL_API char *sitecall_describe_operation(sitecall *handle, const char *site,
                                               const char *operation);

/* Returns {"site", "op", "args", "readOnly"}: the call that the operation's link number `link`
 * (from 0) leads to from `item`, one of its rows. `arguments` are further ones for that call.
 * Nothing is sent. */
SITECALL_API char *sitecall_prepare_link(sitecall *handle, const char *site, const char *operation,
                                         int link, const char *item, const char *arguments);

/* Finds installed, bundled and shared operations by words, a domain or a URL. Option: "limit". */
SITECALL_API char *sitecall_search(sitecall *handle, const char *query, const char *options);

/* Installs a bundled site, or one from the registry. Options: "base" and "as". */
SITECALL_API char *sitecall_pull(sitecall *handle, const char *site, const char *options);

#ifdef __cplusplus
}
#endif

#endif
