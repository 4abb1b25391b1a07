// The findings of a run, known and new, and which of them a failure belongs to.

#ifndef OPSIEVE_ENGINE_LEDGER_H_
#define OPSIEVE_ENGINE_LEDGER_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/finding.h"
#include "engine/files.h"
#include "engine/triage.h"

namespace opsieve {

struct Entry {
  bool known() const { return diagnoses.empty(); }

  Finding finding;
  // The first is the one that is reported. Others are further ways to hit it.
  std::vector<Diagnosis> diagnoses;
  const Unit* unit = nullptr;  // That hit it first.
  Path example;                // Of a known finding.
  int64_t hits = 0;
  std::string first_op;
  Failure first_failure;
  bool stale = false;
  // It turned out to follow from another finding.
  bool withdrawn = false;
};

// The kernel that a failure is a finding of: the subject or its reference.
struct Culprit {
  Culprit(const Subject& subject, bool in_reference);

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

  struct Filed {
    Entry* entry;
    std::vector<Entry*> changed;
  };
  // Files a diagnosis as a new finding, or under the one that it belongs to.
  Filed Add(const Unit& unit, Diagnosis diagnosis);

  std::deque<Entry>& entries() { return entries_; }
  const std::deque<Entry>& entries() const { return entries_; }
  int CountNew() const;

 private:
  std::string NewId(const Finding& finding, const Failure& failure) const;

  std::deque<Entry> entries_;  // A deque, so that pointers to entries last.
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_LEDGER_H_
