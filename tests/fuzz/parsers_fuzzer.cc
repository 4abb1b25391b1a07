// Feeds every parser of users' text. What one accepts must be safe to use.

#include <cstdlib>

#include "core/case_file.h"
#include "core/case_json.h"
#include "core/case_text.h"
#include "core/domain.h"
#include "core/failure_json.h"
#include "core/fill.h"
#include "core/finding.h"
#include "core/fuzz_input.h"
#include "core/recording.h"
#include "core/transforms.h"
#include "engine/manifest/manifest.h"
#include "generators/signature/signature.h"
#include "tests/fuzz/fixtures.h"

namespace opsieve {
namespace {

void Require(bool condition) {
  if (!condition) std::abort();
}

void Use(Case c) {
  const std::string text = Compact(ToJson(c));
  Require(Compact(ToJson(ParseCase(text).value())) == text);
  if (!OpenSideFiles(FixtureFolder(), c).ok()) return;
  for (const Tensor* tensor : c.tensors()) {
    if (tensor->numel() > 1000 || tensor->extent() > 100'000) return;
    std::vector<std::byte> storage(tensor->extent() *
                                   Info(tensor->dtype).bytes);
    WriteElements(*tensor, storage.data());
    Require(std::ssize(Elements(c, *tensor)) == tensor->numel());
  }
  Require(!Describe(Widened(Plain(c))).empty());
  for (const Trait& trait : TraitsOf(c)) Evaluate(trait.name, c);
}

// On a case whose numbers are all 2.
void Use(const Signature& signature, std::string_view expression) {
  Variables variables;
  for (const Signature::Variable& variable : signature.variables) {
    const Value values[] = {None(), int64_t{2}, 2.0, true, Dims{2}};
    variables[variable.name] = values[static_cast<int>(variable.kind)];
  }
  Case c;
  for (const Signature::Argument& argument : signature.arguments) {
    const Dims sizes = SizesOf(argument, variables).value_or(Dims());
    if (std::ranges::any_of(sizes, [](int64_t size) { return size > 8; }) ||
        sizes.size() > 4)
      return;
    c.Set(argument.name,
          argument.kind == Signature::Kind::kTensor
              ? Tensor::Contiguous(argument.dtypes.empty()
                                       ? DType::kFloat32
                                       : argument.dtypes.values()[0],
                                   sizes)
              : variables[argument.name]);
  }
  signature.Check(c).IgnoreError();
  if (const auto parsed = signature.ParseExpression(expression); parsed.ok())
    Evaluate(*parsed, variables, &c).IgnoreError();
}

void Use(const std::vector<Finding>& findings) {
  Require(ParseKnownFindings(Compact(KnownFindingsToJson(findings))).ok());
  const Case c = {.args = {{"self", Tensor::Contiguous(DType::kInt8, {2})},
                           {"dim", int64_t{7}}}};
  for (const Finding& finding : findings) {
    finding.Concerns("cpu", "aten::abs");
    finding.MayOccurOn(c);
  }
}

void ParseAsJson(std::string_view text) {
  const absl::StatusOr<Json> json = ParseJson(text);
  if (!json.ok()) return;
  if (const auto findings = ParseKnownFindings(text); findings.ok())
    Use(*findings);
  if (const auto failure = Read(*json, ReadFailure); failure.ok())
    Require(Read(ToJson(*failure), ReadFailure).ok());
  Manifest::Read(*json, FixtureFolder() / "manifest.json").IgnoreError();
}

void Parse(std::string_view text) {
  for (const Case& c : ParseCases(text).value_or(std::vector<Case>())) Use(c);
  ParseAsJson(text);
  if (const auto value = ParseValue(text); value.ok())
    Require(!Describe(*value).empty());
  const size_t end = std::min(text.find(';'), text.size());
  if (const auto signature = Signature::Parse(text.substr(0, end));
      signature.ok())
    Use(*signature, text.substr(std::min(end + 1, text.size())));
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
