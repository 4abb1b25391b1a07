// Edits JSON by its values, since most edits of its bytes only break its
// syntax.

#include <cstring>
#include <vector>

#include "absl/base/no_destructor.h"
#include "core/json.h"
#include "core/random.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace opsieve {
namespace {

constexpr std::string_view kOddValues = R"([
  null, true, "", [], {}, [0], [1, 0], 0, 1, -1, 2, 3, 128, 255, 1023, 1024, 4096, 134217728,
  2147483648, 4294967296, 17179869183, 4611686018427387904, 9223372036854775807,
  -9223372036854775808, 18446744073709551615, 0.5, -0.0, 1e300, -1e300, 1e19, "nan", "inf", "-inf",
  "bool", "int8", "uint8", "int32", "int64", "float16", "bfloat16", "float64", "complex32",
  "complex128", "edges", "wide", "special", "unwritten", "sequence", "large_mean", "ties"])";

void Collect(Json& json, std::vector<Json*>& nodes) {
  nodes.push_back(&json);
  if (!json.is_structured()) return;
  for (Json& item : json) Collect(item, nodes);
}

std::string MutatedText(std::string text) {
  const size_t size = text.size();
  text.resize(size + 16);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(text.data()), size,
                               text.size()));
  return text;
}

void Edit(Json& root, Random& random) {
  static const absl::NoDestructor<Json> odd(Json::parse(kOddValues));
  const auto below = [&](size_t count) {
    return random.Between(0, static_cast<int64_t>(count) - 1);
  };
  std::vector<Json*> nodes;
  Collect(root, nodes);
  Json& node = *nodes[below(nodes.size())];
  if (node.is_structured() && !node.empty() && random.Chance(0.8)) {
    const auto item = std::next(node.begin(), below(node.size()));
    if (node.is_array() && random.Chance(0.5)) {
      node.push_back(Json(*item));
    } else {
      node.erase(item);
    }
  } else if (node.is_string() && random.Chance(0.5)) {
    node = MutatedText(node);
  } else {
    node = Json(random.Chance(0.3) ? *nodes[below(nodes.size())]
                                   : (*odd)[below(odd->size())]);
  }
}

}  // namespace
}  // namespace opsieve

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size,
                                          size_t max_size, unsigned seed) {
  opsieve::Random random(seed);
  auto json = opsieve::ParseJson({reinterpret_cast<char*>(data), size});
  if (!json.ok() || random.Chance(0.1))
    return LLVMFuzzerMutate(data, size, max_size);
  opsieve::Edit(*json, random);
  return opsieve::Compact(*json).copy(reinterpret_cast<char*>(data), max_size);
}
