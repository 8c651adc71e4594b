#!/usr/bin/env bash
# Wagtail's starter site and its admin, in German: listings with menus in each row, searches that swap in HTML fragments.
# Login: alice / correct-horse-42. Everything under /admin/ needs it.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  apt_install sqlite3
  [ -x "$app/bin/wagtail" ] || conda_install wagtail=7.3.1 python=3.12
}

launch() {
  "$app/bin/wagtail" start museum . >setup.log
  cat >museum/settings/local.py <<'PY'
DEBUG, LANGUAGE_CODE, WAGTAILADMIN_PERMITTED_LANGUAGES = True, "de", [("de", "Deutsch")]
WAGTAIL_ENABLE_UPDATE_CHECK, WAGTAIL_GRAVATAR_PROVIDER_URL, WAGTAIL_ENABLE_WHATS_NEW_BANNER = False, None, False
PY
  cat >seed.py <<'PY'
import os, datetime
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
connection.cursor().execute("PRAGMA synchronous = OFF")
call_command("migrate")
from home.models import HomePage
from wagtail.contrib.redirects.models import Redirect
User.objects.create_superuser("alice", "alice@example.test", os.environ["PASSWORD"], first_name="Alice", last_name="Adler")
first, last = ["Jürgen", "Maria", "Özlem", "Paul", "Heike"], ["Schäfer", "Weiß", "Neumann", "von Berg", "Krüger", "Lang", "Yilmaz"]
for i in range(1, 34):
    User.objects.create(username=f"m{100 + i}", email=f"m{100 + i}@example.test", first_name=first[i % 5],
                        last_name="Quandt" if i == 12 else last[i % 7], is_active=i % 6 > 0, is_superuser=i % 10 == 0)
home = HomePage.objects.get()
parents = [home.add_child(instance=HomePage(title=title)) for title in ["Ausstellungen", "Führungen", "Presse", "Archiv"]]
topics = ["Römische Münzen", "Moderne Malerei", "Keramik", "Alte Karten", "Fotografie", "Keramik", "Glas & Licht"]
ways = ["für Kinder", "am Abend", "im Wandel der Jahrhunderte", "aus Japan"]
for i in range(1, 76):
    title = "Jahresbericht" if i == 30 else f"{topics[i % 7]} {ways[i % 4]} {1950 + i}"
    when = datetime.datetime(2024, 1, 1, tzinfo=datetime.timezone.utc) + datetime.timedelta(days=i)
    parents[2 if i == 30 else int(i % 7 == 3 or i % 11 == 0)].add_child(instance=HomePage(
        title=title, slug=f"seite-{i}", live=i % 5 > 0, has_unpublished_changes=i % 5 == 0, latest_revision_created_at=when))
for i, old in enumerate(["shop", "shop/karten", "tickets", "presse-alt", "shop/plakate", "jobs", "tickets/gruppen"]):
    Redirect.objects.create(old_path=f"/{old}", is_permanent=i % 3 > 0, redirect_link=f"https://neu.example.test/{old}")
call_command("update_index")
PY
  PASSWORD=$password "$app/bin/python" manage.py shell -c "exec(open('seed.py').read())" >>setup.log 2>&1
  serve /admin/login/ "$app/bin/python" manage.py runserver --noreload "127.0.0.1:$port"
}

main "$@"
