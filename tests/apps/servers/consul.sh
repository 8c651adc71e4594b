#!/usr/bin/env bash
# Consul's web UI: Ember, long polls, lists filtered in the page, values that arrive in base64.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  [ -x "$app/bin/consul" ] || conda_install consul=1.7.3
}

put() {
  curl -fsS --retry 15 --retry-delay 1 --retry-all-errors -X PUT -d "$2" -o /dev/null "$url/v1/$1"
}

launch() {
  local i name teams=(billing catalog billing gateway catalog mailer) roles=(api worker cache api) nodes=(ash birch cedar elm fir)
  serve /v1/status/leader "$app/bin/consul" agent -dev -log-level warn -node server -bind 127.0.0.1 -client 127.0.0.1 \
    -hcl "disable_update_check = true, ports { http = $port, server = $(spare_port), serf_lan = $(spare_port),
      serf_wan = -1, dns = -1, grpc = -1 }"
  for i in {1..26}; do
    name=${teams[i % 6]}-${roles[i % 4]}
    ((i != 26)) || name=archive
    put catalog/register "{\"Node\": \"${nodes[i % 5]}\", \"Address\": \"127.0.1.$((i % 5 + 1))\",
      \"Service\": {\"ID\": \"$name-$i\", \"Service\": \"$name\", \"Port\": $((8000 + i)), \"Tags\": [\"v$((i % 3 + 1))\"]}}"
  done
  for i in shop/currency=EUR shop/greeting="Grüß Gott" shop/limit=250 shop/theme=autumn mail/relay=mx.example.test \
    mail/sender="Post & Co" mail/retries=three search/language=svenska search/shards=twelve backup/window=Sunday; do
    put "kv/${i%%=*}" "${i#*=}"
  done
}

main "$@"
