#include "session/keyring.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/deadline.h"
#include "base/limits.h"
#include "base/platform.h"
#include "base/regex.h"
#include "base/text.h"

/* Chromium's os_crypt: AES-128-CBC under PBKDF2-SHA-1, after a prefix such as "v11". */
#define PREFIX_BYTES 3
#define BLOCK_BYTES 16
#define SALT "saltysalt"
#define LINUX_ITERATIONS 1
#define MACOS_ITERATIONS 1003
#define PASSWORD_WITHOUT_KEYRING "peanuts"

/* In a Flatpak: AES-256-GCM under HKDF-SHA-256 of a secret from the desktop's portal. */
#define PORTAL_PREFIX "v12"
#define PORTAL_SALT "fdo_portal_secret_salt"
#define PORTAL_FIRST_BLOCK "HKDF-SHA-256 AES-256-GCM\x01"
#define PORTAL_SECRET_BYTES 64
#define NONCE_BYTES 12
#define TAG_BYTES 16
#define FLATPAK_FOLDER "/.var/app/"

#define PROMPT_MS 120000 /* the user may have to type a password */
#define POLL_MS 100
#define SECRET_LINE "secret = "

struct ScKeyring {
    const ScContext *context;
    GHashTable *passwords;      /* keyring name -> GPtrArray of char * */
    GHashTable *portal_secrets; /* Flatpak id -> GBytes, empty if there is none */
    bool has_tool;
    bool is_locked;
};

ScKeyring *sc_keyring_new(const ScContext *context)
{
    ScKeyring *keyring = g_new0(ScKeyring, 1);

    keyring->context = context;
    keyring->passwords =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    keyring->portal_secrets =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    return keyring;
}

void sc_keyring_free(ScKeyring *keyring)
{
    if (!keyring)
        return;
    g_hash_table_unref(keyring->passwords);
    g_hash_table_unref(keyring->portal_secrets);
    g_free(keyring);
}

/* Runs a program and returns what it printed, or NULL if it is not installed. */
static GString *run_tool(ScKeyring *keyring, const char *const *words)
{
    ScDeadline deadline = sc_deadline_after(PROMPT_MS);
    struct pollfd output = {.events = POLLIN};
    GPid child;

    if (!g_spawn_async_with_pipes(NULL, (char **)words, NULL,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                      G_SPAWN_STDERR_TO_DEV_NULL,
                                  NULL, NULL, &child, NULL, &output.fd, NULL, NULL))
        return NULL;

    GString *text = g_string_new(NULL);

    keyring->has_tool = true;
    while (!sc_deadline_passed(deadline) && !sc_context_cancelled(keyring->context)) {
        char chunk[SC_KIB];

        if (poll(&output, 1, POLL_MS) <= 0)
            continue;

        ssize_t length = read(output.fd, chunk, sizeof chunk);

        if (length <= 0)
            break;
        g_string_append_len(text, chunk, length);
    }
    close(output.fd);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    return text;
}

/* Browsers file their keys under varying names, so every key of this kind is tried. */
static void ask_secret_service(ScKeyring *keyring, GPtrArray *passwords)
{
    g_autoptr(GString) items = run_tool(
        keyring, (const char *const[]){"secret-tool", "search", "--all", "--unlock", "xdg:schema",
                                       "chrome_libsecret_os_crypt_password_v2", NULL});
    g_auto(GStrv) lines = g_strsplit(items ? items->str : "", "\n", -1);

    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, SECRET_LINE) && (*line)[strlen(SECRET_LINE)])
            g_ptr_array_add(passwords, g_strdup(*line + strlen(SECRET_LINE)));
    }
    /* A locked keyring lists its items without their secrets. */
    keyring->is_locked = items && items->len > 0 && passwords->len == 0;
}

static void ask_for_one(ScKeyring *keyring, const char *const *words, GPtrArray *passwords)
{
    g_autoptr(GString) password = run_tool(keyring, words);

    if (password && *g_strchomp(password->str))
        g_ptr_array_add(passwords, g_strdup(password->str));
}

/* Browsers use the wallet that KDE names for network passwords. */
static char *wallet_name(ScKeyring *keyring)
{
    static const char *const daemons[][2] = {{"--dest=org.kde.kwalletd6", "/modules/kwalletd6"},
                                             {"--dest=org.kde.kwalletd5", "/modules/kwalletd5"}};

    for (size_t i = 0; i < G_N_ELEMENTS(daemons); i++) {
        g_autoptr(GString) name = run_tool(
            keyring,
            (const char *const[]){"dbus-send", "--session", "--print-reply=literal", daemons[i][0],
                                  daemons[i][1], "org.kde.KWallet.networkWallet", NULL});

        if (name && *g_strstrip(name->str))
            return g_strdup(name->str);
    }
    return g_strdup("kdewallet");
}

static void ask_kwallet(ScKeyring *keyring, const char *name, GPtrArray *passwords)
{
    g_autofree char *tool = g_find_program_in_path("kwallet-query");

    if (!tool)
        return;

    /* On Linux, Edge files its key under Chromium's name. */
    const char *owner = sc_text_equal(name, "Microsoft Edge") ? "Chromium" : name;
    g_autofree char *item = g_strconcat(owner, " Safe Storage", NULL);
    g_autofree char *folder = g_strconcat(owner, " Keys", NULL);
    g_autofree char *wallet = wallet_name(keyring);

    ask_for_one(
        keyring,
        (const char *const[]){tool, "--read-password", item, "--folder", folder, wallet, NULL},
        passwords);
}

/* Returns, borrowed, the secret that the portal keeps in the keyring for the profile's Flatpak. */
static GBytes *portal_secret_for(ScKeyring *keyring, const ScBrowserProfile *profile)
{
    const char *folder = strstr(profile->folder, FLATPAK_FOLDER);
    const char *start = folder ? folder + strlen(FLATPAK_FOLDER) : "";
    g_autofree char *id = g_strndup(start, strcspn(start, "/"));
    GBytes *secret = g_hash_table_lookup(keyring->portal_secrets, id);

    if (secret)
        return secret;

    g_autoptr(GString) item = run_tool(
        keyring, (const char *const[]){"secret-tool", "search", "--unlock", "app_id", id, NULL});
    const char *line = item ? strstr(item->str, "\n" SECRET_LINE) : NULL;
    const char *bytes = line ? line + strlen("\n" SECRET_LINE) : NULL;
    bool is_whole = bytes && item->str + item->len - bytes >= PORTAL_SECRET_BYTES;

    secret = g_bytes_new(bytes, is_whole ? PORTAL_SECRET_BYTES : 0);
    g_hash_table_insert(keyring->portal_secrets, g_steal_pointer(&id), secret);
    return secret;
}

static const GPtrArray *passwords_for(ScKeyring *keyring, const char *name)
{
    GPtrArray *passwords = g_hash_table_lookup(keyring->passwords, name);

    if (passwords)
        return passwords;

    g_autofree char *item = g_strconcat(name, " Safe Storage", NULL);

    sc_context_progress(keyring->context, "asking the keyring for \"%s\"", item);
    passwords = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(keyring->passwords, g_strdup(name), passwords);
    if (sc_platform_is_macos()) {
        ask_for_one(
            keyring,
            (const char *const[]){"security", "find-generic-password", "-w", "-s", item, NULL},
            passwords);
        keyring->is_locked = passwords->len == 0;
        return passwords;
    }
    ask_secret_service(keyring, passwords);
    ask_kwallet(keyring, name, passwords);
    return passwords;
}

static guchar *decrypt_blocks(const guchar *blocks, int length, const char *password,
                              int iterations, int *plain_length)
{
    guchar key[BLOCK_BYTES], vector[BLOCK_BYTES];
    g_autofree guchar *plain = g_malloc0((size_t)length + BLOCK_BYTES + 1);
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    int last_length = 0;

    memset(vector, ' ', sizeof vector);

    bool opened = PKCS5_PBKDF2_HMAC_SHA1(password, -1, (const guchar *)SALT, strlen(SALT),
                                         iterations, sizeof key, key) &&
                  EVP_DecryptInit_ex(cipher, EVP_aes_128_cbc(), NULL, key, vector) &&
                  EVP_DecryptUpdate(cipher, plain, plain_length, blocks, length) &&
                  EVP_DecryptFinal_ex(cipher, plain + *plain_length, &last_length);

    EVP_CIPHER_CTX_free(cipher);
    *plain_length += last_length;
    return opened ? g_steal_pointer(&plain) : NULL;
}

static char *value_in(const guchar *plain, int length, const char *host)
{
    guchar digest[SHA256_DIGEST_LENGTH];
    int start = host ? SHA256_DIGEST_LENGTH : 0;

    if (!plain || length < start)
        return NULL;
    if (host &&
        memcmp(plain, SHA256((const guchar *)host, strlen(host), digest), sizeof digest) != 0)
        return NULL;

    /* One wrong key in 256 leaves good padding, but it does not leave text. */
    const char *value = (const char *)plain + start;

    if (!g_utf8_validate(value, length - start, NULL) ||
        sc_regex_occurs("[\\x00-\\x1f\\x7f]", value, length - start))
        return NULL;
    return g_strndup(value, (size_t)(length - start));
}

char *sc_cookie_decrypt(GBytes *encrypted, const char *password, int iterations, const char *host)
{
    size_t size;
    const guchar *data = (const guchar *)sc_bytes_data(encrypted, &size);
    int length = 0;
    g_autofree guchar *plain = size > PREFIX_BYTES
                                   ? decrypt_blocks(data + PREFIX_BYTES, (int)(size - PREFIX_BYTES),
                                                    password, iterations, &length)
                                   : NULL;

    return value_in(plain, length, host);
}

/* RFC 5869, for a key of one block. */
static void derive_portal_key(GBytes *secret, guchar key[SHA256_DIGEST_LENGTH])
{
    size_t length;
    const char *data = sc_bytes_data(secret, &length);
    guchar extracted[SHA256_DIGEST_LENGTH];

    HMAC(EVP_sha256(), PORTAL_SALT, strlen(PORTAL_SALT), (const guchar *)data, length, extracted,
         NULL);
    HMAC(EVP_sha256(), extracted, sizeof extracted, (const guchar *)PORTAL_FIRST_BLOCK,
         strlen(PORTAL_FIRST_BLOCK), key, NULL);
}

/* Decrypts a "v12" value, with the secret that the desktop's portal gave the browser. */
static char *decrypt_with_portal_secret(GBytes *encrypted, GBytes *secret, const char *host)
{
    size_t size;
    const guchar *data = (const guchar *)sc_bytes_data(encrypted, &size);

    if (size < PREFIX_BYTES + NONCE_BYTES + TAG_BYTES)
        return NULL;

    const guchar *nonce = data + PREFIX_BYTES;
    int length = (int)(size - PREFIX_BYTES - NONCE_BYTES - TAG_BYTES), written;
    g_autofree guchar *plain = g_malloc0(size);
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    guchar key[SHA256_DIGEST_LENGTH];

    derive_portal_key(secret, key);

    bool opened = EVP_DecryptInit_ex(cipher, EVP_aes_256_gcm(), NULL, key, nonce) &&
                  EVP_DecryptUpdate(cipher, plain, &written, nonce + NONCE_BYTES, length) &&
                  EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, TAG_BYTES,
                                      (void *)(data + size - TAG_BYTES)) &&
                  EVP_DecryptFinal_ex(cipher, plain + written, &written);

    EVP_CIPHER_CTX_free(cipher);
    return opened ? value_in(plain, length, host) : NULL;
}

char *sc_keyring_decrypt(ScKeyring *keyring, const ScBrowserProfile *profile, GBytes *encrypted,
                         const char *host)
{
    size_t size;
    const char *data = sc_bytes_data(encrypted, &size);

    if (size > PREFIX_BYTES && memcmp(data, PORTAL_PREFIX, PREFIX_BYTES) == 0)
        return decrypt_with_portal_secret(encrypted, portal_secret_for(keyring, profile), host);

    int iterations = sc_platform_is_macos() ? MACOS_ITERATIONS : LINUX_ITERATIONS;
    char *value = sc_cookie_decrypt(encrypted, PASSWORD_WITHOUT_KEYRING, iterations, host);

    /* Some versions used an empty password when the keyring failed them. */
    if (!value)
        value = sc_cookie_decrypt(encrypted, "", iterations, host);

    const GPtrArray *passwords = value ? NULL : passwords_for(keyring, profile->keyring_name);

    for (guint i = 0; !value && i < passwords->len; i++)
        value = sc_cookie_decrypt(encrypted, passwords->pdata[i], iterations, host);
    return value;
}

bool sc_keyring_explain(const ScKeyring *keyring, GError **error)
{
    if (keyring->is_locked) {
        sc_fail(error, SC_ERROR_AUTH, "the keyring that holds their key is locked, or refused it");
        return sc_advise(error, "unlock the keyring and try again, or sign in with --window");
    }
    if (!keyring->has_tool) {
        sc_fail(error, SC_ERROR_AUTH,
                "their key is in the keyring, and secret-tool is not installed");
        return sc_advise(error,
                         "install it (on Debian: apt install libsecret-tools) and try again, "
                         "or sign in with --window");
    }
    sc_fail(error, SC_ERROR_AUTH,
            "the keyring is locked or out of reach, or no key in it opens them");
    return sc_advise(error,
                     "run this in your desktop session with the keyring unlocked, or sign in "
                     "with --window");
}
