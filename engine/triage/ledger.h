// The findings of a run, known and new, and which of them a failure belongs to.

#ifndef OPSIEVE_ENGINE_TRIAGE_LEDGER_H_
#define OPSIEVE_ENGINE_TRIAGE_LEDGER_H_

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "core/finding.h"
#include "engine/folder/files.h"
#include "engine/triage/triage.h"

namespace opsieve {

// One way in which a bug shows.
struct Manifestation {
  Finding finding;
  std::optional<Diagnosis> diagnosis;  // Null for a known finding.
};

// One bug.
struct Entry {
  bool known() const { return !shown[0].diagnosis; }
  const Finding& finding() const { return shown[0].finding; }
  const Diagnosis& diagnosis() const { return *shown[0].diagnosis; }
  const Failure& failure() const {
    return known() ? first_failure : diagnosis().failure;
  }
  // Whether the case is one on which the bug may cost a worker.
  bool MayBeFatalTo(const Case& c) const;

  // The clearest first. All have one id, back end and operator.
  std::vector<Manifestation> shown;
  Path example;  // Of a known finding.
  bool stale = false;

  int64_t hits = 0;
  // When the first case of a new finding failed.
  absl::Time found_at = absl::InfiniteFuture();
  const Unit* unit = nullptr;  // That hit it first.
  std::string first_op;
  Failure first_failure;
  // The properties that it has broken, in each kernel under test.
  std::map<const Unit*, Properties> broken;
};

// The kernel that a failure is a finding of: the subject or its reference.
struct Culprit {
  Culprit(const Subject& subject, Stage stage);

  std::string_view backend;
  std::string_view op;
};

// The entries that may account for one subject's failures.
class Relevant {
 public:
  Relevant(const Subject& subject, std::vector<Entry*> entries)
      : subject_(&subject), entries_(std::move(entries)) {}

  // A position in `entries`.
  std::optional<size_t> Match(const Failure& failure, const Case& c) const;
  const std::vector<Entry*>& entries() const { return entries_; }

 private:
  const Subject* subject_;
  std::vector<Entry*> entries_;
};

class Ledger {
 public:
  // A known-findings file, or a folder in which each is called known.json.
  absl::Status LoadKnown(const Path& path);

  Relevant RelevantTo(const Subject& subject);
  static void Hit(Entry& entry, const Unit& unit, const Failure& failure,
                  int64_t count = 1);

  // Files a diagnosis as a new finding, or under the one that it belongs to.
  Entry& Add(const Unit& unit, Diagnosis diagnosis);

  std::deque<Entry>& entries() { return entries_; }
  const std::deque<Entry>& entries() const { return entries_; }
  int CountNew() const;

 private:
  std::string NewId(const Finding& finding, const Failure& failure) const;

  std::deque<Entry> entries_;  // A deque, so that pointers to entries last.
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TRIAGE_LEDGER_H_
