#include "kernels/vulkan/runtime/staging.h"

#include <algorithm>
#include <string>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace opsieve::vulkan {
namespace {

// Copies to and from a texture start at a multiple of its texel size.
constexpr size_t kAlignment = 16;

absl::Status Beyond(const Tensor& tensor, std::string_view limit) {
  return absl::UnimplementedError(
      absl::StrCat("a tensor of sizes [", absl::StrJoin(tensor.sizes, ", "),
                   "] is beyond ", limit));
}

bool FitsTexture(const Layout& layout, const Limits& limits) {
  return layout.storage() == Storage::kBuffer ||
         std::ranges::max(layout.extent()) <= limits.texture(layout.storage());
}

absl::StatusOr<Slot> Place(const Tensor& tensor, size_t begin,
                           const Limits& limits) {
  if (tensor.sizes.size() > kMaxRank) return Beyond(tensor, "the highest rank");
  if (!CountElements(tensor.sizes)) return Beyond(tensor, "32-bit indexing");
  const Slot slot = {Layout(tensor), DivideUp(begin, kAlignment) * kAlignment};
  if (!FitsTexture(slot.layout, limits)) {
    return Beyond(tensor, "the device's texture size");
  }
  if (slot.end() > limits.bytes) {
    return Beyond(tensor, "the device's buffer size");
  }
  return slot;
}

uint16_t PoisonOf(size_t slot, Poison poison) {
  return slot == 0 ? poison.output : poison.input;
}

bool IsIntact(const std::byte* guard, uint16_t word) {
  const auto* words = reinterpret_cast<const uint16_t*>(guard);
  return std::count(words, words + kGuardBytes / 2, word) == kGuardBytes / 2;
}

absl::Status Damaged(std::string_view side, size_t slot) {
  return absl::DataLossError(
      absl::StrCat("the shader wrote to the guard band ", side, " ",
                   slot == 0 ? "the output" : absl::StrCat("input ", slot)));
}

}  // namespace

absl::StatusOr<Slots> PlaceOperands(const Call& call, size_t begin,
                                    const Limits& limits) {
  if (call.inputs.size() > kMaxInputs) {
    return absl::UnimplementedError("the call has too many inputs");
  }
  ABSL_ASSIGN_OR_RETURN(Slot slot, Place(call.output.tensor, begin, limits));
  Slots slots = {slot};
  for (const Operand& input : call.inputs) {
    ABSL_ASSIGN_OR_RETURN(slot, Place(input.tensor, slot.end(), limits));
    if (input.tensor.bytes.size() != slot.layout.host_bytes()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "input ", slots.size(), " has ", input.tensor.bytes.size(),
          " bytes, but its sizes need ", slot.layout.host_bytes()));
    }
    slots.push_back(slot);
  }
  return slots;
}

void StageOperands(const Call& call, const Slots& slots, Poison poison,
                   std::byte* staging) {
  for (size_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[i];
    std::fill(reinterpret_cast<uint16_t*>(staging + slot.begin),
              reinterpret_cast<uint16_t*>(staging + slot.end()),
              PoisonOf(i, poison));
    if (i == 0) continue;
    slot.layout.Pack(call.inputs[i - 1].tensor.bytes.data(),
                     staging + slot.data());
  }
}

absl::Status CheckGuards(const Slots& slots, Poison poison,
                         const std::byte* staging) {
  for (size_t i = 0; i < slots.size(); ++i) {
    const uint16_t word = PoisonOf(i, poison);
    if (!IsIntact(staging + slots[i].begin, word)) return Damaged("before", i);
    if (!IsIntact(staging + slots[i].data_end(), word)) {
      return Damaged("after", i);
    }
  }
  return absl::OkStatus();
}

}  // namespace opsieve::vulkan
