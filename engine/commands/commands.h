// What the command line can ask for.

#ifndef OPSIEVE_ENGINE_COMMANDS_COMMANDS_H_
#define OPSIEVE_ENGINE_COMMANDS_COMMANDS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/campaign/campaign.h"
#include "engine/selection/selection.h"

namespace opsieve {

inline constexpr char kDefaultOut[] = "opsieve-out";
inline constexpr char kDefaultReport[] = "opsieve-report";
inline constexpr char kDefaultBaseline[] = "opsieve-known.json";

struct RayOptions {
  std::string address;             // Empty for a run on this machine.
  std::vector<std::string> words;  // The command's, for the shards.
  int shards = 0;                  // 0 for as many as fit.
  // For each shard.
  int jobs = 1;
  std::optional<double> gpus;
};

struct Request {
  Selection selection;
  CampaignOptions campaign;
  RayOptions ray;
  std::vector<std::string> paths;
  std::optional<std::string> out;
  std::vector<std::string> known;
  bool no_known = false;
  FuzzLimits fuzz;
  int64_t cases = 1000;
  std::optional<uint64_t> seed;
  bool json = false;
  // How the user starts opsieve, for the commands in reports.
  std::string program = "opsieve";
  // If set, the whole command that replays `kCaseFile`.
  std::vector<std::string> replay;
};

// Each returns how many new findings there are.
absl::StatusOr<int> Fuzz(const Request& request);
absl::StatusOr<int> Check(const Request& request);
absl::StatusOr<int> Replay(const Request& request);
absl::StatusOr<int> Minimize(const Request& request);
// `report`, which runs no kernel.
absl::StatusOr<int> MergeRuns(const Request& request);

// Removes the inputs that add nothing to a corpus. Returns 0.
absl::StatusOr<int> Prune(const Request& request);

// Learns from OpInfo's samples, or from the selection's. Returns 0.
absl::StatusOr<int> ImportSamples(const Request& request);

// These run no kernel, and return 0.
absl::StatusOr<int> Accept(const Request& request);
absl::StatusOr<int> PrintCases(const Request& request);
absl::StatusOr<int> PrintOperators(const Request& request);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_COMMANDS_COMMANDS_H_
