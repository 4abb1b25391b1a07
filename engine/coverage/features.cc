#include "engine/coverage/features.h"

#include <bit>
#include <cmath>

#include "core/random.h"

namespace opsieve {
namespace {

// 0, 1, 2, then powers of four, with the sign.
int Bucket(int64_t value) {
  const uint64_t size = value < 0 ? -static_cast<uint64_t>(value) : value;
  const int bucket =
      static_cast<int>(size < 3 ? size : 2 + std::bit_width(size) / 2);
  return value < 0 ? -bucket : bucket;
}

int64_t FeatureOf(const Value& value) {
  if (const auto* dims = std::get_if<Dims>(&value)) return std::ssize(*dims);
  if (const auto* list = std::get_if<Tensors>(&value)) return std::ssize(*list);
  if (const auto* text = std::get_if<std::string>(&value))
    return static_cast<int64_t>(HashText(*text));
  const std::optional<Number> number = ToNumber(value);
  return number ? Bucket(std::get<int64_t>(Cast(*number, DType::kInt64))) : 0;
}

int Place(const std::optional<Placement>& placement) {
  return placement ? static_cast<int>(placement->storage) * 4 +
                         static_cast<int>(placement->packing)
                   : 0;
}

}  // namespace

void MarkFeatures(const Case& c, const Verdict& verdict,
                  std::span<uint8_t> counters) {
  const auto mark = [&](uint64_t kind, auto... parts) {
    ((kind = Mix(kind, static_cast<uint64_t>(parts))), ...);
    counters[kind % counters.size()] = 1;
  };
  mark(0, c.expect.kind, HashText(c.expect.cause), verdict.inconclusive,
       verdict.unsupported.empty());
  // Few features, since each costs a file and the sampler already mixes well.
  if (!verdict.accepted || !verdict.unsupported.empty()) return;
  const auto tensors = c.tensors();
  for (size_t i = 0; i < std::min<size_t>(tensors.size(), 3); ++i) {
    const Tensor& tensor = *tensors[i];
    mark(1, i, Classify(tensor), Place(tensor.placement), tensor.rank());
    mark(2, i, tensor.fill.regime);
  }
  if (!tensors.empty()) {
    mark(3, tensors[0]->dtype, Bucket(tensors[0]->numel()));
    mark(4, Place(tensors[0]->placement), Place(c.out.placement), c.out.layout,
         c.out.size);
  }
  for (size_t i = 0; i < c.args.size(); ++i)
    mark(5, i, c.args[i].value.index(), FeatureOf(c.args[i].value));
}

}  // namespace opsieve
