# shellcheck shell=bash
# What every application script shares. A script defines `install` and `launch`, then calls `main`:
#
#   NAME.sh install          idempotent; files that no Debian package holds go under $APPS_CACHE
#   NAME.sh start PORT DIR   DIR must be new or empty; prints the base URL once the data is seeded
#   NAME.sh stop DIR
#
# `launch` runs in DIR with $port, $url and $dir set. Everything listens on 127.0.0.1 only.
set -euo pipefail

# shellcheck disable=SC2034 # read by the scripts that install outside Debian's packages
app=${APPS_CACHE:-$HOME/.cache/real-apps}/$(basename "$0" .sh)
# shellcheck disable=SC2034 # alice's, in the applications that have a login
password=correct-horse-42

# species NUMBER: what survey NUMBER is about. Of 60: 24 heron, 18 otter, 12 badger, 6 red kite.
species() {
  local cycle=(heron otter badger heron otter heron badger otter heron "red kite")
  echo "${cycle[(10#$1 - 1) % 10]}"
}

apt_install() {
  local sudo=()
  [ "$(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed)" != $# ] || return 0
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq -o DPkg::Lock::Timeout=300 --no-install-recommends "$@"
}

conda_install() {
  micromamba create -qy -p "$app" -c conda-forge "$@"
}

spare_port() {
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# serve PATH COMMAND...: runs COMMAND in its own process group and waits until PATH answers.
serve() {
  setsid "${@:2}" </dev/null >log 2>&1 &
  echo $! >pid
  for _ in {1..450}; do
    kill -0 "$(<pid)" 2>/dev/null || break
    curl -s -m 5 -o /dev/null "$url$1" && return
    sleep 0.2
  done
  tail log >&2
  exit 1
}

start() {
  port=$1 url=http://127.0.0.1:$1
  mkdir -p "$2"
  cd "$2"
  dir=$PWD
  [ -z "$(ls -A)" ] || { echo "$dir is not empty" >&2; exit 1; }
  if (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then echo "port $port is in use" >&2; exit 1; fi
  trap 'stop "$dir"' EXIT
  launch
  trap - EXIT
  echo "$url"
}

stop() {
  [ -f "$1/pid" ] || return 0
  local pid
  pid=$(<"$1/pid")
  kill -- "-$pid" 2>/dev/null || true
  for _ in {1..50}; do kill -0 -- "-$pid" 2>/dev/null || break; sleep 0.1; done
  kill -KILL -- "-$pid" 2>/dev/null || true
  rm -f "$1/pid"
}

main() {
  case "${1:-} $#" in
    "install 1" | "start 3" | "stop 2") "$@" ;;
    *) echo "usage: $0 install | start PORT DIR | stop DIR" >&2; exit 2 ;;
  esac
}
