// `opsieve import-samples`.

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "backends/python_host.h"
#include "engine/commands/commands.h"
#include "engine/samples/from_files.h"
#include "engine/selection/loading.h"

namespace opsieve {
namespace {

constexpr char kRecorder[] = "opsieve._opinfo";

// In a child, since the samples start thread pools and take much memory.
absl::Status RecordOpInfo(const Path& folder) {
  Process child([&](Channel& channel) {
    channel.Send(
        ThePythonHost()->Call(kRecorder, "record", folder.string()).message());
  });
  const std::optional<Json> problem = child.channel().Receive(/*wait=*/true);
  if (problem == "") return absl::OkStatus();
  return UserError("cannot run PyTorch's OpInfo samples: ",
                   problem.value_or("the process died").get<std::string>());
}

absl::StatusOr<samples::Harvest> LearnFromOpInfo(
    absl::Duration patience, const std::vector<std::string>& globs) {
  OPSIEVE_RETURN_IF_ERROR(ImportModule(kRecorder).status());
  std::string folder =
      std::filesystem::temp_directory_path() / "opsieve-samples-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr)
    return UserError("cannot make ", folder);
  const absl::Cleanup remove = [&] { Remove(folder); };
  std::cout << "Recording PyTorch's samples, and learning from them\n"
            << std::flush;
  OPSIEVE_RETURN_IF_ERROR(RecordOpInfo(folder));
  return samples::LearnFromFiles({folder}, patience, globs);
}

}  // namespace

absl::StatusOr<int> ImportSamples(const Request& request) {
  const Selection& selection = request.selection;
  if (!selection.samples.empty() && !request.out)
    return UserError("say with --out where to keep what --samples teaches");
  // Or the bundled folder would lose all its other operators.
  if (!selection.ops.empty() && !request.out)
    return UserError("say with --out where to keep the operators of --op");
  OPSIEVE_RETURN_IF_ERROR(Load({.libraries = selection.libraries}).status());
  const absl::Duration patience = request.campaign.timeout;
  OPSIEVE_ASSIGN_OR_RETURN(
      const samples::Harvest harvest,
      selection.samples.empty()
          ? LearnFromOpInfo(patience, selection.ops)
          : samples::LearnFromFiles(selection.samples, patience,
                                    selection.ops));
  for (const std::string& line : harvest.skipped)
    std::cout << "  skipped: " << line << '\n';
  if (harvest.learnt.empty())
    return UserError("the samples have no operator",
                     selection.ops.empty() ? "" : " within --op",
                     " that needs a generator");
  const Path folder = request.out.value_or(samples::ImportedFolder());
  OPSIEVE_RETURN_IF_ERROR(samples::Save(harvest.learnt, folder));
  std::cout << "Learnt " << harvest.learnt.size() << " operators, in "
            << folder.string() << ". " << harvest.written.size()
            << " more have a written generator.\n";
  return 0;
}

}  // namespace opsieve
