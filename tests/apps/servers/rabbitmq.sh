#!/usr/bin/env bash
# RabbitMQ's management UI: client-side templates, fragment routes, a Basic header made by script, polling.
# Login: alice / correct-horse-42.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  apt_install rabbitmq-server python3
}

launch() {
  python3 - "$password" >definitions.json <<'PY'
import base64, hashlib, json, sys
digest = base64.b64encode(b"salt" + hashlib.sha256(b"salt" + sys.argv[1].encode()).digest()).decode()
users = {"alice": "administrator", "billing-app": "", "grafana": "monitoring", "ops-bob": "management", "ops-zoë": "policymaker"}
names = [f"{['orders', 'mail', 'orders', 'audit', 'orders', 'stock', 'mail'][i % 7]}.{i:03}" for i in range(1, 105)]
names += ["dead-letters", "Rückläufer Köln", "Rückläufer Wien"]
exchanges = {"orders": "topic", "mail": "direct", "stock": "fanout", "returns": "direct", "idle": "headers"}
bindings = [("orders", "orders.002", "eu.*"), ("orders", "orders.004", "us.*"), ("orders", "audit.003", "#"),
            ("mail", "mail.001", "welcome"), ("mail", "mail.006", "reset"), ("stock", "stock.005", ""),
            ("returns", "Rückläufer Köln", "köln"), ("returns", "Rückläufer Wien", "wien"), ("returns", "dead-letters", "lost")]
print(json.dumps({
    "vhosts": [{"name": "/"}],
    "users": [{"name": n, "password_hash": digest, "hashing_algorithm": "rabbit_password_hashing_sha256", "tags": t} for n, t in users.items()],
    "permissions": [{"user": n, "vhost": "/", "configure": ".*", "read": ".*", "write": "^$" if n == "grafana" else "^" + n[:3] + ".*|.*"} for n in users],
    "queues": [{"name": n, "vhost": "/", "durable": i % 4 > 0, "auto_delete": False,
                "arguments": {"x-max-length": 100 * i} if i % 3 == 0 else {}} for i, n in enumerate(names, 1)],
    "exchanges": [{"name": n, "vhost": "/", "type": t, "durable": True, "auto_delete": False, "arguments": {}} for n, t in exchanges.items()],
    "bindings": [{"source": s, "vhost": "/", "destination": d, "destination_type": "queue", "routing_key": k, "arguments": {}} for s, d, k in bindings]}))
PY
  cat >rabbitmq.conf <<EOF2
listeners.tcp = none
distribution.listener.interface = 127.0.0.1
management.tcp.ip = 127.0.0.1
management.tcp.port = $port
load_definitions = $dir/definitions.json
log.console = true
log.file = false
EOF2
  echo '[rabbitmq_management].' >plugins
  ERL_EPMD_PORT=$(spare_port) RABBITMQ_DIST_PORT=$(spare_port)
  export HOME=$dir ERL_EPMD_ADDRESS=127.0.0.1 ERL_EPMD_PORT RABBITMQ_DIST_PORT \
    RABBITMQ_NODENAME=rabbit@localhost RABBITMQ_CONFIG_FILE=$dir/rabbitmq.conf RABBITMQ_ENABLED_PLUGINS_FILE=$dir/plugins \
    RABBITMQ_MNESIA_BASE=$dir/data RABBITMQ_LOG_BASE=$dir RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS='+sbwt none +sbwtdcpu none +sbwtdio none'
  # epmd is started here so that it stays in the process group.
  serve / bash -c 'epmd & sleep 0.5; exec /usr/lib/rabbitmq/bin/rabbitmq-server'
  curl -fs --retry 60 --retry-delay 1 --retry-all-errors -u "alice:$password" -o /dev/null "$url/api/bindings/%2F/e/returns/q/dead-letters/lost"
}

main "$@"
