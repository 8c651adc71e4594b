/* An answer that the browser will not draw, such as a CSV file, becomes a download, of which its
 * network events tell nothing. So it is saved in the throwaway profile and read from there. */
#pragma once

#include "browser/tab_state.h"

/* Has the tab's downloads saved, each under a name of the browser's making. */
void sc_downloads_enable(ScTab *tab);

/* Handle Browser.downloadWillBegin and Browser.downloadProgress. A download that answers no
 * recorded request, or grows past SC_MAX_ANSWER_BYTES, is cancelled. */
bool sc_download_begins(ScTab *tab, const ScEvent *event, GError **error);
bool sc_download_progresses(ScTab *tab, const ScEvent *event, GError **error);
