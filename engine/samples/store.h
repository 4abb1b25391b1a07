// Gives operators the generators that were learnt from their samples.

#ifndef OPSIEVE_ENGINE_SAMPLES_STORE_H_
#define OPSIEVE_ENGINE_SAMPLES_STORE_H_

#include <map>
#include <string>
#include <vector>

#include "engine/folder/files.h"
#include "engine/samples/learn.h"

namespace opsieve::samples {

using Syllabus = std::map<std::string, Learnt>;  // By operator.

// The one that every run reads.
Path ImportedFolder();

// Whether `Save` wrote it.
bool IsLearntFolder(const Path& folder);
// Replaces what was saved there before.
absl::Status Save(const Syllabus& syllabus, const Path& folder);

// Returns the operators. Each one's file is read when it is first used.
absl::StatusOr<std::vector<std::string>> DefineSaved(const Path& folder);
absl::Status Define(const std::string& op, Learnt learnt);

}  // namespace opsieve::samples

#endif  // OPSIEVE_ENGINE_SAMPLES_STORE_H_
