#!/usr/bin/env bash
# VitePress: a Vue documentation site whose search runs in the page, on an index that comes as a script.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# page PATH TITLE LEAD SECTION:TEXT...
page() {
  local each
  mkdir -p "site/${1%/*}"
  {
    printf '# %s\n\n%s\n' "$2" "$3"
    for each in "${@:4}"; do printf '\n## %s\n\n%b\n' "${each%%:*}" "${each#*:}"; done
  } >"site/$1.md"
}

# The site is built once, here, because a build is slow.
install() {
  [ ! -f "$app/site/.vitepress/dist/index.html" ] || return 0
  npm install --prefix "$app" --no-audit --no-fund vitepress@1.6.4
  cd "$app"
  local head='| Option | Default | Meaning |\n|---|---|---|\n'
  page ./index "Kiln" "Kiln moves files between machines."
  page guide/install "Installing" "Kiln runs on any recent system." "Requirements:You need 200 MB of disk." \
    "From source:Run make, behind a proxy if need be." "Upgrading:Take a backup first."
  page guide/network "Networking" "Kiln uses one port." "Firewalls:Open the port and allow keepalive." \
    "Using a proxy:Set the proxy address. A proxy may need a certificate." "Slow links:Raise the timeout." "IPv6:It works unasked."
  page guide/storage "Storage" "Files are kept in chunks." "Quotas:Each user has a quota." \
    "Backup and restore:A backup is a plain folder. Test each backup." "Snapshots:A snapshot is a cheap backup."
  page guide/security "Security" "Every transfer is encrypted." "Certificates:Renew the certificate yearly." "Audit log:It records each timeout."
  page guide/languages "Übersetzungen" "Kiln spricht auch Deutsch." "Größe der Wörterbücher:Die Größe bleibt unter 2 MB."
  page reference/server "Server options" "These go in server.toml." \
    "Options:$head| listen | 7070 | Port to bind |\n| workers | 4 | Parallel transfers |\n| banner | | Shown at sign-in |\n| idle | 90s | Drop quiet peers |"
  page reference/client "Client options" "These go in client.toml." \
    "Options:$head| retries | 3 | Tries for each chunk |\n| chunk | 8 MiB | Size of a piece |\n| verify | true | Check digests |"
  page reference/relay "Relay options" "These go in relay.toml." \
    "Options:$head| region | Zürich | Where it stands |\n| peers | | Allowed hosts |\n| burst | 50 | Requests at once |\n| ttl | 1h | Life of a route |\n| log | warn | Least level |"
  page reference/agent "Agent options" "These go in agent.toml." "Options:$head| poll | 30s | Time between checks |"
  mkdir -p site/.vitepress
  cat >site/.vitepress/config.mjs <<'JS'
const group = (text, dir, names) => ({text, items: Object.entries(names).map(([name, text]) => ({text, link: `/${dir}/${name}`}))});
export default {title: "Kiln", themeConfig: {search: {provider: "local"}, sidebar: [
  group("Guide", "guide", {install: "Installing", network: "Networking", storage: "Storage", security: "Security", languages: "Übersetzungen"}),
  group("Reference", "reference", {server: "Server", client: "Client", relay: "Relay", agent: "Agent"})]}};
JS
  node_modules/.bin/vitepress build site
}

# VitePress's own preview server cannot be bound to one address.
launch() {
  serve / python3 -m http.server --bind 127.0.0.1 --directory "$app/site/.vitepress/dist" "$port"
}

main "$@"
