// The comparisons that pass a result at a glance must see every element.

#include "properties/dense.h"

#include "core/fill.h"
#include "core/random.h"
#include "core/transforms.h"
#include "tests/support/property.h"

namespace opsieve::test {
namespace {

struct Stored {
  explicit Stored(const Tensor& tensor)
      : bytes(tensor.extent() * Info(tensor.dtype).bytes),
        array{tensor.dtype, tensor.sizes, tensor.strides, bytes.data()} {
    WriteElements(tensor, bytes.data());
  }

  std::vector<std::byte> bytes;
  Array array;
};

TEST(Glance, SeesOneWrongElementInAnyDTypeAndLayout) {
  ExpectForAll(
      [](uint64_t seed) {
        Random random(seed);
        Tensor tensor =
            Tensor::Contiguous(random.Pick(DTypes::All().values()),
                               {random.Between(1, 3), random.Between(1, 70)});
        tensor.fill = {Regime::kSpecial, static_cast<uint32_t>(seed)};
        const Dims index =
            Unravel(random.Between(0, tensor.numel() - 1), tensor.sizes);
        tensor.overrides = {{index, 1.0}};
        Case c;
        c.Set("self", tensor);
        const Stored same(tensor);
        const Stored wide(Widened(c).tensor("self"));

        ApplyLayout(random.Pick(std::array{Layout::kContiguous,
                                           Layout::kPermuted, Layout::kGapped}),
                    random.Between(0, 255), tensor);
        const Stored right(tensor);
        RC_ASSERT(AreEqual(right.array, same.array));
        RC_ASSERT(AreClose(right.array, wide.array, 0, 0) ==
                  IsInexact(tensor.dtype));

        tensor.overrides[0].value =
            IsComplex(tensor.dtype) ? Complex(1, 1)
            : IsFloat(tensor.dtype)
                ? random.Pick(std::array<double, 3>{0, NAN, INFINITY})
                : 0;
        const Stored wrong(tensor);
        RC_ASSERT(!AreEqual(wrong.array, same.array));
        RC_ASSERT(!AreClose(wrong.array, wide.array, 0.1, 0.1));
      },
      3000);
}

}  // namespace
}  // namespace opsieve::test
