#!/usr/bin/env bash
# DokuWiki, in German: search hits in a definition list, a tree of pages, paging by submit buttons.
# Login: alice / correct-horse-42. Only the administration needs it.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
shopt -s lastpipe # `page` counts the hours at the end of a pipe.

install() {
  apt_install dokuwiki php-cli php-xml
}

# page ID SUMMARY: stores standard input as a page, changed an hour after the one before.
page() {
  local file=data/pages/${1//://}.txt
  changed=$((changed + 3600))
  mkdir -p "${file%/*}"
  cat >"$file"
  touch -d "@$changed" "$file"
  printf '%s\t127.0.0.1\tC\t%s\talice\t%s\t\t100\n' "$changed" "$1" "$2" >>data/meta/_dokuwiki.changes
}

# stock PLACE ROW...
stock() {
  { echo "====== Lager ${1^} ======"; printf '%s\n' "^ Artikel ^ Menge ^ Fach ^" "${@:2}"; } | page "lager:$1" Inventur
}

launch() {
  local i changed=1700000000 hash tools=(Bohrmaschine Kreissäge Lötstation Drehbank Nähmaschine)
  local rooms=(Keller Dachboden Hof Anbau Keller Garage Anbau) care=(Ölwechsel Reinigung Prüfung Schärfen)
  cp -rL /usr/share/dokuwiki www
  mkdir -p conf sessions data/{attic,cache,index,locks,log,media,media_attic,media_meta,meta,pages,tmp}
  cp /etc/dokuwiki/{*.conf,dokuwiki.php,license.php,mediameta.php,manifest.json,plugins*.php} conf
  echo "<?php define('DOKU_CONF', '$dir/conf/');" >www/inc/preload.php
  cat >conf/local.php <<PHP
<?php
\$conf = ['title' => 'Offene Werkstatt', 'lang' => 'de', 'savedir' => '$dir/data', 'useacl' => 1, 'superuser' => '@admin',
  'useheading' => 1, 'updatecheck' => 0, 'dnslookups' => 0, 'recent_days' => 36500, 'license' => ''] + \$conf;
PHP
  echo '* @ALL 1' >conf/acl.auth.php
  hash=$(php -r "echo password_hash('$password', PASSWORD_BCRYPT);")
  printf "%s:$hash:%s:%s@example.test:%s\n" alice "Alice Adler" alice admin,user bernd "Bernd Größer" bernd user \
    cem "Cem Öztürk" cem user doris "Doris von Au" doris user >conf/users.auth.php
  printf '%s\n' "====== Willkommen ======" "Die Werkstatt ist samstags offen." | page start Anfang
  for i in {1..42}; do
    printf '%s\n\n' "====== ${tools[i % 5]} $((100 + i)) ======" "Standort: ${rooms[i % 7]}. Zuletzt: ${care[i % 4]}." \
      "$( ((i != 17)) || echo "Der Keilriemen fehlt.")" | page "geraete:g$((100 + i))" "${care[i % 4]} eingetragen"
  done
  stock nord "| Schrauben M4 | 250 | A1 |" "| Dübel | 80 | A2 |" "| Holzleim | 3 | B7 |" "| Schleifpapier | 45 | C3 |"
  stock west "| Lötzinn | 6 | D1 |" "| Kabelbinder | 300 | D4 |" "| Sicherungen | 24 | E2 |"
  stock ost "| Nägel & Stifte | 900 | F1 |" "| Kreide | 12 | |" "| Öl | 2 | F5 |" "| Garn | 31 | G2 |" "| Filz | 0 | G3 |"
  stock mitte "| Besen | 4 | H1 |"
  for i in holz:Drechseln metall:Schweißen ton:Töpfern; do
    printf '%s\n' "====== ${i#*:} ======" "Ein Abend für Neulinge." | page "kurse:${i%:*}" Termin
  done
  printf '%s\n' "====== Satzung ======" "Wer mitmacht, räumt auf." | page verein:satzung Beschluss
  php www/bin/indexer.php -q >setup.log 2>&1
  PHP_CLI_SERVER_WORKERS=4 serve /doku.php php -d "session.save_path=$dir/sessions" -S "127.0.0.1:$port" -t www
}

main "$@"
