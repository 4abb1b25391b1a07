cmake_minimum_required(VERSION 4.4)
file(STRINGS opsieve/version.h version REGEX "define OPSIEVE_VERSION_STRING")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(opsieve VERSION ${version} LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "opsieve needs GCC 16 or newer, and this is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(OPSIEVE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(OPSIEVE_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(OPSIEVE_PYTHON "Build the Python package, for the back ends that need it" OFF)
option(OPSIEVE_INSTALL "Make the rules that install opsieve" ${PROJECT_IS_TOP_LEVEL})

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

find_package(LibTorch 2.11 REQUIRED)
find_package(LibFuzzer REQUIRED)
find_package(Capstone REQUIRED)
foreach(package absl CLI11 cpptrace indicators inja nlohmann_json rapidcheck re2)
  find_package(${package} CONFIG REQUIRED)
endforeach()
# Its headers use std::aligned_storage, which C++23 deprecates.
target_compile_options(rapidcheck INTERFACE -Wno-deprecated-declarations)

# Fills are part of the case format, so no compiler may fuse their arithmetic.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare)
if(OPSIEVE_SANITIZE)
  # The vptr check needs type information that LibTorch does not export.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
endif()

include(Unite)
add_subdirectory(kernels)

# One object library for each folder, which may use only what it names.
function(opsieve_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/(cli/main|cli/sanitizer_options|fuzz_targets/entry).cc$")
  opsieve_unite(sources ${name})
  add_library(opsieve_${name} OBJECT ${sources})
  target_link_libraries(opsieve_${name} PUBLIC ${ARGN})
  # Plug-ins call into the library, but never replace its functions.
  set_target_properties(opsieve_${name} PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(opsieve_${name} PRIVATE -fno-semantic-interposition)
  set(layers ${layers} opsieve_${name} PARENT_SCOPE)
endfunction()

set(core_libraries absl::absl_check absl::btree absl::cleanup absl::inlined_vector absl::no_destructor
  absl::statusor absl::str_format absl::strings absl::time nlohmann_json::nlohmann_json re2::re2)
opsieve_layer(core ${core_libraries})
opsieve_layer(generators opsieve_core)
opsieve_layer(backends opsieve_core opsieve_vulkan_kernels opsieve_cuda_kernels_all LibTorch::LibTorch ${CMAKE_DL_LIBS})
opsieve_layer(properties opsieve_core)
opsieve_layer(subjects opsieve_core LibTorch::LibTorch)
opsieve_layer(engine opsieve_core opsieve_vulkan_kernels cpptrace::cpptrace indicators::indicators pantor::inja rapidcheck
  Capstone::Capstone LibFuzzer::LibFuzzer)
opsieve_layer(testing opsieve_core LibTorch::LibTorch rapidcheck)
opsieve_layer(cli opsieve_core CLI11::CLI11)
opsieve_layer(fuzz_targets opsieve_core)
target_include_directories(opsieve_core PUBLIC ${PROJECT_SOURCE_DIR})
# For the names of SPIR-V's capabilities.
target_compile_definitions(opsieve_backends PRIVATE SPV_ENABLE_UTILITY_CODE)
cmake_path(SET vulkan_data NORMALIZE ${Vulkan_LIBRARY}/../../share/vulkan)
file(REAL_PATH ${vulkan_data} vulkan_data)
target_compile_definitions(opsieve_cli PRIVATE OPSIEVE_VULKAN_DATA="${vulkan_data}")

# The templates of repros and reports become string literals.
file(GLOB templates CONFIGURE_DEPENDS engine/templates/*.in)
foreach(template IN LISTS templates)
  cmake_path(GET template STEM LAST_ONLY name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${template})
  file(READ ${template} text)
  file(CONFIGURE OUTPUT generated/engine/templates/${name}.inc CONTENT "R\"template(@text@)template\"" @ONLY)
endforeach()
target_include_directories(opsieve_engine PRIVATE ${PROJECT_BINARY_DIR}/generated)

add_executable(opsieve_main cli/main.cc cli/sanitizer_options.cc)
set_target_properties(opsieve_main PROPERTIES OUTPUT_NAME opsieve)
target_include_directories(opsieve_main PRIVATE ${PROJECT_SOURCE_DIR})
if(OPSIEVE_SANITIZE)
  # A sanitizer's own coverage hooks would hide libFuzzer's in a shared library.
  target_link_libraries(opsieve_main PRIVATE ${layers})
  set_target_properties(opsieve_main PROPERTIES ENABLE_EXPORTS ON)
  # So plug-ins find its functions in the program, and there is no package.
  add_library(opsieve INTERFACE)
  set(OPSIEVE_INSTALL OFF)
else()
  add_library(opsieve SHARED)
  target_link_libraries(opsieve PRIVATE ${layers})
  target_link_libraries(opsieve_main PRIVATE opsieve)
endif()
include(Package)
# The sanitize preset has no shared library for them. .clusterfuzzlite/build.sh builds them with sanitizers.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang AND NOT OPSIEVE_SANITIZE)
  add_subdirectory(fuzz_targets)
endif()

# The binary looks for its data where an installation would have it.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/opsieve)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus ${PROJECT_BINARY_DIR}/share/opsieve/corpus SYMBOLIC)

if(OPSIEVE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()

# An interpreter cannot load a library with sanitizers.
if(OPSIEVE_PYTHON AND NOT OPSIEVE_SANITIZE)
  add_subdirectory(python)
endif()
