#include "backends/nested_backend.h"

#include <cstring>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/case_json.h"
#include "core/jagged.h"
#include "core/transforms.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

// (str request, Tensor[] cotangents, Tensor? tensor0, ...) -> Tensor[]
constexpr std::string_view kOperator = "opsieve_nested::call";
constexpr size_t kMostTensors = 8;

std::string Slot(size_t i) { return absl::StrCat("tensor", i); }

// Tensors go as arguments, so that they are guarded, and all else as JSON.
Case Encode(Case call, std::string_view layout, bool backward) {
  Case encoded = {.op = std::string(kOperator), .expect = call.expect};
  encoded.Set(kCotangents, call.Get(kCotangents, Tensors()));
  std::erase_if(call.args,
                [](const Argument& arg) { return arg.name == kCotangents; });
  Json request = {{"op", call.op},
                  {"layout", layout},
                  {"backward", backward},
                  {"args", Json::object()},
                  {"tensors", Json::array()}};
  for (const auto& [name, value] : call.args) {
    if (std::holds_alternative<Tensor>(value)) continue;
    const auto* list = std::get_if<Tensors>(&value);
    request["args"][name] =
        list ? Json(std::vector<Json>(list->size())) : ToJson(value);
  }
  const std::vector<std::string> names = call.TensorNames();
  for (size_t i = 0; i < kMostTensors; ++i) {
    encoded.Set(Slot(i), None());
    if (i >= names.size()) continue;
    Tensor tensor = *call.tensors()[i];
    Json entry = {
        {"name", names[i]},
        {"requires_grad", std::exchange(tensor.requires_grad, false)}};
    if (const auto jagged = std::exchange(tensor.jagged, std::nullopt)) {
      entry["form"] = {{"offsets", jagged->offsets},
                       {"lengths", jagged->lengths},
                       {"ragged_dim", jagged->ragged_dim},
                       {"cached_lengths", jagged->cached_lengths}};
    }
    request["tensors"].push_back(std::move(entry));
    if (!tensor.shares.empty()) {
      tensor.values = Elements(call, *call.tensors()[i]);
      tensor.shares.clear();
    }
    encoded.Set(Slot(i), std::move(tensor));
  }
  encoded.Set("request", Compact(request));
  return encoded;
}

// PyTorch's own checks say that something is not supported, or speak of nested
// tensors. Any other error has leaked from a step that went wrong.
bool IsLimit(std::string_view type, std::string_view message) {
  static constexpr LazyRE2 kDeliberate = {
      R"((?i)support|implemented|NYI|only works|\bnested(\b|.?tensor)|)"
      "jagged layout|to be true, but got false|should have non-zero numel|"
      "cannot (view|expand) shape|cannot call binary pointwise|"
      "is not compatible with input's shape|to be contiguous|is irregular"};
  return type == "NotImplementedError" ||
         (type != "AttributeError" && type != "TypeError" &&
          RE2::PartialMatch(FirstLine(message), *kDeliberate));
}

// `error` is "Type: message".
Outcome Raised(std::string_view error) {
  using enum Outcome::Kind;
  const auto [type, message] = std::pair<std::string, std::string>(
      absl::StrSplit(error, absl::MaxSplits(": ", 1)));
  if (type == "OutOfMemoryError" || type == "MemoryError")
    return {kUnsupported, "MemoryError", "past the memory limit"};
  if (type == "MalformedResult" ||
      absl::StrContains(message, "INTERNAL ASSERT FAILED"))
    return {kBroken, type, message};
  return {IsLimit(type, message) ? kUnsupported : kRefused, type, message};
}

class NestedBackend : public Backend {
 public:
  NestedBackend(std::unique_ptr<Backend> cpu, std::string_view layout)
      : cpu_(std::move(cpu)), layout_(layout) {}

  std::string Description() const override {
    return absl::StrCat("nested tensors in the ", layout_, " layout, on ",
                        cpu_->Description());
  }

  Outcome Run(const Case& call, const RunOptions& options) override {
    std::vector<std::string> names = call.TensorNames();
    std::erase_if(names, [](const std::string& name) {
      return name.starts_with(kCotangents);
    });
    if (names.size() > kMostTensors)
      return {Outcome::Kind::kUnsupported, "", "it has too many tensors"};
    RunOptions forward = options;
    forward.backward = false;
    Outcome outcome =
        cpu_->Run(Encode(call, layout_, options.backward), forward);
    std::vector<std::pair<std::string, std::string>> renamings;
    renamings.reserve(names.size());
    for (size_t i = 0; i < names.size(); ++i)
      renamings.emplace_back(Slot(i), names[i].substr(0, names[i].find('[')));
    for (Array& array : outcome.results)
      absl::StrReplaceAll(renamings, &array.alias);
    if (outcome.damage) {
      absl::StrReplaceAll(renamings, &outcome.damage->message);
      absl::StrReplaceAll(renamings, &outcome.damage->argument);
    }
    // An error comes back as its text, in place of the array of counts.
    if (!outcome.returned() || outcome.results.back().dtype != DType::kUInt8)
      return outcome;
    const Array& text = outcome.results.back();
    Outcome raised = Raised({reinterpret_cast<const char*>(text.data),
                             static_cast<size_t>(text.numel())});
    raised.damage = outcome.damage;
    return raised;
  }

 private:
  std::unique_ptr<Backend> cpu_;
  std::string_view layout_;
};

}  // namespace

std::string_view NestedLayout(std::string_view backend) {
  return backend == kJaggedBackend ? "jagged" : "strided";
}

std::vector<NestedResult> NestedResults(const Outcome& outcome) {
  const Array& counts = outcome.results.back();
  std::span<const Array> rest = outcome.results;
  std::vector<NestedResult> results;
  for (int64_t i = 0; i < counts.numel(); ++i) {
    int64_t count;  // -1 for a dense result.
    std::memcpy(&count, counts.data + i * sizeof count, sizeof count);
    results.push_back({count >= 0, rest.first(std::abs(count))});
    rest = rest.subspan(std::abs(count));
  }
  return results;
}

absl::StatusOr<std::unique_ptr<Backend>> StartNestedBackend(
    std::string_view name, const BackendOptions& options) {
  OPSIEVE_ASSIGN_OR_RETURN(std::unique_ptr<Backend> cpu,
                           (*FindBackend(kReferenceBackend))->start(options));
  return std::make_unique<NestedBackend>(std::move(cpu), NestedLayout(name));
}

}  // namespace opsieve
