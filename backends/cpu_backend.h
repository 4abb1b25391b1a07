// LibTorch's CPU kernels and users' custom operators, through the dispatcher.

#ifndef OPSIEVE_BACKENDS_CPU_BACKEND_H_
#define OPSIEVE_BACKENDS_CPU_BACKEND_H_

#include "backends/backend.h"

namespace opsieve {

// Starting it takes over LibTorch's CPU allocator for the whole process.
BackendInfo CpuBackendInfo();

}  // namespace opsieve

#endif  // OPSIEVE_BACKENDS_CPU_BACKEND_H_
