# src/io/browser/page/NAME.js becomes the C string sc_script_NAME.
file(GLOB page_scripts CONFIGURE_DEPENDS src/io/browser/page/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_scripts})

set(definitions "#include \"browser/scripts.h\"\n")
foreach(script IN LISTS page_scripts)
  get_filename_component(name ${script} NAME_WE)
  file(READ ${script} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND definitions "const char sc_script_${name}[] = \"${bytes}\";\n")
endforeach()

file(CONFIGURE OUTPUT page_scripts.c CONTENT "${definitions}" @ONLY)
target_sources(sitecall_core PRIVATE ${PROJECT_BINARY_DIR}/page_scripts.c)
