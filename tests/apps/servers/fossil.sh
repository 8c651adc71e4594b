#!/usr/bin/env bash
# Fossil: a timeline with date rows and a graph drawn by script, ticket reports, links that a script switches on.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  apt_install fossil
}

# history: 70 check-ins in the form of git's fast-export. The last three each open a branch.
history() {
  local i branch message people=(marta kenji marta olu kenji marta ines) verbs=(Repair Extend Simplify Measure Rename)
  local parts=(tides charts routes beacons) things=("the depth table" "night colours" "<buoy> & mark names")
  local branches=([68]=metric-units [69]=offline-maps [70]=release-2)
  for i in {1..70}; do
    branch=${branches[i]:-trunk} message="${verbs[i % 5]} ${things[i % 3]} in ${parts[i % 4]}, step $i"
    ((i != 33)) || message="Add the Ærø ferry"
    printf 'commit refs/heads/%s\nmark :%s\ncommitter %s <%s> %s +0000\ndata %s\n%s\n' "$branch" $((i + 100)) \
      "${people[i % 7]}" "${people[i % 7]}" $((1650000000 + i * 40000)) "$(printf %s "$message" | wc -c)" "$message"
    ((i == 1)) || echo "from :$((i > 67 ? 167 : i + 99))"
    echo "M 100644 :$i src/${parts[i % 4]}/${parts[i % 4]}$((i % 3)).c"
    ((i != 33)) || echo "M 100644 :$i doc/ferry.txt"
    echo
  done
}

launch() {
  local i kinds=(Code_Defect Feature_Request Documentation) states=(Open Open Fixed Closed)
  local subjects=("Compass drifts" "Export as GPX" "Wrong tide at Århus" "Explain the legend" "Crash on zoom")
  export FOSSIL_HOME=$dir USER=alice
  {
    for i in {1..70}; do printf 'blob\nmark :%s\ndata 4\n%03d\n\n' "$i" "$i"; done
    history
  } | fossil import --git pilot.fossil >setup.log
  for i in {1..14}; do
    fossil ticket add title "${subjects[i % 5]} ($i)" type "${kinds[i % 3]}" status "${states[i % 4]}" -R pilot.fossil
  done >>setup.log
  fossil sql -R pilot.fossil "REPLACE INTO config(name, value) VALUES ('project-name', 'Pilot'), ('search-ci', 1), ('search-tkt', 1)"
  serve /timeline fossil server --nojail --port "127.0.0.1:$port" pilot.fossil
}

main "$@"
