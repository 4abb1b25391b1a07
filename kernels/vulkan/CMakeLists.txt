find_package(absl CONFIG REQUIRED)
find_package(Vulkan 1.4 REQUIRED)  # The headers. Devices need only 1.2.
find_path(OPSIEVE_VMA_INCLUDE_DIR vk_mem_alloc.h PATH_SUFFIXES vma REQUIRED)
find_path(OPSIEVE_SHADERC_INCLUDE_DIR shaderc/shaderc.hpp REQUIRED)
find_library(OPSIEVE_SHADERC_LIBRARY NAMES shaderc_shared shaderc REQUIRED)

# The shaders become rows of a table in runtime/compiler.cc.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.comp shaders/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(rows "")
foreach(shader IN LISTS shaders)
  cmake_path(GET shader FILENAME name)
  file(READ ${shader} text)
  string(APPEND rows "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded_shaders.inc CONTENT "@rows@" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(opsieve_vulkan_kernels STATIC ${sources})
set_target_properties(opsieve_vulkan_kernels PROPERTIES
  POSITION_INDEPENDENT_CODE ON)
target_compile_features(opsieve_vulkan_kernels PUBLIC cxx_std_20)
target_compile_definitions(opsieve_vulkan_kernels PRIVATE
  VMA_STATS_STRING_ENABLED=0
  VULKAN_HPP_NO_CONSTRUCTORS
  VULKAN_HPP_NO_SPACESHIP_OPERATOR)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
target_include_directories(opsieve_vulkan_kernels PUBLIC ${root})
target_include_directories(opsieve_vulkan_kernels SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}
  ${OPSIEVE_SHADERC_INCLUDE_DIR}
  ${OPSIEVE_VMA_INCLUDE_DIR})
target_link_libraries(opsieve_vulkan_kernels
  PUBLIC absl::inlined_vector absl::span absl::statusor
  PRIVATE absl::status_macros absl::strings Vulkan::Vulkan
          ${OPSIEVE_SHADERC_LIBRARY})
