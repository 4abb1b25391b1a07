// A tensor argument as plain data: what to build, not the thing built.

#ifndef OPSIEVE_CORE_TENSOR_H_
#define OPSIEVE_CORE_TENSOR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "core/dtype.h"
#include "core/enum.h"
#include "core/rows.h"

namespace opsieve {

using Dims = absl::InlinedVector<int64_t, 6>;
using DimsView = std::span<const int64_t>;

// How a fill makes its values. docs/formats.md defines each one.
enum class Regime : uint8_t {
  kZeros,
  kOnes,
  kSequence,
  kSmallIntegers,
  kUniform,
  kPositive,
  kNegative,
  kTies,
  kSparse,
  kLargeMean,
  kScaled,
  kWide,
  kEdges,
  kSpecial,
  kUnwritten,  // An output buffer, which starts as poison.
};
OPSIEVE_ENUM_NAMES(Regime, "zeros", "ones", "sequence", "small_integers",
                   "uniform", "positive", "negative", "ties", "sparse",
                   "large_mean", "scaled", "wide", "edges", "special",
                   "unwritten")

// Inclusive bounds.
struct Range {
  double low = 0;
  double high = 0;
};

struct Recording;

// A recipe for values. Each element depends only on its coordinates, so a
// smaller tensor keeps the values that remain.
struct Fill {
  Regime regime = Regime::kZeros;
  uint32_t seed = 0;
  std::optional<Range> range;
  // The dtype that the values are made for, if not the tensor's own.
  std::optional<DType> dtype;
  // Takes the absolute values of a regime's reals. A file spells them out.
  bool absolute = false;
  // If set, the values come from a side file, and not from the regime.
  std::shared_ptr<const Recording> recording;
};

struct Override {
  Dims index;
  Number value;
};

// Where a GPU back end keeps a tensor.
enum class Storage : uint8_t { kBuffer, kTexture2d, kTexture3d };
OPSIEVE_ENUM_NAMES(Storage, "buffer", "texture2d", "texture3d")
enum class Packing : uint8_t { kWidth, kHeight, kChannels };
OPSIEVE_ENUM_NAMES(Packing, "width", "height", "channels")

struct Placement {
  Storage storage = Storage::kBuffer;
  Packing packing = Packing::kWidth;
  bool prepacked = false;
  // A graph is built for sizes that are larger by this much, and then resized.
  // Empty, or one number for each dim.
  Dims headroom;

  bool operator==(const Placement&) const = default;
};

// Splits a tensor's ragged dimension into components.
struct Jagged {
  std::vector<int64_t> offsets;
  std::vector<int64_t> lengths;  // Empty unless there are holes.
  int64_t ragged_dim = 1;
  bool cached_lengths = false;
};

struct Tensor {
  static Tensor Contiguous(DType dtype, Dims sizes);

  int64_t rank() const { return std::ssize(sizes); }
  int64_t numel() const;
  // The elements of storage that it needs.
  int64_t extent() const;
  bool is_resized() const { return placement && !placement->headroom.empty(); }
  // Integers with a range are indices or offsets, and not data.
  bool is_index() const { return fill.range && !IsInexact(dtype); }

  DType dtype = DType::kFloat32;
  Dims sizes;
  Dims strides;
  int64_t offset = 0;

  // Every value in row-major order, or empty to use `fill` and `overrides`.
  // These are the values that a kernel must see, whatever `conj` and `neg` are.
  std::vector<Number> values;
  Fill fill;
  std::vector<Override> overrides;

  bool conj = false;
  bool neg = false;
  bool odd_bools = false;  // True is stored as a byte other than 1.
  bool requires_grad = false;
  // The earlier argument whose storage this uses. Later values overwrite.
  std::string shares;
  std::optional<Placement> placement;
  std::optional<Jagged> jagged;
};

inline constexpr int64_t kMaxRank = 128;
inline constexpr int64_t kMaxNumel = int64_t{1} << 27;
inline constexpr int64_t kMaxExtent = int64_t{1} << 34;

// Whether the tensor is consistent and within the limits above.
absl::Status Validate(const Tensor& tensor);

int64_t Product(DimsView sizes);
Dims ContiguousStrides(DimsView sizes);
// The coordinates of the element at a row-major position.
Dims Unravel(int64_t position, DimsView sizes);
int64_t Dot(DimsView index, DimsView strides);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_TENSOR_H_
