# tests/fuzz/NAME.c becomes the libFuzzer program fuzz/NAME. scripts/fuzz runs them.
file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*.c)
add_custom_target(fuzz_targets)

foreach(source IN LISTS fuzz_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE sitecall_core -fsanitize=fuzzer)
  set_target_properties(fuzz_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY fuzz)
  add_dependencies(fuzz_targets fuzz_${name})
endforeach()

target_link_libraries(fuzz_serve PRIVATE sitecall_front)
