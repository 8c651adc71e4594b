#!/usr/bin/env bash
# Nomad's web UI: Ember, long polls, filter expressions, a cursor in a header, variables with check-and-set.
# It is a server with no client, so no job ever runs.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  [ -x "$app/bin/nomad" ] || conda_install nomad=1.11.3
}

launch() {
  cat >agent.hcl <<EOF2
data_dir = "$dir/data"
bind_addr = "127.0.0.1"
disable_update_check = true
ports { http = $port, rpc = $(spare_port), serf = $(spare_port) }
advertise { http = "127.0.0.1", rpc = "127.0.0.1", serf = "127.0.0.1" }
server { enabled = true, bootstrap_expect = 1, num_schedulers = 0 }
consul { auto_advertise = false, server_auto_join = false, client_auto_join = false }
EOF2
  serve /v1/status/leader "$app/bin/nomad" agent -config agent.hcl
  put() { curl -fsS --retry 15 --retry-delay 1 --retry-all-errors -X PUT --json "$2" "$url/v1/$1" >/dev/null; }
  job() { # NAME TYPE PRIORITY GROUP:COUNT...
    local each groups=
    for each in "${@:4}"; do
      groups+=",{\"Name\":\"${each%:*}\",\"Count\":${each#*:},\"Tasks\":[{\"Name\":\"main\",\"Driver\":\"exec\",\"Config\":{\"command\":\"true\"}}]}"
    done
    put jobs "{\"Job\":{\"ID\":\"$1\",\"Name\":\"$1\",\"Type\":\"$2\",\"Priority\":$3,\"TaskGroups\":[${groups#,}]}}"
  }
  local i teams=(checkout search checkout mailer ledger) types=(service batch service)
  for i in {01..32}; do job "${teams[10#$i % 5]}-$i" "${types[10#$i % 3]}" $((20 + 10#$i)) "app:$((10#$i % 4 + 1))"; done
  job storefront service 70 api:4 cache:2 web:6
  job warehouse service 65 picker:3 scanner:5
  job analytics batch 15 extract:2 load:1 report:1 transform:8
  job log-shipper system 90 agent:1
  job café-menu service 55 carte:2
  put var/shop/db '{"Items":{"host":"db1.test","pool":"20","user":"shop"}}'
  put var/shop/mail '{"Items":{"from":"Café Zoë","relay":"mx.test"}}'
  put var/shop/flags '{"Items":{"new_cart":"on"}}'
  put var/ledger/db '{"Items":{"host":"db2.test","user":"ledger"}}'
  put var/ledger/bank '{"Items":{"bic":"TESTDEFF","currency":"EUR","name":"Bank für Köln","retries":"3"}}'
  put var/search/index '{"Items":{"shards":"12"}}'
}

main "$@"
