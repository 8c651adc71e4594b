"""Opens what the program has encrypted, by the format that docs/home.md gives."""

import ctypes
import ctypes.util
import hmac

TEST_KEY = "a-key-for-tests-only-0123456789"
SET_TAG = 0x11


def derive(purpose):
    return hmac.digest(TEST_KEY.encode(), purpose + b"\0", "sha256")


def unseal(label, sealed):
    """Returns the text of a value that was sealed under TEST_KEY. Any other text stays as it is."""
    if not isinstance(sealed, bytes):
        return sealed
    return unseal_bytes(label, sealed).decode(errors="replace")


def unseal_bytes(label, sealed):
    assert sealed[:12] == b"\0sc2" + derive(b"id")[:8]
    nonce, text, tag = sealed[12:24], sealed[24:-16], sealed[-16:]
    crypto = ctypes.CDLL(ctypes.util.find_library("crypto"))
    crypto.EVP_CIPHER_CTX_new.restype = crypto.EVP_aes_256_gcm.restype = ctypes.c_void_p
    gcm, cipher = map(ctypes.c_void_p, (crypto.EVP_CIPHER_CTX_new(), crypto.EVP_aes_256_gcm()))
    plain, count = ctypes.create_string_buffer(len(text) + 1), ctypes.byref(ctypes.c_int())
    crypto.EVP_DecryptInit(gcm, cipher, derive(b"cipher"), nonce)
    crypto.EVP_DecryptUpdate(gcm, None, count, label.encode(), len(label.encode()))
    crypto.EVP_DecryptUpdate(gcm, plain, count, text, len(text))
    crypto.EVP_CIPHER_CTX_ctrl(gcm, SET_TAG, len(tag), tag)
    is_authentic = crypto.EVP_DecryptFinal_ex(gcm, plain, count)
    crypto.EVP_CIPHER_CTX_free(gcm)
    assert is_authentic
    return plain.raw[:-1]
