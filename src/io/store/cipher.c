/* libcrypto has two ways to the same cipher. EVP uses the processor's AES instructions, but its
 * first use loads a provider, for 0.5 ms and 0.4 MB. The low-level calls start at once, and then
 * take 5 ms a megabyte. So a cookie goes one way and a capture the other. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include "store/cipher.h"

#include <errno.h>
#include <openssl/aes.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/modes.h>
#include <string.h>
#include <sys/random.h>

#include "base/bytes.h"
#include "base/limits.h"

#define FORMAT "\0sc2"
#define FORMAT_BYTES (sizeof FORMAT - 1)
#define KEY_BYTES 32
#define KEY_ID_BYTES 8
#define MARK_BYTES (FORMAT_BYTES + KEY_ID_BYTES)
#define NONCE_BYTES 12
#define TAG_BYTES 16
#define MIN_BULK_BYTES (32 * SC_KIB)
#define BLOCK_BYTES (64 * SC_KIB)

G_STATIC_ASSERT(SC_SEAL_OVERHEAD_BYTES == MARK_BYTES + NONCE_BYTES + TAG_BYTES);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_CIPHER_CTX, EVP_CIPHER_CTX_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GCM128_CONTEXT, CRYPTO_gcm128_release)

struct ScCipher {
    guchar mark[MARK_BYTES];
    guchar key[KEY_BYTES];
    guchar nonce_key[KEY_BYTES];
    AES_KEY schedule;
};

/* One encryption, which writes the tag, or one decryption, which checks it. */
typedef struct {
    bool encrypts;
    const char *label;
    const guchar *nonce;
    const guchar *input;
    guchar *output;
    size_t length;
    guchar *tag;
} Pass;

static void fill_randomly(void *buffer, size_t length)
{
    if (getentropy(buffer, length) != 0)
        g_error("the system gives no random bytes: %s", g_strerror(errno));
}

char *sc_random_hex(size_t byte_count)
{
    g_autofree guchar *bytes = g_malloc(byte_count);
    GString *text = g_string_new(NULL);

    fill_randomly(bytes, byte_count);
    for (size_t i = 0; i < byte_count; i++)
        g_string_append_printf(text, "%02x", bytes[i]);
    return g_string_free(text, FALSE);
}

/* Sets `output` to the start of the HMAC-SHA-256 of the label and the data, which may be NULL. */
static void derive(const void *key, size_t key_length, const char *label, GBytes *data,
                   guchar *output, size_t output_length)
{
    g_autoptr(GHmac) hmac = g_hmac_new(G_CHECKSUM_SHA256, key, key_length);
    guchar digest[KEY_BYTES];
    gsize digest_length = sizeof digest;
    size_t length = 0;
    const char *bytes = sc_bytes_data(data, &length);

    g_hmac_update(hmac, (const guchar *)label, (gssize)strlen(label) + 1);
    g_hmac_update(hmac, (const guchar *)bytes, (gssize)length);
    g_hmac_get_digest(hmac, digest, &digest_length);
    memcpy(output, digest, output_length);
}

ScCipher *sc_cipher_new(const char *key)
{
    ScCipher *cipher = g_new(ScCipher, 1);
    size_t length = strlen(key);

    memcpy(cipher->mark, FORMAT, FORMAT_BYTES);
    derive(key, length, "id", NULL, cipher->mark + FORMAT_BYTES, KEY_ID_BYTES);
    derive(key, length, "cipher", NULL, cipher->key, KEY_BYTES);
    derive(key, length, "nonce", NULL, cipher->nonce_key, KEY_BYTES);
    AES_set_encrypt_key(cipher->key, KEY_BYTES * CHAR_BIT, &cipher->schedule);
    return cipher;
}

void sc_cipher_free(ScCipher *cipher)
{
    if (cipher)
        OPENSSL_cleanse(cipher, sizeof *cipher);
    g_free(cipher);
}

static void encrypt_block(const guchar input[AES_BLOCK_SIZE], guchar output[AES_BLOCK_SIZE],
                          const void *schedule)
{
    AES_encrypt(input, output, schedule);
}

static bool run_short(const ScCipher *cipher, const Pass *pass)
{
    g_autoptr(GCM128_CONTEXT) gcm = CRYPTO_gcm128_new((void *)&cipher->schedule, encrypt_block);

    if (!gcm)
        return false;
    CRYPTO_gcm128_setiv(gcm, pass->nonce, NONCE_BYTES);
    if (CRYPTO_gcm128_aad(gcm, (const guchar *)pass->label, strlen(pass->label)) != 0)
        return false;
    if (!pass->encrypts)
        return CRYPTO_gcm128_decrypt(gcm, pass->input, pass->output, pass->length) == 0 &&
               CRYPTO_gcm128_finish(gcm, pass->tag, TAG_BYTES) == 0;
    if (CRYPTO_gcm128_encrypt(gcm, pass->input, pass->output, pass->length) != 0)
        return false;
    CRYPTO_gcm128_tag(gcm, pass->tag, TAG_BYTES);
    return true;
}

static bool begin_bulk(EVP_CIPHER_CTX *gcm, const ScCipher *cipher, const Pass *pass)
{
    int count = 0;

    return gcm &&
           EVP_CipherInit(gcm, EVP_aes_256_gcm(), cipher->key, pass->nonce, pass->encrypts) &&
           EVP_CipherUpdate(gcm, NULL, &count, (const guchar *)pass->label,
                            (int)strlen(pass->label));
}

static bool end_bulk(EVP_CIPHER_CTX *gcm, const Pass *pass)
{
    guchar rest[AES_BLOCK_SIZE]; /* GCM leaves none */
    int count = 0;

    return (pass->encrypts ||
            EVP_CIPHER_CTX_ctrl(gcm, EVP_CTRL_AEAD_SET_TAG, TAG_BYTES, pass->tag) > 0) &&
           EVP_CipherFinal_ex(gcm, rest, &count) &&
           (!pass->encrypts ||
            EVP_CIPHER_CTX_ctrl(gcm, EVP_CTRL_AEAD_GET_TAG, TAG_BYTES, pass->tag) > 0);
}

static bool run_bulk(const ScCipher *cipher, const Pass *pass)
{
    g_autoptr(EVP_CIPHER_CTX) gcm = EVP_CIPHER_CTX_new();
    int count = 0;

    return pass->length <= INT_MAX && begin_bulk(gcm, cipher, pass) &&
           EVP_CipherUpdate(gcm, pass->output, &count, pass->input, (int)pass->length) &&
           end_bulk(gcm, pass);
}

static bool run(const ScCipher *cipher, const Pass *pass)
{
    return pass->length < MIN_BULK_BYTES ? run_short(cipher, pass) : run_bulk(cipher, pass);
}

static void insist(bool has_encrypted)
{
    if (!has_encrypted)
        g_error("libcrypto cannot encrypt with AES-256-GCM");
}

GBytes *sc_cipher_seal(const ScCipher *cipher, const char *label, GBytes *plain, ScSealing sealing)
{
    size_t length = 0;
    const guchar *input = (const guchar *)sc_bytes_data(plain, &length);
    guchar *sealed = g_malloc(length + SC_SEAL_OVERHEAD_BYTES);
    guchar *nonce = sealed + MARK_BYTES, *text = nonce + NONCE_BYTES;

    memcpy(sealed, cipher->mark, MARK_BYTES);
    if (sealing == SC_SEAL_ALIKE)
        derive(cipher->nonce_key, KEY_BYTES, label, plain, nonce, NONCE_BYTES);
    else
        fill_randomly(nonce, NONCE_BYTES);
    insist(run(cipher, &(Pass){true, label, nonce, input, text, length, text + length}));
    return g_bytes_new_take(sealed, length + SC_SEAL_OVERHEAD_BYTES);
}

void sc_cipher_seal_to_file(const ScCipher *cipher, const char *label, const GPtrArray *pieces,
                            FILE *file)
{
    g_autoptr(EVP_CIPHER_CTX) gcm = EVP_CIPHER_CTX_new();
    g_autofree guchar *block = g_malloc(BLOCK_BYTES);
    guchar nonce[NONCE_BYTES], tag[TAG_BYTES];
    const Pass pass = {true, label, nonce, .tag = tag};

    fill_randomly(nonce, NONCE_BYTES);
    insist(begin_bulk(gcm, cipher, &pass));
    fwrite(cipher->mark, 1, MARK_BYTES, file);
    fwrite(nonce, 1, NONCE_BYTES, file);
    for (guint i = 0; i < pieces->len; i++) {
        size_t length = 0;
        const guchar *input = (const guchar *)sc_bytes_data(pieces->pdata[i], &length);

        for (size_t done = 0; done < length; done += BLOCK_BYTES) {
            int count = (int)MIN(length - done, BLOCK_BYTES);

            insist(EVP_CipherUpdate(gcm, block, &count, input + done, count));
            fwrite(block, 1, (size_t)count, file);
        }
    }
    insist(end_bulk(gcm, &pass));
    fwrite(tag, 1, TAG_BYTES, file);
}

static bool starts_with(GBytes *bytes, const void *start, size_t start_length)
{
    size_t length = 0;
    const char *data = sc_bytes_data(bytes, &length);

    return length >= start_length && memcmp(data, start, start_length) == 0;
}

bool sc_bytes_are_sealed(GBytes *bytes)
{
    return starts_with(bytes, FORMAT, FORMAT_BYTES);
}

bool sc_cipher_fits(const ScCipher *cipher, GBytes *sealed)
{
    return starts_with(sealed, cipher->mark, MARK_BYTES);
}

GBytes *sc_cipher_open(const ScCipher *cipher, const char *label, GBytes *sealed)
{
    if (g_bytes_get_size(sealed) < SC_SEAL_OVERHEAD_BYTES || !sc_cipher_fits(cipher, sealed))
        return NULL;

    size_t length = g_bytes_get_size(sealed) - SC_SEAL_OVERHEAD_BYTES;
    const guchar *nonce = (const guchar *)g_bytes_get_data(sealed, NULL) + MARK_BYTES;
    const guchar *input = nonce + NONCE_BYTES;
    g_autofree guchar *plain = g_malloc(MAX(length, 1));
    guchar tag[TAG_BYTES];

    memcpy(tag, input + length, TAG_BYTES);
    if (!run(cipher, &(Pass){false, label, nonce, input, plain, length, tag}))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&plain), length);
}
