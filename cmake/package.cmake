# The manual, the completions and the Debian package: `cpack` in the build folder makes it.

# Installs what the program prints for the arguments after `folder`.
function(install_printed name folder)
  string(MAKE_C_IDENTIFIER ${name} target)
  set(file ${PROJECT_BINARY_DIR}/share/${name})
  add_custom_command(OUTPUT ${file}
                     COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/share
                     COMMAND sitecall ${ARGN} > ${file}
                     DEPENDS sitecall)
  add_custom_target(print_${target} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${folder})
endfunction()

install_printed(sitecall.1 ${CMAKE_INSTALL_MANDIR}/man1 man)
install_printed(sitecall ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completions bash)
install_printed(sitecall.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completions fish)
# Debian's zsh looks in vendor-completions, and every other in site-functions.
install_printed(_sitecall ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completions zsh)
install(FILES ${PROJECT_BINARY_DIR}/share/_sitecall
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)

install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)
install(DIRECTORY skills DESTINATION ${CMAKE_INSTALL_DATADIR}/sitecall)

install(FILES packages/debian/sitecall.service DESTINATION lib/systemd/system)
install(FILES packages/debian/sitecall.conf DESTINATION lib/sysusers.d)

# The program that packages/build.py ships with its libraries. Unlike a RUNPATH, an RPATH also
# holds for the libraries' own libraries.
add_executable(sitecall_portable src/front/cli/main.c $<TARGET_OBJECTS:sitecall_core>)
target_link_libraries(sitecall_portable PRIVATE sitecall_front)
target_link_options(sitecall_portable PRIVATE -s -Wl,--disable-new-dtags)
set_target_properties(sitecall_portable PROPERTIES OUTPUT_NAME sitecall RUNTIME_OUTPUT_DIRECTORY portable
                      ENABLE_EXPORTS ON BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH "$ORIGIN/../lib/sitecall")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "sitecall maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION
    "sitecall watches a site's own page make a request, stores that request as\n\
data, and from then on answers over plain HTTP. It is a command, a C library,\n\
an MCP server and an HTTP server.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
string(REGEX MATCH "^[0-9]+" icu_major ${ICU_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libicu${icu_major}, ca-certificates, libexpat1 (>= 2.4), libcsv3, liblz4-1, libmicrohttpd12")
# Learning needs a browser, which takes private roots through p11-kit, and importing a login needs
# secret-tool; calling needs none of them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "chromium-headless-shell | chromium | google-chrome-stable, chromium-sandbox | google-chrome-stable, \
libsecret-tools, p11-kit-modules")
include(CPack)
