# Finds libFuzzer's runtime without its main(), and defines the target
# LibFuzzer::LibFuzzer. It comes with clang, but links with GCC too.

if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  set(LibFuzzer_CLANG ${CMAKE_CXX_COMPILER})
else()
  find_program(LibFuzzer_CLANG clang)
endif()
execute_process(COMMAND ${LibFuzzer_CLANG} -print-resource-dir
  OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(GLOB folders ${resources}/lib/linux ${resources}/lib/${CMAKE_SYSTEM_PROCESSOR}-*)
find_library(LibFuzzer_LIBRARY
  NAMES clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR} clang_rt.fuzzer_no_main
  HINTS ${folders})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibFuzzer REQUIRED_VARS LibFuzzer_LIBRARY
  REASON_FAILURE_MESSAGE "Install clang and its compiler-rt, or set LibFuzzer_LIBRARY.")

if(LibFuzzer_FOUND AND NOT TARGET LibFuzzer::LibFuzzer)
  add_library(LibFuzzer::LibFuzzer STATIC IMPORTED)
  set_target_properties(LibFuzzer::LibFuzzer PROPERTIES IMPORTED_LOCATION ${LibFuzzer_LIBRARY})
endif()
