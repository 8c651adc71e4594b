#include "share/identity.h"

#include <openssl/evp.h>
#include <openssl/pem.h>
#include <string.h>

#include "base/bytes.h"
#include "store/lock.h"
#include "store/signing_key.h"

#define PUBLIC_KEY_BYTES 32
#define SIGNATURE_BYTES 64
#define LOCK_WAIT_MS 10000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_PKEY, EVP_PKEY_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_MD_CTX, EVP_MD_CTX_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIO, BIO_free_all)

struct ScIdentity {
    EVP_PKEY *key;
    char *public_key;
};

static char *base64url(const guchar *bytes, size_t length)
{
    char *text = g_base64_encode(bytes, length);

    text[strcspn(text, "=")] = '\0';
    return g_strdelimit(g_strdelimit(text, "+", '-'), "/", '_');
}

/* Returns the bytes of base64 text, or NULL unless there are exactly `length` of them. */
static GBytes *decode_exactly(const char *text, size_t length)
{
    g_autoptr(GBytes) bytes = text ? sc_base64_decode(text, -1) : NULL;

    return bytes && g_bytes_get_size(bytes) == length ? g_steal_pointer(&bytes) : NULL;
}

static char *public_key_of(const EVP_PKEY *key)
{
    guchar raw[PUBLIC_KEY_BYTES];
    size_t length = sizeof raw;

    if (EVP_PKEY_id(key) != EVP_PKEY_ED25519 || !EVP_PKEY_get_raw_public_key(key, raw, &length))
        return NULL;
    return base64url(raw, length);
}

static bool create_key_file(ScStore *store, GError **error)
{
    g_autoptr(EVP_PKEY) key = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
    g_autoptr(BIO) memory = BIO_new(BIO_s_mem());
    char *pem = NULL;

    if (!key || !PEM_write_bio_PrivateKey(memory, key, NULL, NULL, 0, NULL, NULL))
        return sc_fail(error, SC_ERROR_FAILED, "OpenSSL could not make an Ed25519 key");

    long length = BIO_get_mem_data(memory, &pem);
    g_autofree char *private_key = g_strndup(pem, (size_t)length);
    g_autofree char *public_key = public_key_of(key);

    return sc_signing_key_save(store, public_key, private_key, error);
}

static ScIdentity *read_key_file(ScStore *store, const char *path, GError **error)
{
    g_autofree char *pem = sc_signing_key_load(store, error);

    if (!pem)
        return NULL;

    g_autoptr(BIO) memory = BIO_new_mem_buf(pem, -1);
    g_autoptr(ScIdentity) identity = g_new0(ScIdentity, 1);

    /* The empty passphrase keeps OpenSSL from asking for one on the terminal. */
    identity->key = PEM_read_bio_PrivateKey(memory, NULL, NULL, (void *)"");
    if (identity->key && (identity->public_key = public_key_of(identity->key)))
        return g_steal_pointer(&identity);
    sc_fail(error, SC_ERROR_STORE, "%s holds no Ed25519 private key", path);
    sc_advise(error, "restore it, or delete it to publish under a new key");
    return NULL;
}

ScIdentity *sc_identity_load(ScStore *store, GError **error)
{
    g_autofree char *path = sc_signing_key_path(store);
    g_autoptr(ScLock) lock = sc_lock_take(store, "create", "key", LOCK_WAIT_MS, NULL, error);

    if (!lock || (!g_file_test(path, G_FILE_TEST_EXISTS) && !create_key_file(store, error)))
        return NULL;
    return read_key_file(store, path, error);
}

void sc_identity_free(ScIdentity *identity)
{
    if (!identity)
        return;
    EVP_PKEY_free(identity->key);
    g_free(identity->public_key);
    g_free(identity);
}

const char *sc_identity_public_key(const ScIdentity *identity)
{
    return identity->public_key;
}

char *sc_signed_text(const ScRequest *request, const char *target)
{
    size_t length = 0;
    const char *body = sc_bytes_data(request->body, &length);
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)body, length);
    const char *time = sc_headers_get(request->headers, SC_TIME_HEADER);

    return g_strjoin("\n", request->method, target, time ? time : "", digest, NULL);
}

bool sc_identity_sign(const ScIdentity *identity, ScRequest *request, const char *target,
                      gint64 now, GError **error)
{
    g_autofree char *time = g_strdup_printf("%" G_GINT64_FORMAT, now);
    g_autoptr(EVP_MD_CTX) context = EVP_MD_CTX_new();
    guchar signature[SIGNATURE_BYTES];
    size_t length = sizeof signature;

    sc_headers_set(request->headers, SC_KEY_HEADER, identity->public_key);
    sc_headers_set(request->headers, SC_TIME_HEADER, time);

    g_autofree char *text = sc_signed_text(request, target);

    if (EVP_DigestSignInit(context, NULL, NULL, NULL, identity->key) != 1 ||
        EVP_DigestSign(context, signature, &length, (const guchar *)text, strlen(text)) != 1)
        return sc_fail(error, SC_ERROR_FAILED, "OpenSSL could not sign the request");

    g_autofree char *encoded = base64url(signature, length);

    sc_headers_set(request->headers, SC_SIGNATURE_HEADER, encoded);
    return true;
}

char *sc_public_key_normalise(const char *key)
{
    g_autoptr(GBytes) raw = decode_exactly(key, PUBLIC_KEY_BYTES);

    return raw ? base64url(g_bytes_get_data(raw, NULL), PUBLIC_KEY_BYTES) : NULL;
}

bool sc_signature_holds(const ScRequest *request, const char *target)
{
    g_autoptr(GBytes) raw =
        decode_exactly(sc_headers_get(request->headers, SC_KEY_HEADER), PUBLIC_KEY_BYTES);
    g_autoptr(GBytes) signature =
        decode_exactly(sc_headers_get(request->headers, SC_SIGNATURE_HEADER), SIGNATURE_BYTES);

    if (!raw || !signature)
        return false;

    g_autoptr(EVP_PKEY) key = EVP_PKEY_new_raw_public_key(
        EVP_PKEY_ED25519, NULL, g_bytes_get_data(raw, NULL), PUBLIC_KEY_BYTES);
    g_autoptr(EVP_MD_CTX) context = EVP_MD_CTX_new();
    g_autofree char *text = sc_signed_text(request, target);

    return key && EVP_DigestVerifyInit(context, NULL, NULL, NULL, key) == 1 &&
           EVP_DigestVerify(context, g_bytes_get_data(signature, NULL), SIGNATURE_BYTES,
                            (const guchar *)text, strlen(text)) == 1;
}
