#include "engine/samples/store.h"

#include <algorithm>
#include <iostream>
#include <memory>
#include <utility>

#include "backends/torch_backend.h"
#include "core/load_error.h"
#include "engine/selection/loading.h"
#include "generators/samples/from_patterns.h"

namespace opsieve::samples {
namespace {

constexpr int kVersion = 1;
constexpr std::string_view kIndex = "index.json";

Path FileOf(const Path& folder, std::string_view op) {
  return folder / (FileNameOf(op) + ".json");
}

// One item on each line, so that a new import gives a diff that can be read.
std::string Lines(const Json& items) {
  std::vector<std::string> lines;
  for (const auto& item : items.items()) {
    lines.push_back((items.is_object() ? Compact(item.key()) + ":" : "") +
                    Compact(item.value()));
  }
  return absl::StrCat(items.is_object() ? "{" : "[", "\n",
                      absl::StrJoin(lines, ",\n"), "\n",
                      items.is_object() ? "}" : "]");
}

// A boxed call trusts its arguments, and nothing opens a side file here.
bool Fits(const Case& c, const Schema& schema) {
  return schema.Complete(c.args).ok() &&
         std::ranges::none_of(c.tensors(), [](const Tensor* tensor) {
           return static_cast<bool>(tensor->fill.recording);
         });
}

bool Fits(const Pattern& pattern, const Schema& schema) {
  if (!Fits(pattern.sample, schema)) return false;
  for (const auto& [argument, others] : pattern.options) {
    const Parameter* parameter = schema.Find(argument);
    for (const Value& value : others) {
      if (parameter == nullptr || !parameter->Coerce(value)) return false;
    }
  }
  return true;
}

// Another LibTorch may have other parameters, and other words for its errors.
Patterns ReadFitting(const Path& file, const std::string& op,
                     bool is_same_libtorch) {
  Patterns patterns;
  const absl::Status status = ReadJsonFile(
      file, [&](const JsonNode& node) { patterns = ReadPatterns(node); });
  // With no pattern, the operator is listed as skipped.
  if (!status.ok()) std::cerr << "opsieve: " << status.message() << '\n';
  const Schema* schema = FindSchema(op);
  if (schema == nullptr) return {};
  std::erase_if(patterns.valid, [&](const Pattern& pattern) {
    return !Fits(pattern, *schema);
  });
  std::erase_if(patterns.invalid,
                [&](const Case& c) { return !Fits(c, *schema); });
  if (!is_same_libtorch) patterns.invalid.clear();
  return patterns;
}

const Family kImported([] {
  if (IsLearntFolder(ImportedFolder()))
    NoteLoadError(DefineSaved(ImportedFolder()).status());
});

}  // namespace

Path ImportedFolder() { return CorpusFolder() / "imported"; }

bool IsLearntFolder(const Path& folder) { return Exists(folder / kIndex); }

absl::Status Save(const Syllabus& syllabus, const Path& folder) {
  std::vector<Path> outdated;
  if (IsLearntFolder(folder)) {
    OPSIEVE_RETURN_IF_ERROR(
        ReadJsonFile(folder / kIndex, [&](const JsonNode& node) {
          for (const auto& item : node["operators"].json().items()) {
            if (!syllabus.contains(item.key()))
              outdated.push_back(FileOf(folder, item.key()));
          }
        }));
  }
  Json operators = Json::object();
  for (const auto& [op, learnt] : syllabus) {
    operators[op] = ToJson(learnt.nature);
    OPSIEVE_RETURN_IF_ERROR(
        WriteFile(FileOf(folder, op), Lines(ToJson(learnt.patterns)) + "\n"));
  }
  OPSIEVE_RETURN_IF_ERROR(
      WriteFile(folder / kIndex,
                absl::StrCat(R"({"version":)", kVersion, R"(,"libtorch":)",
                             Compact(LibTorchVersion()), R"(,"operators":)",
                             Lines(operators), "}\n")));
  std::error_code ignored;
  for (const Path& file : outdated) std::filesystem::remove(file, ignored);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> DefineSaved(const Path& folder) {
  std::vector<std::string> ops;
  OPSIEVE_RETURN_IF_ERROR(
      ReadJsonFile(folder / kIndex, [&](const JsonNode& node) {
        node.CheckVersion(kVersion);
        node.AllowKeys({"version", "libtorch", "operators"});
        const bool is_same = node["libtorch"].String() == LibTorchVersion();
        const JsonNode operators = node["operators"];
        for (const auto& item : operators.json().items()) {
          const std::string& op = ops.emplace_back(item.key());
          if (!MayBeSampled(op)) operators[op].Fail("a sample may not call it");
          const auto patterns =
              [op, is_same, file = FileOf(folder, op),
               read = std::make_shared<std::optional<Patterns>>()]()
              -> const Patterns& {
            if (!*read) *read = ReadFitting(file, op, is_same);
            return **read;
          };
          NoteLoadError(AddOperator(
              OperatorFrom(op, ReadNature(operators[op]), patterns)));
        }
      }));
  return ops;
}

absl::Status Define(const std::string& op, Learnt learnt) {
  return AddOperator(OperatorFrom(
      op, learnt.nature,
      [patterns = std::make_shared<Patterns>(std::move(
           learnt.patterns))]() -> const Patterns& { return *patterns; }));
}

}  // namespace opsieve::samples
