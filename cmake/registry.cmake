# The registry. All but its HTTP server and main() is a library, for tests and the benchmark.
file(GLOB registry_sources CONFIGURE_DEPENDS src/front/registry/*.c)
list(FILTER registry_sources EXCLUDE REGEX "/(main|server)\\.c$")
add_library(sitecall_registry STATIC ${registry_sources})
target_link_libraries(sitecall_registry PUBLIC sitecall_core)

add_executable(sitecall-registry src/front/registry/main.c src/front/registry/server.c)
target_link_libraries(sitecall-registry PRIVATE sitecall_registry PkgConfig::MICROHTTPD)
install(TARGETS sitecall-registry)
