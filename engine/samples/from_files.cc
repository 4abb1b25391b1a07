#include "engine/samples/from_files.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/strip.h"
#include "core/recording.h"
#include "engine/selection/catalog.h"
#include "engine/selection/loading.h"
#include "engine/selection/stored_cases.h"
#include "generators/operator.h"
#include "subjects/registry.h"

namespace opsieve::samples {
namespace {

// A workload repeats its calls, and a few hundred show all that it has.
constexpr size_t kMostOfAnOperator = 400;

// Null unless `schema` is an out= or in-place form.
const Schema* FunctionalForm(const Schema& schema) {
  // The functional form of one that updates several arguments is only a copy.
  const auto is_updated = [](const Parameter& p) {
    return p.written && !p.is_out;
  };
  if (!schema.name.starts_with("aten::") ||
      std::ranges::count_if(schema.parameters, is_updated) > 1)
    return nullptr;
  const std::string_view name = schema.name;
  const size_t dot = std::min(name.find('.'), name.size());
  const std::string_view base = absl::StripSuffix(name.substr(0, dot), "_");
  for (const std::string_view overload :
       {absl::StripSuffix(name.substr(dot), "_out"), std::string_view()}) {
    const Schema* functional = FindSchema(absl::StrCat(base, overload));
    if (functional && std::ranges::contains(SiblingsOf(*functional), &schema))
      return functional;
  }
  return nullptr;
}

bool HasWrittenGenerator(const Case& c) {
  const absl::StatusOr<Like> like = ReferenceOf(c.op, c.like);
  return FindUserSubject(c.op) != nullptr ||
         (like.ok() && !FindOperator(like->op)->is_sampled());
}

class Gatherer {
 public:
  absl::Status Add(const Path& file) {
    OPSIEVE_ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
    OPSIEVE_ASSIGN_OR_RETURN(std::vector<Case> cases, ParseCases(text));
    for (Case& c : cases) {
      if (written_.contains(c.op) || HasWrittenGenerator(c)) {
        written_.insert(c.op);
        continue;
      }
      OPSIEVE_RETURN_IF_ERROR(OpenSideFiles(file.parent_path(), c));
      const Schema* recorded = FindSchema(c.like.empty() ? c.op : c.like);
      if (recorded == nullptr) return ReferenceOf(c.op, "").status();
      const Schema* functional = FunctionalForm(*recorded);
      const Schema& schema = functional ? *functional : *recorded;
      c.op = schema.name;
      c.like.clear();
      c.backend.clear();
      absl::StatusOr<std::vector<Argument>> args = schema.Complete(c.args);
      if (!MayBeSampled(c.op))
        args = UserError(
            "it trusts its caller or touches files, or no library that is "
            "loaded defines it");
      std::vector<Case>& samples = samples_[c.op];
      if (!args.ok()) {
        problems_.try_emplace(c.op, args.status().message());
      } else if (samples.size() < kMostOfAnOperator) {
        c.args = *std::move(args);
        samples.push_back(std::move(c));
      }
    }
    return absl::OkStatus();
  }

  void KeepOnly(const std::vector<std::string>& globs) {
    const auto is_left_out = [&](const std::string& op) {
      return std::ranges::none_of(
          globs, [&](const std::string& glob) { return Selects(glob, op); });
    };
    std::erase_if(written_, is_left_out);
    std::erase_if(samples_,
                  [&](const auto& item) { return is_left_out(item.first); });
  }

  Harvest Finish(absl::Duration patience) && {
    Harvest harvest = {.written = {written_.begin(), written_.end()}};
    for (const auto& [op, samples] : samples_) {
      absl::StatusOr<Learnt> learnt =
          samples.empty() ? UserError(problems_.at(op))
                          : Learn(*FindSchema(op), samples, patience);
      if (learnt.ok()) {
        harvest.learnt[op] = *std::move(learnt);
      } else {
        const std::string_view why = learnt.status().message();
        harvest.skipped.push_back(why.starts_with(op)
                                      ? std::string(why)
                                      : absl::StrCat(op, ": ", why));
      }
    }
    return harvest;
  }

 private:
  std::set<std::string> written_;
  std::map<std::string, std::vector<Case>> samples_;
  std::map<std::string, std::string> problems_;
};

}  // namespace

absl::StatusOr<Harvest> LearnFromFiles(const std::vector<std::string>& paths,
                                       absl::Duration patience,
                                       const std::vector<std::string>& globs) {
  Gatherer gatherer;
  for (const std::string& path : paths) {
    OPSIEVE_ASSIGN_OR_RETURN(const std::vector<Path> files,
                             FilesAt(path, IsCaseFile));
    if (files.empty()) return UserError(path, " has no case file");
    for (const Path& file : files) {
      if (const absl::Status status = gatherer.Add(file); !status.ok())
        return UserError(file.string(), ": ", status.message());
    }
  }
  if (!globs.empty()) gatherer.KeepOnly(globs);
  return std::move(gatherer).Finish(patience);
}

}  // namespace opsieve::samples
