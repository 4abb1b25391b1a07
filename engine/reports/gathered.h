// The folders of several runs, with each bug in them once.

#ifndef OPSIEVE_ENGINE_REPORTS_GATHERED_H_
#define OPSIEVE_ENGINE_REPORTS_GATHERED_H_

#include <string>
#include <vector>

#include "engine/triage/ledger.h"

namespace opsieve {

struct Gathered {
  struct Bug {
    // With the ways to fail that only other runs saw, after its own.
    Entry entry;
    Path folder;
    size_t own_shown = 0;
  };

  std::vector<Path> folders;
  Json summary;           // See saved_run.h.
  std::vector<Bug> bugs;  // Its new findings.
};

// The run folders that are among `paths` or below them, each once. One that is
// only come upon is left out if it is `unless_named`.
absl::StatusOr<std::vector<Path>> FindRunFolders(
    const std::vector<std::string>& paths, const Path& unless_named = {});

// A bug that `known` accounts for becomes a known finding. Earlier folders keep
// their findings' ids.
absl::StatusOr<Gathered> Gather(std::vector<Path> folders,
                                const std::vector<std::string>& known = {});

// As `Ledger::LoadKnown`, for a command that loads no plug-in.
absl::Status LoadKnownOfAnyPlugIn(const Path& path, Ledger& ledger);

// The entry of `known` that accounts for this way to fail, or null.
const Finding* KnownAs(const Manifestation& shown, const Ledger& known);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_GATHERED_H_
