#include "browser/controls.h"

#include "browser/scripts.h"

ScJson *sc_tab_controls(ScTab *tab, GError **error)
{
    return sc_tab_call(tab, sc_script_controls, NULL, error);
}
