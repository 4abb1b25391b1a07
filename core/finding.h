// A bug, as the set of failures that it accounts for.

#ifndef OPSIEVE_CORE_FINDING_H_
#define OPSIEVE_CORE_FINDING_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/condition.h"
#include "core/failure.h"
#include "core/json.h"

namespace re2 {
class RE2;
}

namespace opsieve {

inline constexpr int kKnownFindingsVersion = 1;

struct Finding {
  // Whether it is about this kernel.
  bool Concerns(std::string_view backend_name, std::string_view op) const;
  // Whether it accounts for a failure of such a kernel.
  bool Covers(const Failure& failure, const Case& c) const;
  // Whether the failure is not this one, but follows from it.
  bool Causes(const Failure& failure, const Case& c) const;
  bool CoversOrCauses(const Failure& failure, const Case& c) const {
    return Covers(failure, c) || Causes(failure, c);
  }
  bool MayOccurOn(const Case& c) const;

  std::string id;
  std::string backend;
  std::vector<std::string> ops;  // Globs.
  Properties properties;
  Symptoms symptoms;
  // Searched for in a failure's signature. Null matches any.
  std::shared_ptr<const re2::RE2> signature;
  std::vector<Condition> when;  // Alternatives.
  std::string note;
  // A case that shows it, relative to the file that holds the entry.
  std::string example;
};

// A finding that covers just this failure under `condition`.
Finding FindingOf(std::string_view backend, std::string_view op,
                  const Failure& failure, Condition condition);

// One entry of a known-findings file, and a whole file.
Json ToJson(const Finding& finding);
Finding ReadFinding(const JsonNode& node);
Json KnownFindingsToJson(const std::vector<Finding>& findings);
absl::StatusOr<std::vector<Finding>> ParseKnownFindings(std::string_view text);

// Shell-style: `*`, `?` and `[a-z]`.
bool MatchesGlob(const std::string& glob, std::string_view name);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_FINDING_H_
