// Preconditions that invalid cases break.

#ifndef OPSIEVE_GENERATORS_RULE_H_
#define OPSIEVE_GENERATORS_RULE_H_

#include <string_view>
#include <vector>

namespace opsieve {

// Whom a rule binds.
enum class Binds {
  kEveryKernel,
  kLibTorch,  // A limit or a missing feature, which others may do without.
};

// Define rules at namespace scope, so that `AllRules` lists them.
struct Rule {
  Rule(std::string_view name, std::string_view error_type,
       std::string_view pattern, Binds binds = Binds::kEveryKernel);
  Rule(const Rule&) = delete;
  Rule& operator=(const Rule&) = delete;

  std::string_view name;
  // LibTorch's exception, by its Python name, and a regex for its message.
  std::string_view error_type;
  std::string_view pattern;
  Binds binds;
};

const std::vector<const Rule*>& AllRules();

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_RULE_H_
