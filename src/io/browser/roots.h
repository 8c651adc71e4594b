/* Makes the browser trust the roots that SSL_CERT_FILE or CURL_CA_BUNDLE names, as libcurl does. */
#pragma once

/* Takes the browser's environment, and returns it with any changes. `profile` is its folder. */
char **sc_roots_hand_over(char **environment, const char *profile);
