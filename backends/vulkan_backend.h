// The bundled Vulkan shaders.

#ifndef OPSIEVE_BACKENDS_VULKAN_BACKEND_H_
#define OPSIEVE_BACKENDS_VULKAN_BACKEND_H_

#include "backends/backend.h"

namespace opsieve {

BackendInfo VulkanBackendInfo();

}  // namespace opsieve

#endif  // OPSIEVE_BACKENDS_VULKAN_BACKEND_H_
