#!/usr/bin/env bash
# Shaarli, in French: cards with optional descriptions and tags, private links mixed in once signed in.
# Login: alice / correct-horse-42. Private links and all writes need it.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  apt_install shaarli php-cgi php-cli
}

launch() {
  cp -rL /usr/share/shaarli www 2>/dev/null || true # Two fonts are dangling links.
  mkdir -p data tmp cache pagecache sessions
  sed -i "s|/var/lib/shaarli|$dir|; s|/var/cache/shaarli|$dir|; s|/usr/share/shaarli|$dir/www|" www/{index,init,application/config/ConfigManager}.php
  cat >seed.php <<'PHP'
<?php
chdir('www');
require 'autoload.php';
require 'application/bookmark/LinkUtils.php';
require 'application/Utils.php';
require 'application/http/UrlUtils.php';
date_default_timezone_set('UTC');
file_put_contents('../data/config.json.php', "<?php /*\n" . json_encode([
  'credentials' => ['login' => 'alice', 'salt' => 'sel', 'hash' => sha1("$argv[1]alicesel")],
  'general' => ['title' => "Les liens d'Alice", 'timezone' => 'UTC', 'retrieve_description' => false, 'enable_async_metadata' => false],
  'updates' => ['check_updates' => false], 'thumbnails' => ['mode' => 'none'], 'translation' => ['language' => 'fr'],
]) . "\n*/ ?>");
$dishes = ['Tarte aux pommes', 'Soupe à l’oignon', 'Gratin dauphinois', 'Crème brûlée', 'Tarte au citron', 'Pain de campagne', 'Bœuf bourguignon'];
$ways = ['de grand-mère', 'en 20 minutes', 'sans gluten', ': la méthode pas à pas', 'pour 12 personnes', 'façon bistrot', '& ses variantes', 'du dimanche', 'au four à bois'];
$tags = ['dessert four', 'hiver', '', 'dessert fête', 'dessert été agrumes', 'four', 'hiver viande'];
$notes = ['', 'Testé et approuvé.', 'Prévoir une nuit de repos au frais, puis sortir le plat une heure avant de servir.', '', "Moins de sel.\n\nDoubler les quantités."];
$all = new Shaarli\Bookmark\BookmarkArray();
for ($i = 1; $i <= 62; $i++) {
  $link = (new Shaarli\Bookmark\Bookmark())->setId($i)->setCreated(new DateTime('@' . (1700000000 + $i * 30000)))->setShortUrl("lien$i");
  $link->setTitle($i == 29 ? 'Kouign-amann de Douarnenez' : "{$dishes[$i % 7]} {$ways[$i % 9]}")->setDescription($notes[$i % 5]);
  $link->setUrl($i % 10 ? "https://cuisine.example.test/recettes/$i" : "/shaare/lien$i")->setPrivate($i % 8 == 0)->setThumbnail(false);
  $all[$i] = $link->setTagsString($i == 29 ? 'bretagne' : $tags[$i % 7]);
}
file_put_contents('../data/datastore.php', '<?php /* ' . base64_encode(gzdeflate(serialize($all))) . ' */ ?>');
PHP
  php seed.php "$password" >setup.log 2>&1
  PHP_CLI_SERVER_WORKERS=4 serve / php -d "session.save_path=$dir/sessions" -S "127.0.0.1:$port" -t www
}

main "$@"
