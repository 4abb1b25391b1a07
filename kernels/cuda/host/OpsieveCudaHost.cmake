# opsieve_cuda_host_sources(<target> <file.cu>...)
#
# Adds CUDA sources to a library or a program, and builds them with the C++
# compiler so that their kernels run on the host. See docs/reference/cuda.md.
function(opsieve_cuda_host_sources target)
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  set(launcher ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_for_host.py)

  # A C++ file includes each source, which other targets may still give to nvcc.
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE OUTPUT_VARIABLE path)
    if(NOT EXISTS ${path})
      message(FATAL_ERROR "opsieve_cuda_host_sources: there is no file ${path}")
    endif()
    string(MAKE_C_IDENTIFIER ${source} stem)
    set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${target}_sources/${stem}.cc)
    file(CONFIGURE OUTPUT ${wrapper} @ONLY CONTENT "#include <cuda_runtime.h>\n#include \"@path@\"\n")
    # libFuzzer steers by the counters.
    set_source_files_properties(${wrapper} TARGET_DIRECTORY ${target} PROPERTIES
      OBJECT_DEPENDS ${launcher}
      COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:Clang>:-fsanitize-coverage=inline-8bit-counters$<COMMA>pc-table>")
    target_sources(${target} PRIVATE ${wrapper})
  endforeach()

  get_property(launchers TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  if(launcher IN_LIST launchers)
    return()
  endif()
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER ${Python3_EXECUTABLE} ${launcher} ${launchers})
  set_property(TARGET ${target} PROPERTY DISABLE_PRECOMPILE_HEADERS ON)
  target_link_libraries(${target} PRIVATE opsieve::cuda_emulator)
  # These headers stand in for some of LibTorch's, and for a CUDA toolkit's.
  target_include_directories(${target} BEFORE PRIVATE
    $<TARGET_PROPERTY:opsieve::cuda_emulator,INTERFACE_INCLUDE_DIRECTORIES>)
  # A GPU faults on a misaligned access, and kernels pun types freely.
  target_compile_options(${target} BEFORE PRIVATE -g1 -fno-strict-aliasing -Wno-unknown-pragmas
    -fsanitize=alignment -fno-sanitize-recover=alignment
    $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed -Wno-unused-command-line-argument>)
  target_link_options(${target} PRIVATE
    LINKER:--wrap=__assert_fail,--wrap=__ubsan_handle_type_mismatch_v1_abort)
endfunction()
