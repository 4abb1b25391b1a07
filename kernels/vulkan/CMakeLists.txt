find_package(Vulkan 1.4 REQUIRED)  # The headers. Devices need only 1.2.
find_package(SPIRV-Headers CONFIG REQUIRED)
find_package(SPIRV-Tools CONFIG REQUIRED)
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
# Apart, so that an edited shader is quick to build, and VMA is compiled only once.
list(FILTER sources EXCLUDE REGEX "/(compiler|vma).cc$")
opsieve_unite(sources vulkan)
add_library(opsieve_vulkan_kernels SHARED ${sources} runtime/compiler.cc runtime/vma.cc)
target_compile_definitions(opsieve_vulkan_kernels PUBLIC
  VMA_STATS_STRING_ENABLED=0
  VULKAN_HPP_NO_CONSTRUCTORS
  VULKAN_HPP_NO_SPACESHIP_OPERATOR)
target_include_directories(opsieve_vulkan_kernels SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}
  ${OPSIEVE_SHADERC_INCLUDE_DIR}
  ${OPSIEVE_VMA_INCLUDE_DIR})
target_link_libraries(opsieve_vulkan_kernels
  PUBLIC opsieve_kernels SPIRV-Headers::SPIRV-Headers SPIRV-Tools Vulkan::Vulkan
  PRIVATE absl::cleanup ${OPSIEVE_SHADERC_LIBRARY} ${CMAKE_DL_LIBS})
