#!/usr/bin/env bash
# Traefik's dashboard: React, fragment routes, endless scroll with the next page in a header, HTTP Basic.
# Login: alice / correct-horse-42.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

install() {
  [ -x "$app/bin/traefik" ] || conda_install traefik=3.7.1
}

launch() {
  local i team teams=(shop blog shop wiki mail shop blog) more
  {
    cat <<EOF2
[http.routers.dashboard]
rule = "Host(\`127.0.0.1\`)"
service = "api@internal"
middlewares = ["staff", "local-only"]
[http.middlewares]
staff.basicAuth.users = ["alice:$(openssl passwd -apr1 "$password")"]
# The dashboard would fetch an advertisement from its maker's site.
local-only.headers.contentSecurityPolicy = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
squeeze.compress = {}
throttle.rateLimit.average = 50
strip-api.stripPrefix.prefixes = ["/api"]
strip-legacy.stripPrefix.prefixes = ["/old", "/v1"]
[http.routers.cafe]
rule = "Host(\`menu.test\`) && Query(\`dish\`, \`crème brûlée\`)"
service = "shop"
[http.routers.old-forum]
rule = "Host(\`forum.test\`)"
service = "forum"
[http.routers.old-gallery]
rule = "Host(\`gallery.test\`)"
service = "gallery"
[http.services]
shop.loadBalancer.servers = [{url = "http://127.0.0.1:9101"}, {url = "http://127.0.0.1:9102"}, {url = "http://127.0.0.1:9103"}]
blog.loadBalancer.servers = [{url = "http://127.0.0.1:9201"}, {url = "http://127.0.0.1:9202"}]
wiki.loadBalancer.servers = [{url = "http://127.0.0.1:9301"}]
mail.loadBalancer.servers = [{url = "http://127.0.0.1:9401"}, {url = "http://127.0.0.1:9402"}]
EOF2
    for i in {01..56}; do
      team=${teams[10#$i % 7]} more=
      ((10#$i % 4)) || more=" && PathPrefix(\`/v$((10#$i / 4))\`)"
      printf '[http.routers.%s]\nrule = "%s"\nservice = "%s"\n' "$team-$i" "Host(\`$team$i.test\`)$more" "$team"
      ((10#$i % 3)) || echo 'middlewares = ["squeeze", "throttle"]'
    done
  } >routes.toml
  serve / "$app/bin/traefik" "--entrypoints.web.address=127.0.0.1:$port" --api.dashboard --api.disabledashboardad \
    "--providers.file.filename=$dir/routes.toml" --global.checknewversion=false --global.sendanonymoususage=false
  curl -fsS --retry 15 --retry-delay 1 --retry-all-errors -u "alice:$password" -o /dev/null "$url/api/overview" 2>/dev/null
}

main "$@"
