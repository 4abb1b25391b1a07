find_package(GTest CONFIG REQUIRED)

# Test code spends its time in opsieve, and builds much faster this way.
add_compile_options(-O0)

# Each file of ops/ is a TORCH_LIBRARY of its own, as a user's would be.
file(GLOB op_sources CONFIGURE_DEPENDS ops/*.cc)
foreach(source IN LISTS op_sources)
  cmake_path(GET source STEM name)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE LibTorch::LibTorch)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  list(APPEND op_libraries ${name})
endforeach()

# Likewise, those that call opsieve.
file(GLOB plugin_sources CONFIGURE_DEPENDS plugins/*.cc)
foreach(source IN LISTS plugin_sources)
  cmake_path(GET source STEM name)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE opsieve::plugin)
  list(APPEND op_libraries ${name})
endforeach()

target_compile_options(labyrinth PRIVATE -g1)
target_compile_options(llm PRIVATE -O1)
target_compile_options(rounding PRIVATE -O1)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  target_compile_options(maze PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_options(counted PRIVATE -g -fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC opsieve_core GTest::gmock)
target_compile_definitions(test_support PRIVATE
  OPSIEVE_BINARY_DIR="${PROJECT_BINARY_DIR}"
  OPSIEVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  OPSIEVE_CXX="${CMAKE_CXX_COMPILER}"
  OPSIEVE_TORCH_INCLUDE_DIR="${LibTorch_INCLUDE_DIR}"
  OPSIEVE_TORCH_LIBRARY="${LibTorch_CPU_LIBRARY}")

# Dozens of repros are compiled, and most of that time would go to this header of theirs.
set(header ${CMAKE_CURRENT_BINARY_DIR}/repro.h)
file(CONFIGURE OUTPUT ${header} CONTENT "#include <ATen/core/dispatch/Dispatcher.h>\n")
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  set(early -fpch-instantiate-templates)
endif()
add_custom_command(OUTPUT ${header}.gch DEPFILE ${header}.d VERBATIM
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 ${early}
    -I ${LibTorch_INCLUDE_DIR} -MD -MF ${header}.d -c -x c++-header ${header} -o ${header}.gch)
target_sources(test_support PRIVATE ${header}.gch)

# One program for each folder of tests, run in `shards` parts.
function(opsieve_test name shards)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cc)
  opsieve_unite(sources ${name}_test)
  add_executable(${name}_test ${sources} ${PROJECT_SOURCE_DIR}/cli/sanitizer_options.cc)
  target_link_libraries(${name}_test PRIVATE test_support ${layers} GTest::gtest_main)
  add_dependencies(${name}_test opsieve_main fixed_tolerance examples ${op_libraries})
  foreach(shard RANGE 1 ${shards})
    math(EXPR index "${shard} - 1")
    add_test(NAME ${name}/${shard} COMMAND ${name}_test --gtest_brief=1)
    set_tests_properties(${name}/${shard} PROPERTIES
      ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}" TIMEOUT 1800)
  endforeach()
endfunction()

opsieve_test(core 1)
opsieve_test(kernels 1)
opsieve_test(generators 2)
opsieve_test(properties 2)
opsieve_test(engine 1)
opsieve_test(cli 4)
opsieve_test(subjects 2)
opsieve_test(cuda 1)
add_library(cuda_softmax MODULE)
opsieve_cuda_host_sources(cuda_softmax ../examples/cuda_softmax/softmax.cu cuda/divergent_op.cu)
target_link_libraries(cuda_softmax PRIVATE LibTorch::LibTorch)
opsieve_cuda_host_sources(cuda_test cuda/language_test.cu cuda/threads_test.cu)
add_dependencies(cuda_test cuda_softmax)

add_executable(user_tests programs/user_tests.cc ${PROJECT_SOURCE_DIR}/cli/sanitizer_options.cc)
target_link_libraries(user_tests PRIVATE opsieve::gtest opsieve::rapidcheck
  "$<$<BOOL:${OPSIEVE_SANITIZE}>:${layers}>")
if(TARGET subjects_test)
  add_dependencies(subjects_test user_tests)
endif()

if(OPSIEVE_INSTALL)
  add_subdirectory(package)
endif()

if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  add_subdirectory(fuzz)
endif()

if(TARGET fuzz_targets)
  add_subdirectory(fuzz_targets)
endif()

add_test(NAME layers COMMAND python3 -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/toolchain)

add_subdirectory(docs)
add_subdirectory(gpu)
add_subdirectory(reports)
