#include "kernels/vulkan/runtime/parameters.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"

namespace opsieve::vulkan {
namespace {

// The shaders use the same values.
constexpr int kGroupSize = 64;
constexpr int kTileSize = 8;
constexpr int kOffsetUnit = 8;

// A team member with fewer terms than this costs more than it saves.
constexpr int kTermsPerMember = 8;

constexpr int kNoAxis = -1;

const Operand& OperandOf(const Call& call, size_t slot) {
  return slot == 0 ? call.output : call.inputs[slot - 1];
}

// The axis along which the output is packed. Every operand is loaded four steps
// of it at a time.
int LaneAxis(const Operand& output) {
  const Tensor& tensor = output.tensor;
  const int dim =
      std::ssize(tensor.sizes) - 1 - static_cast<int>(tensor.placement.packing);
  return dim < 0 || tensor.sizes[dim] == 1 ? kNoAxis : output.axes[dim];
}

Coord StepAlong(const Operand& operand, int axis) {
  const auto* found = std::ranges::find(operand.axes, axis);
  if (found == operand.axes.end()) return {};
  return Step(operand.tensor.sizes, found - operand.axes.begin());
}

Parameters::Operand DescribeOperand(const Operand& operand, const Slot& slot,
                                    int lane_axis) {
  return {.texels = slot.layout.texels(),
          .lane_step = StepAlong(operand, lane_axis),
          .storage = static_cast<int32_t>(slot.layout.storage()),
          .packed_dim = slot.layout.packed(),
          .is_half = slot.layout.type() == ElementType::kFloat16,
          .offset = static_cast<int32_t>(slot.data() / kOffsetUnit)};
}

Parameters::Axis DescribeAxis(const Call& call, int axis, int lane_axis) {
  const int stride = axis == lane_axis ? kLanes : 1;
  Parameters::Axis result = {};
  const int64_t size = call.space[axis];
  result.size = axis == lane_axis ? DivideUp(size, kLanes) : size;
  result.lane_step = axis == lane_axis ? kLanes : 0;
  for (size_t slot = 0; slot <= call.inputs.size(); ++slot) {
    result.steps[slot] = StepAlong(OperandOf(call, slot), axis);
    for (int32_t& step : result.steps[slot]) step *= stride;
  }
  return result;
}

// Appends the reduced axes or the others, last first, and returns how many
// positions they span.
absl::StatusOr<int32_t> AppendAxes(const Call& call, bool reduced,
                                   int lane_axis, Parameters& parameters) {
  Sizes sizes;
  for (int axis = std::ssize(call.space) - 1; axis >= 0; --axis) {
    if (call.reduced[axis] != reduced) continue;
    const Parameters::Axis described = DescribeAxis(call, axis, lane_axis);
    parameters.axes[parameters.rank++] = described;
    sizes.push_back(axis == lane_axis ? described.size : call.space[axis]);
  }
  if (const auto count = CountElements(sizes)) return *count;
  return absl::UnimplementedError("the call is beyond 32-bit indexing");
}

absl::StatusOr<float> ToFloat(double value) {
  if (std::isfinite(value) &&
      std::abs(value) > std::numeric_limits<float>::max()) {
    return absl::UnimplementedError(
        absl::StrCat("the scalar ", value, " is beyond float32"));
  }
  return static_cast<float>(value);
}

int TeamSize(int terms) {
  return std::bit_floor<uint32_t>(
      std::clamp(terms / kTermsPerMember, 1, kGroupSize));
}

}  // namespace

absl::StatusOr<Parameters> MakeParameters(const Call& call,
                                          const Slots& slots) {
  if (call.space.size() > kMaxRank) {
    return absl::UnimplementedError("the call has too many axes");
  }
  const int lane_axis = LaneAxis(call.output);
  Parameters p = {};
  for (size_t i = 0; i < slots.size(); ++i) {
    p.operands[i] = DescribeOperand(OperandOf(call, i), slots[i], lane_axis);
  }
  for (size_t i = 0; i < call.scalars.size(); ++i) {
    ABSL_ASSIGN_OR_RETURN(p.scalars[i], ToFloat(call.scalars[i]));
  }
  ABSL_ASSIGN_OR_RETURN(p.outer_count, AppendAxes(call, false, lane_axis, p));
  p.outer_rank = p.rank;
  ABSL_ASSIGN_OR_RETURN(p.inner_count, AppendAxes(call, true, lane_axis, p));
  p.lane_count = lane_axis == kNoAxis ? 1 : call.space[lane_axis];
  p.team_size = call.schedule == Schedule::kTeams ? TeamSize(p.inner_count) : 1;
  return p;
}

int64_t CountWorkgroups(Schedule schedule, const Parameters& parameters) {
  if (schedule == Schedule::kTiles) {
    return DivideUp(parameters.axes[0].size, kTileSize) *
           DivideUp(parameters.axes[1].size, kTileSize);
  }
  return DivideUp(parameters.outer_count, kGroupSize / parameters.team_size);
}

}  // namespace opsieve::vulkan
