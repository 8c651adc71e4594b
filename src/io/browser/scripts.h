/* The JavaScript in page/, embedded by cmake/page_scripts.cmake. Each file is one function. */
#pragma once

extern const char sc_script_consent[];
extern const char sc_script_controls[];
extern const char sc_script_element[];
extern const char sc_script_fetch[];
extern const char sc_script_gather[];
extern const char sc_script_overlay[];
extern const char sc_script_route[];
extern const char sc_script_see[];
extern const char sc_script_still[];
extern const char sc_script_storage[];
extern const char sc_script_timers[];
extern const char sc_script_unseen[];
extern const char sc_script_watch[];
