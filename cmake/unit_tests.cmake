# tests/unit/FOLDER/NAME_test.c becomes the program and the test FOLDER_NAME_test.
# Every other C file under tests/unit is support code that any of them may use.
file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS tests/unit/*.c)
set(test_sources ${support_sources})
list(FILTER test_sources INCLUDE REGEX "_test\\.c$")
list(FILTER support_sources EXCLUDE REGEX "_test\\.c$")

add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC tests/unit)
target_link_libraries(test_support PUBLIC sitecall_front sitecall_registry)

foreach(source IN LISTS test_sources)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/tests/unit ${source})
  string(REGEX REPLACE "\\.c$" "" name ${name})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT G_SLICE=always-malloc)
endforeach()

add_executable(record_contract tests/contracts/record.c)
target_link_libraries(record_contract PRIVATE sitecall_core)
