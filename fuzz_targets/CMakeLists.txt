# The bundled targets are one program under many names, in fuzz_targets/ of the build folder.
opsieve_fuzz_program(fuzz_targets entry.cc)
set_target_properties(fuzz_targets PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_NAME all SUFFIX .bin)
# A family may have gone.
add_custom_command(TARGET fuzz_targets PRE_LINK COMMAND sh -c "rm -f *_fuzzer*" VERBATIM)
if(NOT OPSIEVE_BUILD_TESTS)
  set_target_properties(fuzz_targets PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
