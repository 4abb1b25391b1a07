// Layouts, fills and the transforms that keep values.

#include <future>
#include <set>

#include "core/case_json.h"
#include "core/fill.h"
#include "core/layout.h"
#include "core/random.h"
#include "core/transforms.h"
#include "tests/support/property.h"

namespace opsieve::test {
namespace {

Tensor AnyTensor(Random& random) {
  Dims sizes(random.Between(0, 4));
  for (int64_t& size : sizes) size = random.Between(0, 4);
  Tensor tensor =
      Tensor::Contiguous(random.Pick(DTypes::All().values()), sizes);
  tensor.fill = {static_cast<Regime>(
                     random.Between(0, static_cast<int>(Regime::kSpecial))),
                 static_cast<uint32_t>(random.Between(0, 99))};
  return tensor;
}

Layout AnyLayout(Random& random) {
  return random.Pick((Layouts::All() - Layouts{Layout::kHuge}).values());
}

// As text, in which NaN equals NaN and 0 differs from -0.
std::string Text(const std::vector<Number>& values) {
  std::string text;
  for (const Number& value : values) text += Compact(NumberToJson(value)) + " ";
  return text;
}

TEST(Layout, OnlyAliasedLayoutsShareAddresses) {
  ExpectForAll(
      [](uint64_t seed) {
        Random random(seed);
        Tensor tensor = AnyTensor(random);
        const Layout layout = AnyLayout(random);
        ApplyLayout(layout, random.Between(0, 255), tensor);
        std::set<uint64_t> addresses;
        ForEachElement(tensor.sizes, tensor.strides, tensor.strides,
                       [&](uint64_t at, uint64_t) { addresses.insert(at); });
        const bool shares = std::ssize(addresses) < tensor.numel();
        RC_ASSERT(Validate(tensor).ok());
        RC_ASSERT(!shares ||
                  (MayOverlap(tensor) && kAliasedLayouts.contains(layout)));
        RC_ASSERT(kAliasedLayouts.contains(layout) || !MayOverlap(tensor));
      },
      3000);
}

TEST(Layout, ClassifyNamesWhatWasApplied) {
  for (const Layout layout : Layouts::All().values()) {
    Tensor tensor = Tensor::Contiguous(DType::kFloat32, {2, 3, 1, 4});
    ApplyLayout(layout, 0, tensor);
    EXPECT_EQ(Name(Classify(tensor)), Name(layout));
  }
}

TEST(Fill, ASmallerTensorKeepsTheValuesThatRemain) {
  ExpectForAll(
      [](uint64_t seed) {
        Random random(seed);
        const Tensor whole = AnyTensor(random);
        if (whole.rank() == 0 || whole.numel() == 0) return;
        const int64_t dim = random.Between(0, whole.rank() - 1);
        Tensor part = whole;
        part.sizes[dim] = random.Between(1, whole.sizes[dim]);
        RC_ASSERT(
            Text(RecipeValues(part)) ==
            Text(Narrowed(whole, RecipeValues(whole), dim, 0, part.sizes[dim])
                     .values));
      },
      2000);
}

TEST(Fill, StaysInItsRange) {
  ExpectForAll(
      [](uint64_t seed) {
        Random random(seed);
        Tensor tensor = AnyTensor(random);
        if (tensor.dtype == DType::kBool) return;
        const auto low = static_cast<double>(
            random.Between(tensor.dtype == DType::kUInt8 ? 0 : -20, 20));
        tensor.fill.range = {low,
                             low + static_cast<double>(random.Between(0, 50))};
        for (const Number& value : RecipeValues(tensor)) {
          RC_ASSERT(low <= AsDouble(value));
          RC_ASSERT(AsDouble(value) <= tensor.fill.range->high);
        }
      },
      3000);
}

TEST(Fill, WhatIsWrittenIsWhatElementsSays) {
  ExpectForAll(
      [](uint64_t seed) {
        Random random(seed);
        Tensor tensor = AnyTensor(random);
        ApplyLayout(AnyLayout(random), random.Between(0, 255), tensor);
        const Case c = {.args = {{"x", tensor}}};
        const int bytes = Info(tensor.dtype).bytes;
        std::vector<std::byte> storage(tensor.extent() * bytes);
        WriteElements(tensor, storage.data());
        std::vector<Number> read;
        ForEachElement(
            tensor.sizes, tensor.strides, tensor.strides,
            [&](uint64_t at, uint64_t) {
              read.push_back(Load(tensor.dtype, &storage[at * bytes]));
            },
            tensor.offset);
        RC_ASSERT(Text(read) == Text(Elements(c, c.tensor("x"))));
        RC_ASSERT(Text(read) ==
                  Text(RecipeValues(Widened(Plain(c)).tensor("x"))));
      },
      3000);
}

// Stored cases depend on every one of these values.
TEST(Fill, DoesNotDependOnWhatWasMadeBefore) {
  Tensor first = Tensor::Contiguous(DType::kFloat32, {2, 3});
  first.fill.regime = Regime::kUniform;
  std::vector<Tensor> others(7, first);
  others[0].fill.seed = 1;
  others[1].fill.regime = Regime::kPositive;
  others[2].fill.range = {0, 1};
  others[3].fill.dtype = DType::kFloat16;
  others[4].fill.absolute = true;
  others[5].dtype = DType::kComplex64;
  others[6].sizes = {3, 2};
  for (const Tensor& other : others) {
    // A new thread has kept no values.
    const std::vector<Number> fresh =
        std::async(std::launch::async, RecipeValues, other).get();
    EXPECT_NE(RecipeValues(first), fresh);
    EXPECT_EQ(RecipeValues(other), fresh);
  }
}

TEST(Fill, IsPartOfTheFormat) {
  std::string all;
  for (const DType dtype : DTypes::All().values()) {
    for (int regime = 0; regime <= static_cast<int>(Regime::kSpecial);
         ++regime) {
      Tensor tensor = Tensor::Contiguous(dtype, {3, 5});
      tensor.fill = {static_cast<Regime>(regime), 7};
      all += Text(RecipeValues(tensor));
      tensor.fill.range = {1, 3};
      all += Text(RecipeValues(tensor));
    }
  }
  EXPECT_EQ(HashText(all), 8813507217366966604U);
}

TEST(Fill, AFileKeepsAbsoluteValues) {
  Tensor tensor = Tensor::Contiguous(DType::kFloat64, {40});
  tensor.fill = {.regime = Regime::kUniform, .seed = 3};
  std::vector<Number> want = RecipeValues(tensor);
  for (Number& value : want) value = std::abs(AsDouble(value));
  tensor.fill.absolute = true;
  Case c = {.op = "aten::neg"};
  c.Set("self", tensor);
  const Case read = ParseCase(Compact(ToJson(c))).value();
  EXPECT_EQ(Text(RecipeValues(tensor)), Text(want));
  EXPECT_EQ(Text(RecipeValues(read.tensor("self"))), Text(want));
}

TEST(Number, TextIsTheShortestThatReadsBack) {
  EXPECT_EQ(ToText(Cast(0.1, DType::kFloat32), DType::kFloat32), "0.1");
  EXPECT_EQ(ToText(Cast(0.1, DType::kFloat32)), "0.10000000149011612");
  EXPECT_EQ(ToText(100.0), "100");
  EXPECT_EQ(ToText(Complex(1, -INFINITY)), "1-infj");
  EXPECT_EQ(ToText(Cast(1e9, DType::kInt8)), "127");
}

}  // namespace
}  // namespace opsieve::test
