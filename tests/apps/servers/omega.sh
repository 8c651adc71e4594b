#!/usr/bin/env bash
# Xapian Omega over a folder of documents that lighttpd lists: layout tables, no classes, paging by submit buttons.
# No login.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  apt_install xapian-omega lighttpd
}

launch() {
  local topics=(bridge library harbour "cycle lane" bridge school library) kinds=(Minutes Report "Planning notice")
  local wards=(Northgate Riverside "St Mary's" "Old Town" Eastfield) folders=(minutes reports "planning notices")
  local filler=("Members asked for a cost estimate." "The vote was postponed." "Residents sent eleven letters about noise & dust.")
  local i j topic title text file
  mkdir -p www/files/{minutes,reports,"planning notices",archive,drafts} data
  for i in {1..58}; do
    topic=${topics[i % 7]} title="${kinds[i % 3]} $((100 + i)): ${wards[i % 5]} $topic" text="The committee discussed the $topic."
    for ((j = 0; j < i * 5 % 13; j++)); do text+=" ${filler[(i + j) % 3]}"; done
    ((i % 19)) || text+=" The café stays open."
    ((i % 11)) || text+=" An audit is due."
    ((i % 16)) || text+=" The flood defences were inspected."
    ((i != 31)) || text+=" Asbestos was found in the roof."
    file="www/files/${folders[i % 3]}/$((100 + i))-${topic// /-}"
    if ((i % 8)); then
      echo "<!DOCTYPE html><meta charset=utf-8><title>$title</title><h1>$title</h1><p>${text//&/&amp;}" >"$file.html"
    else
      echo "$text" >"$file.txt"
    fi
    touch -d "@$((1650000000 + i * 37 % 59 * 400000))" "$file".*
  done
  echo "Records before 2020 are on paper." >www/files/archive/README.txt
  touch -d @1640000000 www/files/archive/README.txt www/files/*
  omindex --db data/default --url /files/ www/files >setup.log
  printf '%s\n' "database_dir $dir/data" "template_dir /usr/share/xapian-omega/templates" "log_dir $dir" >omega.conf
  cat >lighttpd.conf <<CONF
server.modules = ("mod_alias", "mod_setenv", "mod_cgi", "mod_dirlisting")
server.bind = "127.0.0.1"
server.port = $port
server.document-root = "$dir/www"
mimetype.assign = (".html" => "text/html", ".txt" => "text/plain", ".png" => "image/png")
dir-listing.activate = "enable"
dir-listing.encoding = "utf-8"
alias.url = ("/search" => "/usr/lib/cgi-bin/omega/omega", "/icons/omega" => "/usr/share/images/xapian-omega")
cgi.assign = ("/omega" => "")
setenv.add-environment = ("OMEGA_CONFIG_FILE" => "$dir/omega.conf")
CONF
  serve /search /usr/sbin/lighttpd -D -f lighttpd.conf
}

main "$@"
