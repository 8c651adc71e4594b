#!/usr/bin/env bash
# Gitea on SQLite: server-rendered lists, numbered pages, cookie login, CSRF forms, private data.
# Login: alice / correct-horse-42. Gitea does not run as root, so root starts it as "nobody":
# DIR must then be under a folder that everyone can enter.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  [ -x "$app/bin/gitea" ] || conda_install gitea=1.25.5
}

launch() {
  local as=() i w
  cp "$app/bin/gitea" .
  cat >app.ini <<EOF
RUN_MODE = prod
WORK_PATH = $dir
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = $port
ROOT_URL = $url/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
EOF
  if [ "$(id -u)" = 0 ]; then chown -R nobody .; as=(setpriv --reuid=nobody --regid=nogroup --clear-groups); fi
  local gitea=("${as[@]}" env -i HOME="$dir" PATH=/usr/bin:/bin ./gitea -c "$dir/app.ini")
  "${gitea[@]}" migrate >setup.log
  "${gitea[@]}" admin user create --username alice --password correct-horse-42 --email alice@example.test \
    --must-change-password=false >>setup.log
  local token; token=$("${gitea[@]}" admin user generate-access-token -u alice --scopes all --raw | tail -1)
  serve / "${gitea[@]}" web
  post() { curl -fsS -o /dev/null -H "Authorization: token $token" --json "$2" "$url/api/v1/$1"; }
  for w in field-notes heron-maps otter-cam badger-setts; do
    post user/repos "{\"name\":\"$w\",\"description\":\"About $w\",\"auto_init\":true}"
  done
  post user/repos '{"name":"nest-sites","description":"Kept private","private":true,"auto_init":true}'
  for w in heron otter badger; do post repos/alice/nest-sites/issues "{\"title\":\"Secret $w nest\"}"; done
  for i in {01..60}; do
    w=$(species "$i")
    post repos/alice/field-notes/issues "{\"title\":\"${w^} survey $i\",\"body\":\"Counted $((10#$i * 7)).\"}"
  done
  for i in 11 22; do post "repos/alice/field-notes/issues/$i/comments" "{\"body\":\"Recounted $i.\"}"; done
}

main "$@"
