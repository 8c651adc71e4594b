# Each file NAME.* that fits the pattern becomes the C string PREFIXNAME, which `header` declares.
function(embed_texts target header prefix pattern)
  file(GLOB texts CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${texts})

  set(definitions "#include \"${header}\"\n")
  foreach(text IN LISTS texts)
    get_filename_component(name ${text} NAME_WE)
    file(READ ${text} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND definitions "const char ${prefix}${name}[] = \"${bytes}\";\n")
  endforeach()

  file(CONFIGURE OUTPUT ${prefix}texts.c CONTENT "${definitions}" @ONLY)
  target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/${prefix}texts.c)
endfunction()
