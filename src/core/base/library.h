/* Libraries that few calls need. They are opened on first use, since linking one slows every start
 * of the program. */
#pragma once

#include "base/error.h"

#ifdef __APPLE__
#define SC_LIBRARY_FILE(name, version) "lib" name "." #version ".dylib"
#else
#define SC_LIBRARY_FILE(name, version) "lib" name ".so." #version
#endif

/* With a list of a library's functions, these make a struct of pointers to them, and their names.
 */
#define SC_LIBRARY_MEMBER(function) __typeof__ (&(function))(function);
#define SC_LIBRARY_NAME(function) #function,

/* Fills `functions`, such a struct, unless that has been done. `names` ends with NULL. A library
 * that is missing is SC_ERROR_FAILED. */
bool sc_library_open(const char *file, const char *const *names, void *functions, GError **error);
