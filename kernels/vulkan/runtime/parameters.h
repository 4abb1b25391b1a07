// The uniform block of shaders/parameters.glsl, which describes its fields.

#ifndef OPSIEVE_KERNELS_VULKAN_RUNTIME_PARAMETERS_H_
#define OPSIEVE_KERNELS_VULKAN_RUNTIME_PARAMETERS_H_

#include <array>
#include <cstdint>

#include "absl/status/statusor.h"
#include "kernels/vulkan/call.h"
#include "kernels/vulkan/runtime/layout.h"
#include "kernels/vulkan/runtime/staging.h"

namespace opsieve::vulkan {

// The alignments are those of std140.
struct Parameters {
  struct alignas(16) Operand {
    Coord texels;
    Coord lane_step;
    int32_t storage;
    int32_t packed_dim;
    int32_t is_half;
    int32_t offset;
  };

  struct alignas(16) Axis {
    std::array<Coord, kMaxOperands> steps;
    int32_t size;
    int32_t lane_step;
  };

  std::array<Operand, kMaxOperands> operands;
  std::array<Axis, kMaxRank> axes;
  std::array<float, 4> scalars;
  int32_t outer_rank;
  int32_t rank;
  int32_t outer_count;
  int32_t inner_count;
  int32_t lane_count;
  int32_t team_size;
};

// The output must not be empty.
absl::StatusOr<Parameters> MakeParameters(const Call& call, const Slots& slots);

int64_t CountWorkgroups(Schedule schedule, const Parameters& parameters);

}  // namespace opsieve::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_RUNTIME_PARAMETERS_H_
