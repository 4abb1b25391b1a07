// aliasing: views alias and copies do not, as the schema says.

#include "properties/checks.h"

namespace opsieve {

std::optional<Failure> CheckAliasing(Trial& trial) {
  const Schema& schema = *FindSchema(trial.subject().op);
  const Outcome& got = trial.tested();
  for (size_t i = 0; i < got.results.size(); ++i) {
    const std::string& alias = got.results[i].alias;
    if (got.results[i].numel() == 0) continue;
    trial.checked.insert(Property::kAliasing);
    if (alias == schema.viewed) continue;
    if (alias.empty()
            ? trial.semantics().may_copy
            : trial.semantics().may_alias || schema.Find(alias)->written) {
      continue;
    }
    Failure failure =
        alias.empty()
            ? trial.Fail(Property::kAliasing, Symptom::kCopy,
                         "returned a copy, and not a view of " + schema.viewed)
            : trial.Fail(Property::kAliasing, Symptom::kAlias,
                         absl::StrCat("returned a view of ", alias,
                                      ", though its schema shows none"));
    failure.output = i;
    failure.argument = alias.empty() ? schema.viewed : alias;
    return failure;
  }
  return std::nullopt;
}

}  // namespace opsieve
