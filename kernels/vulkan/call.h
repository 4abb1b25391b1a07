// What an operator asks of a Device: a shader, run over an iteration space.
//
// As in einsum, each dimension of each operand follows one axis of the space,
// so a matrix product is (0, 2) x (2, 1) -> (0, 1) with axis 2 reduced. A
// dimension of size 1 is broadcast along its axis.

#ifndef OPSIEVE_KERNELS_VULKAN_CALL_H_
#define OPSIEVE_KERNELS_VULKAN_CALL_H_

#include <array>
#include <bitset>
#include <string>

#include "absl/container/inlined_vector.h"
#include "kernels/vulkan/tensor.h"

namespace opsieve::vulkan {

inline constexpr int kMaxInputs = 3;
inline constexpr int kMaxOperands = kMaxInputs + 1;

// The axis that each dimension of a tensor follows.
using Axes = absl::InlinedVector<int, kMaxRank>;
using AxisSet = std::bitset<kMaxRank>;

struct Operand {
  Tensor tensor;
  Axes axes;
};

// How a workgroup's invocations share the texels of the space.
enum class Schedule {
  kTexels,  // An invocation for each texel.
  kTeams,   // A team for each position on the axes that are not reduced.
  kTiles,   // A workgroup for each square of the last two such axes.
};

struct Call {
  // GLSL with no #version line. It may include the files of shaders/. Each
  // distinct text is one pipeline.
  std::string shader;
  Schedule schedule = Schedule::kTexels;
  Sizes space;
  AxisSet reduced;
  absl::InlinedVector<Operand, kMaxInputs> inputs;
  Operand output;  // Has no bytes.
  std::array<double, 4> scalars = {};
};

}  // namespace opsieve::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_CALL_H_
