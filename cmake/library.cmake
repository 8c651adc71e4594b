# libsitecall. Its paths are relative to its own folder, so an installed tree can be moved.
file(RELATIVE_PATH bin_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

add_library(libsitecall SHARED src/front/library/library.c)
target_link_libraries(libsitecall PRIVATE sitecall_core ${CMAKE_DL_LIBS})
target_include_directories(libsitecall INTERFACE include)
target_compile_definitions(libsitecall PRIVATE SC_BIN_FROM_LIB="${bin_from_lib}")
set_target_properties(libsitecall PROPERTIES OUTPUT_NAME sitecall VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})
configure_file(cmake/sitecall.pc.in sitecall.pc @ONLY)

install(TARGETS libsitecall)
install(FILES include/sitecall.h TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/sitecall.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

add_executable(example_rows examples/rows.c)
target_link_libraries(example_rows PRIVATE libsitecall)
