#include "generators/operator.h"

#include <filesystem>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "core/load_error.h"

namespace opsieve {
namespace {

struct Registry {
  // Those yet to define their operators, and the one that is doing so.
  std::vector<std::pair<std::string, void (*)()>> families;
  std::string family;
  std::map<std::string, Operator, std::less<>> operators;
};

Registry& TheRegistry() {
  static absl::NoDestructor<Registry> registry;
  return *registry;
}

}  // namespace

Family::Family(void (*define)(), const char* file) {
  TheRegistry().families.emplace_back(std::filesystem::path(file).stem(),
                                      define);
}

const std::map<std::string, Operator, std::less<>>& AllOperators() {
  // Not at static initialisation, when other files' constants may not exist.
  for (const auto& [name, define] : std::exchange(TheRegistry().families, {})) {
    TheRegistry().family = name;
    define();
    TheRegistry().family.clear();
  }
  return TheRegistry().operators;
}

const Operator* FindOperator(std::string_view name) {
  const auto found = AllOperators().find(name);
  return found == AllOperators().end() ? nullptr : &found->second;
}

void Define(std::string_view name, DTypes dtypes,
            std::function<void(Gen&)> generate, Semantics semantics) {
  const std::string full =
      absl::StrCat(!name.contains("::") ? "aten::" : "", name);
  NoteLoadError(
      AddOperator({full, dtypes, std::move(generate), std::move(semantics)}));
}

absl::Status AddOperator(Operator op) {
  const std::string name = op.name;
  if (op.family.empty()) op.family = TheRegistry().family;
  const auto [entry, is_new] = TheRegistry().operators.try_emplace(name);
  if (is_new || entry->second.is_sampled()) {
    entry->second = std::move(op);
  } else if (!op.is_sampled()) {
    return UserError(name, " is defined twice");
  }
  return absl::OkStatus();
}

}  // namespace opsieve
