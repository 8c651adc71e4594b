# The command line and the servers. All but main() is a library, for the sake of unit tests.
file(GLOB front_sources CONFIGURE_DEPENDS src/front/cli/*.c src/front/mcp/*.c
     src/front/serve/*.c)
list(FILTER front_sources EXCLUDE REGEX "/main\\.c$")
add_library(sitecall_front STATIC ${front_sources})
target_link_libraries(sitecall_front PUBLIC sitecall_core)
# `serve` opens libmicrohttpd when it starts, so that no other command pays for it.
target_include_directories(sitecall_front SYSTEM PRIVATE ${MICROHTTPD_INCLUDE_DIRS})
embed_texts(sitecall_front serve/page.h sc_page_ src/front/serve/page/*)

# The objects are named, since an archive would not keep their order.
add_executable(sitecall src/front/cli/main.c $<TARGET_OBJECTS:sitecall_core>)
target_link_libraries(sitecall PRIVATE sitecall_front)
# For the hook in main.c that GnuTLS looks for; every other symbol is hidden.
set_target_properties(sitecall PROPERTIES ENABLE_EXPORTS ON)
# Packed relocations are less to read at each start. Both the linker and the loader must know them.
if(NOT CMAKE_CROSSCOMPILING)
  include(CheckSourceRuns)
  set(CMAKE_REQUIRED_LINK_OPTIONS -pie -Wl,-z,pack-relative-relocs -Wl,--fatal-warnings)
  check_source_runs(C "int one = 1, *volatile at = &one; int main(void) { return *at - 1; }"
                    PACKED_RELOCATIONS_WORK)
  unset(CMAKE_REQUIRED_LINK_OPTIONS)
endif()
if(PACKED_RELOCATIONS_WORK)
  target_link_options(sitecall PRIVATE -Wl,-z,pack-relative-relocs)
endif()
install(TARGETS sitecall)

include(cmake/library.cmake)
include(cmake/package.cmake)
