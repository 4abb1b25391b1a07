// Workloads that go through a fixed list of cases, so that the outcome does not
// depend on timing.

#include <algorithm>
#include <utility>

#include "engine/campaign/rapidcheck_gen.h"
#include "engine/campaign/workload.h"

namespace opsieve {
namespace {

class Listed : public Workload {
 public:
  bool Wants(const Job& job) const override {
    return job.workers == 0 && job.cursor < Length(job);
  }

  double Progress(const std::vector<Job>& jobs) const override {
    double done = 0;
    double all = 0;
    for (const Job& job : jobs) {
      done += static_cast<double>(job.cursor);
      all += static_cast<double>(Length(job));
    }
    return done / all;
  }

 protected:
  bool HasMore(const Job& job, const Slot& slot) const {
    return slot.cursor < std::min(Length(job), slot.end.load());
  }
};

class DrawnCases : public Listed {
 public:
  DrawnCases(int64_t cases, uint64_t seed) : cases_(cases), seed_(seed) {}

  void Work(const Job& job, Worker& worker) const override {
    const SampleSequence samples(*job.unit, seed_);
    for (Slot& slot = worker.slot(); HasMore(job, slot);)
      worker.Check(samples[slot.cursor++].c);
  }

  std::optional<Incident> Current(const Job& job,
                                  const Slot& slot) const override {
    return Incident{SampleSequence(*job.unit, seed_)[slot.cursor - 1]};
  }

 private:
  int64_t Length(const Job&) const override { return cases_; }

  int64_t cases_;
  uint64_t seed_;
};

class ReplayedCases : public Listed {
 public:
  explicit ReplayedCases(std::vector<std::vector<Incident>> cases)
      : cases_(std::move(cases)) {}

  void Work(const Job& job, Worker& worker) const override {
    for (Slot& slot = worker.slot(); HasMore(job, slot);) {
      worker.Check(cases_[job.index][slot.cursor++].sample.c,
                   /*thorough=*/true);
    }
  }

  std::optional<Incident> Current(const Job& job,
                                  const Slot& slot) const override {
    return cases_[job.index][slot.cursor - 1];
  }

  bool ListsFailures() const override { return true; }

 private:
  int64_t Length(const Job& job) const override {
    return std::ssize(cases_[job.index]);
  }

  std::vector<std::vector<Incident>> cases_;
};

}  // namespace

std::unique_ptr<Workload> CheckWorkload(int64_t cases, uint64_t seed) {
  return std::make_unique<DrawnCases>(cases, seed);
}

std::unique_ptr<Workload> ReplayWorkload(
    std::vector<std::vector<Incident>> cases) {
  return std::make_unique<ReplayedCases>(std::move(cases));
}

}  // namespace opsieve
