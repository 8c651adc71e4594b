/* What pages call their controls, in markup and in many languages. These words tell apart controls
 * that are built alike, as a search box and a box for a new note may be. */
#pragma once

/* The formatter takes a letter of several bytes for several columns. */
/* clang-format off */
#define SC_SEARCH_WORDS \
    "(?i)(?<!\\bre)search|filter|filtr|query|keyword|magnif|lookup|\\b(find|q|kw|ara|arama|hae|" \
    "haku|cari|cauta|tìm)\\b|such(e|b|f|w)|finden|cherch|busca|búsq|busq|cerca|pesquis|procur|" \
    "zoek|sök|søk|søg|szuk|hled|hľad|keres|căut|otsi|ieško|meklē|traži|išči|поиск|найти|искать|" \
    "фильтр|пошук|шукати|търс|претра|αναζήτ|بحث|جستجو|חיפוש|חפש|खोज|ค้นหา|検索|搜索|搜尋|查询|" \
    "查詢|검색|🔍|🔎"

#define SC_ACTION_WORDS \
    "(?i)\\b(add|create|save|delete|remove|send|publish|subscribe|register|buy|pay|vote|sign.?up|" \
    "speichern|löschen|senden|hinzufügen|enregistrer|supprimer|ajouter|guardar|eliminar|añadir|" \
    "salva|salvar|opslaan|zapisz|usuń)\\b|сохранить|удалить|добавить|保存|删除|削除|追加|저장|" \
    "삭제"

#define SC_CLEAR_WORDS "(?i)clear|reset|close|cancel|advanced|voice|option|setting|help"

#define SC_MAIN_BUTTON_MARKS "(?i)primary"

#define SC_SIGN_IN_WORDS \
    "(?i)log.?(in|on)|sign.?in|\\bauth\\b|sessions?/new|anmeld|einlog|connexion|connecter|" \
    "iniciar.?ses|acceder|accedi|entrar|inlogg|logga.?in|logg.?inn|kirjaudu|zaloguj|přihl|" \
    "bejelentk|giriş|masuk|đăng nhập|" \
    "войти|вход|увійти|σύνδεση|دخول|התחבר|ログイン|登录|登入|로그인"
/* clang-format on */
