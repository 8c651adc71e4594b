#!/usr/bin/env bash
# Adminer on SQLite, in Russian: one script for every page, bracketed query keys, a token in each form.
# Login: alice / correct-horse-42. Everything needs it.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  apt_install adminer php-cli php-sqlite3 sqlite3
}

launch() {
  local first=(Анна Борис Вера Глеб Дарья Егор Жанна) last=(Шевченко Ким Черных Долгих Коваль Седых Ткач Бондарь Гримм Цой Мельник)
  local cities=(Москва Казань "Нижний Новгород" Пермь Москва) goods=(Самовар "Чайник заварочный" Поднос "Набор чашек, 6 шт.")
  local i phone note city states=(новый оплачен отправлен оплачен оплачен)
  mkdir www sessions
  {
    echo "BEGIN; CREATE TABLE clients (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT NOT NULL, phone TEXT UNIQUE, note TEXT);
      CREATE TABLE orders (id INTEGER PRIMARY KEY, client INTEGER NOT NULL REFERENCES clients, item TEXT NOT NULL, total NUMERIC, state TEXT);
      CREATE TABLE stock (sku VARCHAR(12) PRIMARY KEY, title VARCHAR(80), amount INTEGER DEFAULT 0);
      CREATE TABLE settings (line TEXT); CREATE INDEX by_city ON clients (city);"
    for i in {1..64}; do
      phone="'+7 900 555-$((1000 + i * 37))'" note=NULL city=${cities[i % 5]}
      ((i % 4)) || phone=NULL
      ((i % 6)) || note="'Звонить после $((10 + i % 9)):00'"
      ((i != 23)) || city=Тверь
      echo "INSERT INTO clients VALUES ($i, '${first[i % 7]} ${last[i % 11]}', '$city', $phone, $note);"
    done
    for i in {1..190}; do
      echo "INSERT INTO orders VALUES ($i, $((i * 7 % 64 + 1)), '${goods[i % 4]}', $((i * 7919 % 9000 + 300)), '${states[i % 5]}');"
    done
    echo "INSERT INTO stock VALUES ('S-1', 'Самовар', 4), ('P-7', 'Поднос', 0), ('C-6', NULL, 12); COMMIT;"
  } | sqlite3 www/shop.db
  cat >www/index.php <<PHP
<?php
\$_SERVER['HTTP_ACCEPT_LANGUAGE'] = 'ru';
function adminer_object() {
  class Shop extends Adminer {
    function head() { echo script('verifyVersion = function () {};'); return true; }
    function credentials() { return ['', '', '']; }
    function login(\$user, \$password) { return \$user === 'alice' && \$password === '$password'; }
    function loginFormField(\$name, \$heading, \$value) {
      \$fixed = ['driver' => 'sqlite', 'server' => '', 'db' => 'shop.db'];
      return isset(\$fixed[\$name]) ? "<input type=hidden name='auth[\$name]' value='\$fixed[\$name]'>" : \$heading . \$value;
    }
  }
  return new Shop;
}
include '/usr/share/adminer/adminer.php';
PHP
  PHP_CLI_SERVER_WORKERS=4 serve / php -d "session.save_path=$dir/sessions" -d "upload_tmp_dir=$dir/sessions" -S "127.0.0.1:$port" -t www
}

main "$@"
