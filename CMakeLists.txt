cmake_minimum_required(VERSION 3.21)
project(sitecall VERSION 0.2.0 DESCRIPTION "Turns websites into typed operations" LANGUAGES C)

option(SITECALL_WERROR "Treat warnings as errors" OFF)
set(SITECALL_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(CTest)
include(GNUInstallDirs)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wstrict-prototypes
                    -Wmissing-prototypes -Wwrite-strings -Wno-missing-field-initializers)
if(CMAKE_C_COMPILER_ID MATCHES "Clang")
  # Clang calls a variable unused when its only job is to be cleaned up. GCC keeps the check.
  add_compile_options(-Wno-unused-variable)
endif()
if(SITECALL_WERROR)
  add_compile_options(-Werror)
endif()
if(SITECALL_SANITIZE)
  add_compile_options(-fsanitize=${SITECALL_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SITECALL_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
# At each start the loader seeks 10,000 symbols in the libraries, in this order. Most are found in
# the first two.
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
                  libcrypto sqlite3 glib-2.0>=2.68 libcurl>=7.80 libpcre2-8 gumbo libpsl
                  zlib libbrotlidec libzstd)
# These are opened on first use (src/core/base/library.h), so only their headers are needed.
pkg_check_modules(EXPAT REQUIRED expat>=2.4)
pkg_check_modules(ICU REQUIRED icu-i18n>=67)
pkg_check_modules(LZ4 REQUIRED liblz4)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.73)

# Everything below the front ends.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/core/*.c src/io/*.c src/jobs/*.c
     src/front/action/*.c)
# The folders that a healthy call does not enter are linked first. Those that it does then lie
# together, and it pages in less of the program.
set(aside ${core_sources})
list(FILTER aside INCLUDE REGEX "/src/(core/(article|controls|dataset|html|infer|proof|recording|\
repair|selector|table|value)|io/(browser|mirror)|jobs/(bulk|catalog|heal|health|learn|record))/")
list(REMOVE_ITEM core_sources ${aside})
add_library(sitecall_core STATIC ${aside} ${core_sources})
target_include_directories(sitecall_core PUBLIC src/core src/io src/jobs src/front include)
target_compile_definitions(sitecall_core PUBLIC _GNU_SOURCE SC_VERSION="${PROJECT_VERSION}"
                           GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68
                           GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68)
target_link_libraries(sitecall_core PUBLIC PkgConfig::LIBRARIES m ${CMAKE_DL_LIBS})
target_include_directories(sitecall_core SYSTEM PRIVATE ${EXPAT_INCLUDE_DIRS} ${CSV_INCLUDE_DIR}
                           ${ICU_INCLUDE_DIRS} ${LZ4_INCLUDE_DIRS})

include(cmake/bundled_specs.cmake)
include(cmake/embed_texts.cmake)
embed_texts(sitecall_core browser/scripts.h sc_script_ src/io/browser/page/*.js)
include(cmake/programs.cmake)
include(cmake/registry.cmake)
include(cmake/bench.cmake)

if(BUILD_TESTING)
  include(cmake/unit_tests.cmake)
endif()
if(SITECALL_SANITIZE MATCHES "fuzzer")
  include(cmake/fuzz_targets.cmake)
endif()
