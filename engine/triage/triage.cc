#include "engine/triage/triage.h"

#include <algorithm>
#include <utility>

#include "backends/stand_in.h"
#include "core/case_json.h"
#include "core/failure_json.h"
#include "engine/triage/experiment.h"
#include "engine/triage/investigate.h"
#include "engine/triage/named_sizes.h"
#include "engine/triage/shrink.h"
#include "engine/workers/prober.h"

namespace opsieve {
namespace {

constexpr int kRunsToMeasureFlake = 20;
// Where runs are dear, a failure that shows this often in a row is steady.
constexpr int kDearRunsToCallItSteady = 3;
constexpr int64_t kElementsOfDearRun = int64_t{1} << 20;

struct Budget {
  int runs;
  int failures;
};

// Where each new case is compiled.
constexpr Budget kBudgetWhenCompiling = {30, 30};

// For each of the three steps. A hang costs a wait and a crash a process.
Budget BudgetFor(Symptom symptom) {
  if (symptom == Symptom::kHang) return {600, 16};
  if (symptom == Symptom::kOutOfMemory) return {100, 4};
  return kFatalSymptoms.contains(symptom) ? Budget{1500, 100}
                                          : Budget{3000, 3000};
}

// The same where a worker takes seconds to start, and a hang longer to show.
int SlowWorkersFor(Symptom symptom) {
  return symptom == Symptom::kHang ? 2 : 10;
}

// Vectors, such as weights and statistics, whose length the first tensor lacks.
ptrdiff_t CountLooseVectors(const Case& c) {
  const auto tensors = c.tensors();
  return std::ranges::count_if(tensors, [&](const Tensor* tensor) {
    return tensor->rank() == 1 &&
           !std::ranges::contains(tensors[0]->sizes, tensor->sizes[0]);
  });
}

bool HasNewScalarTensor(const Case& c, const Case& original) {
  return std::ranges::any_of(c.args, [&](const Argument& arg) {
    const auto* tensor = std::get_if<Tensor>(&arg.value);
    const auto* was = original.Find<Tensor>(arg.name);
    return tensor && was && tensor->rank() == 0 && was->rank() > 0;
  });
}

class Triager {
 public:
  Triager(const Unit& unit, const TriageOptions& options,
          const std::function<void(const Diagnosis&)>& report)
      : unit_(unit),
        options_(options),
        report_(report),
        prober_(unit.subject, options.backend) {}

  void Run(const Sample& sample, const Failure& first) {
    generated_ |= sample.tape.has_value();
    const bool suspected = first.symptom == Symptom::kHang;
    // A hang gets its full wait last, on the small case, so that it takes just
    // one.
    const absl::Duration wait =
        suspected ? std::min(options_.timeout, 4 * options_.patience)
                  : options_.timeout;
    const std::optional<Failure> again =
        Rerun(sample.c, options_.shrink ? wait : options_.timeout);
    // A large case may be both slow and hungry, and still end well.
    if ((suspected || first.symptom == Symptom::kOutOfMemory) && !again) return;
    if (again && again->stage == Stage::kTwin && again->run &&
        again->run->twin && !rebased_) {
      // The case that a property derived is the one that fails.
      const Sample twin = {*again->run->twin};
      const std::optional<Failure> direct = Rerun(twin.c, wait);
      rebased_ = direct && direct->stage == Stage::kTested;
      if (rebased_) return Run(twin, *direct);
    }
    diagnosis_ = {sample.c, again.value_or(first)};
    if (diagnosis_.failure.symptom == Symptom::kHang && options_.shrink)
      return TriageHang(sample);
    if (diagnosis_.failure.symptom != Symptom::kHang)
      MeasureRate(again.has_value());
    report_(diagnosis_);
    if (!options_.shrink || diagnosis_.failures == 1 ||
        options_.is_accounted_for(diagnosis_.failure, sample.c))
      return;
    Diagnosis small =
        Minimize(sample, std::min(options_.timeout, 10 * options_.patience));
    for (int run = 0; run < 3 * retries_; ++run) {
      if (Confirm(small)) return;
    }
  }

 private:
  std::optional<Failure> Rerun(const Case& c, absl::Duration patience) {
    return prober_.Run(c, {.patience = patience, .fresh = true}).failure;
  }

  // Reports `diagnosis` if a new worker shows its failure, with that evidence.
  bool Confirm(Diagnosis& diagnosis) {
    const std::optional<Failure> failure = Rerun(diagnosis.c, options_.timeout);
    if (!failure || !SameFailure(*failure, diagnosis.failure)) return false;
    diagnosis.failure = *failure;
    report_(diagnosis);
    return true;
  }

  void TriageHang(const Sample& sample) {
    Diagnosis small = Minimize(sample, options_.patience / 3);
    if (Confirm(small)) return;
    // Shrinking found a case that is merely slow. The first may still be worse.
    if (const std::optional<Failure> failure =
            Rerun(sample.c, options_.timeout)) {
      small.c = sample.c;
      small.failure = *failure;
      if (failure->symptom != Symptom::kHang ||
          !Holds(small.explanation->condition, sample.c))
        small.explanation.reset();
      report_(small);
    }
  }

  bool AreRunsDear() const {
    const Symptom symptom = diagnosis_.failure.symptom;
    return symptom == Symptom::kOutOfMemory ||
           diagnosis_.c.numel() > kElementsOfDearRun ||
           (kFatalSymptoms.contains(symptom) &&
            unit_.subject.backend->slow_to_start);
  }

  void MeasureRate(bool repeated) {
    diagnosis_.runs = 2;
    diagnosis_.failures = 1 + repeated;
    while (diagnosis_.runs < (AreRunsDear() && !diagnosis_.flaky()
                                  ? kDearRunsToCallItSteady
                                  : kRunsToMeasureFlake)) {
      const std::optional<Failure> failure =
          prober_.Run(diagnosis_.c, {options_.timeout}).failure;
      ++diagnosis_.runs;
      diagnosis_.failures += failure.has_value();
      if (failure && !diagnosis_.failure.run) diagnosis_.failure = *failure;
    }
    // Enough tries for a flaky failure to show nineteen times in twenty.
    if (diagnosis_.flaky())
      retries_ = 3 * diagnosis_.runs / diagnosis_.failures;
    if (diagnosis_.failure.symptom == Symptom::kUnrepeatable)
      retries_ = std::max(retries_, 3);
  }

  // LibTorch cannot vet a case for itself. It leaves many sizes unchecked, and
  // an edit that breaks their ties would make it fail for another reason.
  bool MayBeUncheckedInvalid(const Case& c) const {
    if (!generated_ || !unit_.subject.is_libtorch() || c.tensors().size() < 2)
      return false;
    return kFatalSymptoms.contains(diagnosis_.failure.symptom) ||
           (unit_.target.op->is_sampled() &&
            HasNewScalarTensor(c, diagnosis_.c)) ||
           CountLooseVectors(c) > CountLooseVectors(diagnosis_.c);
  }

  bool IsOwnReference() const {
    const Subject& subject = unit_.subject;
    return subject.backend->name == kReferenceBackend &&
           subject.reference->name == subject.op;
  }

  // A kernel that is its own reference would die while it vets a smaller case.
  // A generated case has its choices to shrink by, but a recorded one does not.
  bool CanVet() const {
    return generated_ || !kFatalSymptoms.contains(diagnosis_.failure.symptom) ||
           !IsOwnReference();
  }

  Shows Test(const Case& c, Origin origin, absl::Duration patience) {
    const Domain& domain = unit_.subject.domain;
    if (origin != Origin::kGenerated &&
        domain.Violations(c) > domain.Violations(diagnosis_.c))
      return Shows::kNeither;
    if (origin == Origin::kRiskyEdit && MayBeUncheckedInvalid(c))
      return Shows::kNeither;
    const Probe probe = {.patience = patience,
                         .vet = origin == Origin::kRiskyEdit && CanVet()};
    for (int run = 0; run < retries_; ++run) {
      const Verdict verdict = prober_.Run(c, probe);
      if (verdict.failure) {
        if (verdict.failure->stage == Stage::kTwin &&
            diagnosis_.failure.stage == Stage::kTested &&
            kFatalSymptoms.contains(diagnosis_.failure.symptom)) {
          // Vetting comes first, so the case itself may not have run at all.
          return probe.vet && IsOwnReference() ? Shows::kNeither : Shows::kPass;
        }
        const bool same = SameFailure(*verdict.failure, diagnosis_.failure) &&
                          !options_.is_accounted_for(*verdict.failure, c);
        return same ? Shows::kFailure : Shows::kNeither;
      }
      if (verdict.inconclusive || !verdict.unsupported.empty())
        return Shows::kNeither;
    }
    return Shows::kPass;
  }

  Diagnosis Minimize(Sample sample, absl::Duration patience) {
    int last_worker = 0;
    const auto out_of_workers = [&] {
      return unit_.subject.backend->slow_to_start &&
             prober_.workers_started() > last_worker;
    };
    Experiment experiment([&](const Case& c, Origin origin) {
      return out_of_workers() ? Shows::kNeither : Test(c, origin, patience);
    });
    const Symptom symptom = diagnosis_.failure.symptom;
    const BackendInfo& backend = *unit_.subject.backend;
    const bool compiles = IsStandIn(backend) && backend.slow_to_start;
    const auto next_step = [&, budget = compiles ? kBudgetWhenCompiling
                                                 : BudgetFor(symptom)] {
      experiment.SetBudget(budget.runs / retries_, budget.failures);
      last_worker = prober_.workers_started() + SlowWorkersFor(symptom);
    };
    next_step();
    if (sample.tape)
      sample = ShrinkChoices(unit_, std::move(sample), experiment);
    if (const Signature* signature = unit_.signature)
      sample.c = ShrinkNamedSizes(*signature, std::move(sample.c), experiment);
    next_step();
    Diagnosis small = diagnosis_;
    small.first_errors = diagnosis_.failure.errors;
    small.c = ShrinkCase(sample, experiment);
    next_step();
    small.explanation = Investigate(unit_, small.c, sample.tape, experiment);
    // What was not tried may matter.
    if (out_of_workers()) small.explanation->irrelevant.clear();
    if (small.c.expect.kind == Expect::kAnything &&
        !unit_.subject.is_libtorch()) {
      Case as_valid = small.c;
      as_valid.expect = {};
      small.refusal = prober_.Run(as_valid, {.patience = patience, .vet = true})
                          .unsupported;
    }
    return small;
  }

  const Unit& unit_;
  const TriageOptions& options_;
  const std::function<void(const Diagnosis&)>& report_;
  Prober prober_;
  Diagnosis diagnosis_;
  int retries_ = 1;
  bool rebased_ = false;
  bool generated_ = false;
};

}  // namespace

Json ToJson(const Diagnosis& diagnosis) {
  Json json = {{"case", ToJson(diagnosis.c)},
               {"failure", ToJson(diagnosis.failure)},
               {"failures", diagnosis.failures},
               {"runs", diagnosis.runs},
               {"refusal", diagnosis.refusal}};
  if (!diagnosis.isa.empty()) json["isa"] = diagnosis.isa;
  if (!diagnosis.first_errors.rows.empty())
    json["first_errors"] = ToJson(diagnosis.first_errors);
  if (!diagnosis.explanation) return json;
  json["irrelevant"] = diagnosis.explanation->irrelevant;
  json["causes"] = diagnosis.explanation->causes;
  json["condition"] = Json::array();
  for (const Clause& clause : diagnosis.explanation->condition)
    json["condition"].push_back(clause.ToString());
  return json;
}

Diagnosis ReadDiagnosis(const JsonNode& node) {
  Diagnosis diagnosis = {ReadCase(node["case"]),
                         ReadFailure(node["failure"]),
                         std::nullopt,
                         static_cast<int>(node["failures"].Integer()),
                         static_cast<int>(node["runs"].Integer()),
                         node.Text("refusal")};
  diagnosis.isa = node.Text("isa");
  if (const auto errors = node.Find("first_errors"))
    diagnosis.first_errors = ReadErrorMap(*errors);
  if (!node.Find("condition")) return diagnosis;
  Explanation& explanation = diagnosis.explanation.emplace();
  for (const JsonNode& item : node.List("condition"))
    explanation.condition.push_back(item.Unwrap(Clause::Parse(item.String())));
  for (const JsonNode& item : node.List("irrelevant"))
    explanation.irrelevant.push_back(item.String());
  for (const JsonNode& item : node.List("causes"))
    explanation.causes.insert(item.String());
  return diagnosis;
}

void Triage(const Unit& unit, const Sample& sample, const Failure& failure,
            const TriageOptions& options,
            const std::function<void(const Diagnosis&)>& report) {
  Triager(unit, options, report).Run(sample, failure);
}

}  // namespace opsieve
