/* The commands of this folder, and the arguments that many of them start with. */
#pragma once

#include "action/action.h"

/* clang-format off */
#define SC_SITE_ARGUMENT \
    "site", SC_ARGUMENT_TEXT, "SITE", .positional = true, .names = SC_NAMES_SITE
#define SC_OP_ARGUMENT "op", SC_ARGUMENT_TEXT, "OP", .positional = true, .names = SC_NAMES_OPERATION

#define SC_REQUIRED_SITE(text) {SC_SITE_ARGUMENT, .help = (text), .required = true}
#define SC_SITE_OR_ADDRESS \
    {SC_SITE_ARGUMENT, .help = "a site's name, a domain or a URL", .required = true, .or_address = true}
#define SC_OPTIONAL_SITE(text) {SC_SITE_ARGUMENT, .help = (text)}
#define SC_REQUIRED_OP(text) {SC_OP_ARGUMENT, .help = (text), .required = true}
#define SC_OPTIONAL_OP(text) {SC_OP_ARGUMENT, .help = (text)}
/* clang-format on */

#define SC_SITE_HELP "the site, as `sitecall sites` lists it"
#define SC_OP_HELP "the operation, as `sitecall ops SITE` lists it"

/* The most structures that `inspect` lists for a page. */
#define SC_MAX_INSPECT_DEPTH 50

/* --all, --max-pages and --limit. */
extern const ScArgument sc_all_pages_arguments[];

/* Which link to follow, and from which row: {op, link, item, args?}. The action takes those and
 * `site`, and returns the call that they lead to as {site, op, args, readOnly}, without making it.
 */
extern const ScArgument sc_follow_arguments[];
extern const ScAction sc_action_follow;

/* The work of `inspect URL`, for the arguments `url`, `site` and `depth`. */
ScJson *sc_inspect_page(ScRuntime *runtime, const ScJson *arguments, bool has_selectors,
                        GError **error);

/* The `describe` and `remark` of `learn` and `record`: a read prints its rows, and the rest beside
 * them. */
char *sc_describe_learned_write(const ScJson *result);
char *sc_remark_on_learned_read(const ScJson *result);

extern const ScAction sc_action_add;
extern const ScAction sc_action_batch;
extern const ScAction sc_action_call;
extern const ScAction sc_action_capture;
extern const ScAction sc_action_check;
extern const ScAction sc_action_doctor;
extern const ScAction sc_action_export;
extern const ScAction sc_action_fetch;
extern const ScAction sc_action_get;
extern const ScAction sc_action_heal;
extern const ScAction sc_action_heals;
extern const ScAction sc_action_import;
extern const ScAction sc_action_inspect;
extern const ScAction sc_action_learn;
extern const ScAction sc_action_link;
extern const ScAction sc_action_list;
extern const ScAction sc_action_login;
extern const ScAction sc_action_logout;
extern const ScAction sc_action_logs;
extern const ScAction sc_action_ops;
extern const ScAction sc_action_publish;
extern const ScAction sc_action_pull;
extern const ScAction sc_action_read;
extern const ScAction sc_action_readback;
extern const ScAction sc_action_record;
extern const ScAction sc_action_result;
extern const ScAction sc_action_revert;
extern const ScAction sc_action_rm;
extern const ScAction sc_action_save;
extern const ScAction sc_action_search;
extern const ScAction sc_action_sites;
extern const ScAction sc_action_stats;
extern const ScAction sc_action_status;
extern const ScAction sc_action_sync;
extern const ScAction sc_action_verify;
