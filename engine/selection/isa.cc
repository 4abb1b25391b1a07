#include "engine/selection/isa.h"

#include <cstdlib>

#include "absl/strings/ascii.h"
#include "engine/workers/worker_process.h"

namespace opsieve {
namespace {

// What LibTorch compiles its kernels with. It runs them unchecked if told to.
bool CpuHas(std::string_view isa) {
#ifdef __x86_64__
  const bool avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (isa == "avx2") return avx2;
  if (isa == "avx512") {
    return avx2 && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq");
  }
#endif
  return isa == "default";
}

}  // namespace

std::vector<std::pair<std::string, std::string>> IsaEnvironment(
    std::string_view isa) {
  if (isa.empty()) return {};
  if (isa == "avx512") return {{"ATEN_CPU_CAPABILITY", "avx512"}};
  const bool avx2 = isa == "avx2";
  return {{"ATEN_CPU_CAPABILITY", std::string(isa)},
          {"ONEDNN_MAX_CPU_ISA", avx2 ? "AVX2" : "SSE41"},
          {"MKL_ENABLE_INSTRUCTIONS", avx2 ? "AVX2" : "SSE4_2"}};
}

absl::Status UseIsa(std::string_view isa) {
  if (isa.empty()) return absl::OkStatus();
  if (!CpuHas(isa))
    return UserError("--isa ", isa, ": this CPU lacks those instructions");
  for (const auto& [name, value] : IsaEnvironment(isa))
    setenv(name.c_str(), value.c_str(), /*replace=*/1);
  OPSIEVE_ASSIGN_OR_RETURN(const std::string description,
                           ProbeBackend(**FindBackend(kReferenceBackend), {}));
  if (absl::AsciiStrToLower(description).ends_with(isa))
    return absl::OkStatus();
  return UserError("--isa ", isa, ": ", description,
                   " has no such kernels, or chose its kernels earlier in this "
                   "process");
}

}  // namespace opsieve
