/* The files of page/, which the build turns into strings. */
#pragma once

extern const char sc_page_index[];
extern const char sc_page_script[];
extern const char sc_page_style[];
