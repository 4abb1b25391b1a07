// Feeds every parser of users' text. What one accepts must be safe to use.

#include <cstdlib>

#include "core/case_json.h"
#include "core/case_text.h"
#include "core/domain.h"
#include "core/fill.h"
#include "core/finding.h"
#include "core/fuzz_input.h"
#include "core/transforms.h"

namespace opsieve {
namespace {

void Require(bool condition) {
  if (!condition) std::abort();
}

void Use(const Case& c) {
  const std::string text = Compact(ToJson(c));
  Require(Compact(ToJson(ParseCase(text).value())) == text);
  for (const Tensor* tensor : c.tensors()) {
    if (tensor->numel() > 1000 || tensor->extent() > 100'000) return;
    std::vector<std::byte> storage(tensor->extent() *
                                   Info(tensor->dtype).bytes);
    WriteElements(*tensor, storage.data());
  }
  Require(!Describe(Widened(Plain(c))).empty());
  for (const Trait& trait : TraitsOf(c)) Evaluate(trait.name, c);
}

void Parse(std::string_view text) {
  if (const auto c = ParseCase(text); c.ok()) Use(*c);
  if (const auto findings = ParseKnownFindings(text); findings.ok()) {
    Require(ParseKnownFindings(Compact(KnownFindingsToJson(*findings))).ok());
  }
  if (const auto value = ParseValue(text); value.ok())
    Require(!Describe(*value).empty());
  Domain().Narrow(text).IgnoreError();
  Clause::Parse(text).IgnoreError();
  DecodeInput(text);
}

}  // namespace
}  // namespace opsieve

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  opsieve::Parse({reinterpret_cast<const char*>(data), size});
  return 0;
}
