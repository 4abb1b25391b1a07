// A softmax in C++, tested as a user of GoogleTest would. Prints its cases.

#include <ATen/TensorOperators.h>
#include <ATen/core/Tensor.h>
#include <opsieve/gtest.h>

namespace {

constexpr int kCases = 20'000;

at::Tensor Softmax(const at::Tensor& x, int64_t dim) {
  const at::Tensor powers = (x - x.amax(dim, /*keepdim=*/true)).exp();
  return powers / powers.sum(dim, /*keepdim=*/true);
}

const opsieve::TestSubject kSoftmax({
    .name = "softmax",
    .kernel = Softmax,
    .like = "aten::_softmax(half_to_float=False)",
    .domain = "dtype=float32, rank=1..4, size=1..16",
});
OPSIEVE_TEST(Bench, Softmax, kSoftmax, {.cases = kCases});

TEST(Bench, Count) {
  ASSERT_EQ(testing::UnitTest::GetInstance()->failed_test_count(), 0);
  std::cout << "cases=" << kCases << '\n';
}

}  // namespace
