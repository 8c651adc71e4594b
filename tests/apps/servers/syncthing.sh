#!/usr/bin/env bash
# Syncthing, in Japanese: AngularJS, folding panels fed by one large configuration, a CSRF header named after the device.
# Login: alice / correct-horse-42, by HTTP Basic. It looks for no other device.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  apt_install syncthing
}

# folder ID LABEL FILES IGNORED...: makes the folder and prints its configuration.
folder() {
  local i
  mkdir -p "$1/.stfolder" "$1/.stversions"
  for ((i = 1; i <= $3; i++)); do
    echo "$i" >"$1/$1-$i.txt"
    ((i % 4)) || echo old >"$1/.stversions/$1-$i~20240301-120000.txt"
  done
  printf '%s\n' "${@:4}" >"$1/.stignore"
  echo "<folder id='$1' label='$2' path='$dir/$1' rescanIntervalS='3600'><versioning type='simple'/></folder>"
}

launch() {
  local name
  mkdir home
  {
    echo "<configuration version='36'>"
    folder photos 写真 17 '*.raw' thumbs '*.xmp'
    folder ledger 家計簿 13 '*.bak' 下書き
    folder music 音楽 23 '*.m3u' covers podcasts '*.part'
    folder recipes "料理 メモ" 6 '*.tmp'
    folder travel 旅行 3 tickets 地図
    for name in 居間のパソコン 仕事用ノート "母の iPad" nas-01; do
      echo "<device id='$(echo "$name" | openssl sha256 -binary | base32 | tr -d =)' name='$name'><address>dynamic</address></device>"
    done
    echo "<gui enabled='true' tls='false'><address>127.0.0.1:$port</address></gui><options>
      <listenAddress>tcp://127.0.0.1:$(spare_port)</listenAddress><globalAnnounceEnabled>false</globalAnnounceEnabled>
      <localAnnounceEnabled>false</localAnnounceEnabled><relaysEnabled>false</relaysEnabled><natEnabled>false</natEnabled>
      <urAccepted>-1</urAccepted><autoUpgradeIntervalH>0</autoUpgradeIntervalH><crashReportingEnabled>false</crashReportingEnabled>
      <stunKeepaliveStartS>0</stunKeepaliveStartS><setLowPriority>false</setLowPriority></options></configuration>"
  } >home/config.xml
  export HOME=$dir STNOUPGRADE=1
  syncthing generate --home home --gui-user alice --gui-password "$password" >setup.log
  serve / syncthing serve --home home --no-browser --no-restart --no-default-folder
}

main "$@"
