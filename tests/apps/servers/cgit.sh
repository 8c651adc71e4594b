#!/usr/bin/env bash
# cgit behind lighttpd: bare tables with section rows and spacer rows, offset paging, HTTP Basic for /staff/.
# Login: alice / correct-horse-42. Only /staff/ needs it.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  apt_install cgit lighttpd git
}

# history REPO COUNT SEED: make a repository with COUNT commits and a few tags.
history() {
  local people=("Ada Okafor" "Jörg Müller" "Lin Wei" "Ada Okafor" "Priya Raman" "Zoë d'Arcy" "Lin Wei")
  local verbs=(Fix Add Refactor Document "Speed up") parts=(parser cache scheduler exporter)
  local things=("timeout handling" "UTF-8 input" "the retry loop" "empty files" "leap seconds" "a leak on reload" "<config> & flags"
    "logging" "timeout defaults for slow serial links" "naïve dates" "locking")
  local i n who part message
  git init -q --bare -b main "$1"
  for ((i = 1; i <= $2; i++)); do
    n=$((i + $3)) who=${people[n % 7]} part=${parts[n % 4]} message="$part: ${verbs[n % 5]} ${things[n % 11]}"
    ((i != 41)) || message="Import the barometer driver" who="Tomás Ruiz"
    ((n % 3)) || message+=$'\n\n'"Seen at station $n. Closes: #$((n * 3))"
    who="$who <dev$((n % 7))@example.test> $((1600000000 + n * 90000)) +0000"
    printf 'commit refs/heads/main\nauthor %s\ncommitter %s\ndata <<END\n%s\nEND\n' "$who" "$who" "$message"
    printf 'M 644 inline %s\ndata <<END\n%s\nEND\n' "src/$part/part$((n % 3)).c" "$(seq "$n")"
    ((i % 9)) || printf 'M 644 inline %s\ndata <<END\n%s\nEND\n' "docs/user guide/chapter $i.md" "$(seq $((i * 2)))"
    ((i != 2)) || printf 'M 755 inline tools/release.sh\ndata <<END\necho release\nEND\n'
    ((i % 12)) || printf 'tag v%s.%s\nfrom refs/heads/main\ntagger %s\ndata <<END\nRelease\nEND\n' "$3" $((i / 12)) "$who"
  done | git -C "$1" fast-import --quiet
}

launch() {
  local section name count owner about seed=0 file
  for file in public staff; do
    printf '%s\n' css=/static/cgit.css logo=/static/cgit.png favicon= js= "virtual-root=/$file/" max-commit-count=20 \
      enable-log-filecount=1 enable-log-linecount=1 max-stats=year "root-title=Weather station $file code" >$file.rc
  done
  while IFS='|' read -r file section name count owner about; do
    history "$name.git" "$count" $((seed += 1))
    printf '%s\n' "section=$section" "repo.url=$name" "repo.path=$dir/$name.git" "repo.owner=$owner" ${about:+"repo.desc=$about"} >>"$file.rc"
  done <<'REPOS'
public|Core|stationd|67|Ada Okafor|Daemon that polls each sensor and stores its readings
public|Core|libgauge|45|Lin Wei|Rain gauge and wind sensor library
public|Core|protocol|13||Wire format of the sensor bus
public|Tools|gauge-cli|26|Priya Raman|Command line client
public|Tools|plotter|5|Jörg Müller|
public|Tools|meteo-import|8|Zoë d'Arcy|Import tool for Météo archives
public|Attic|old-firmware|3|Lin Wei|First sensor firmware, kept for reference
public|Attic|logbook|1||Paper log transcription tool
staff|Operations|deploy|9|Ada Okafor|Deployment scripts
staff|Operations|site-keys|4|Lin Wei|
staff|Office|budget|6|Priya Raman|Yearly budget sheets
REPOS
  echo "alice:$password" >users
  cat >lighttpd.conf <<CONF
server.modules = ("mod_auth", "mod_authn_file", "mod_alias", "mod_setenv", "mod_cgi")
server.bind = "127.0.0.1"
server.port = $port
server.document-root = "/usr/share/cgit"
mimetype.assign = (".css" => "text/css", ".png" => "image/png")
alias.url = ("/static" => "/usr/share/cgit", "/public" => "/usr/lib/cgit/cgit.cgi", "/staff" => "/usr/lib/cgit/cgit.cgi")
cgi.assign = (".cgi" => "")
auth.backend = "plain"
auth.backend.plain.userfile = "$dir/users"
auth.require = ("/staff" => ("method" => "basic", "realm" => "Staff", "require" => "valid-user"))
setenv.add-environment = ("CGIT_CONFIG" => "$dir/public.rc")
\$HTTP["url"] =^ "/staff" { setenv.add-environment = ("CGIT_CONFIG" => "$dir/staff.rc") }
CONF
  serve /public/ /usr/sbin/lighttpd -D -f lighttpd.conf
}

main "$@"
