#include "generators/rule.h"

#include "absl/base/no_destructor.h"

namespace opsieve {
namespace {

std::vector<const Rule*>& Rules() {
  static absl::NoDestructor<std::vector<const Rule*>> rules;
  return *rules;
}

}  // namespace

Rule::Rule(std::string_view name, std::string_view error_type,
           std::string_view pattern, Binds binds)
    : name(name), error_type(error_type), pattern(pattern), binds(binds) {
  Rules().push_back(this);
}

const std::vector<const Rule*>& AllRules() { return Rules(); }

}  // namespace opsieve
