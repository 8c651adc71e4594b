# Puts specs/KIND/NAME.json, with its notes in NAME.md, inside the library (src/io/store/bundled.h).

# Sets `result` to the file's bytes as a C string literal; an empty one if there is no such file.
function(file_as_literal path result)
  set(hex "")
  if(EXISTS ${path})
    file(READ ${path} hex HEX)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endif()
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set(${result} "\"${escaped}\"" PARENT_SCOPE)
endfunction()

file(GLOB bundled_files CONFIGURE_DEPENDS specs/*/*.json specs/*/*.md)
list(FILTER bundled_files INCLUDE REGEX "\\.json$")
set(bundles "")
foreach(path IN LISTS bundled_files)
  cmake_path(GET path STEM LAST_ONLY name)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET folder FILENAME kind)
  string(TOUPPER ${kind} kind)
  file_as_literal(${path} spec)
  file_as_literal(${folder}/${name}.md notes)
  string(APPEND bundles "    {\"${name}\", SC_BUNDLE_${kind}, ${spec}, ${notes}},\n")
endforeach()

file(CONFIGURE OUTPUT bundles.c @ONLY CONTENT
     "#include \"store/bundled.h\"\n\nconst ScBundle sc_bundles[] = {\n@bundles@    {0},\n};\n")
target_sources(sitecall_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/bundles.c)
