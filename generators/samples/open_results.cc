#include "generators/samples/open_results.h"

#include <algorithm>
#include <utility>

#include "absl/strings/strip.h"

namespace opsieve {
namespace {

constexpr uint32_t kAll = UINT32_MAX;

// By name, for all overloads.
constexpr std::pair<std::string_view, OpenResults> kOpenResults[] = {
    // Vectors may have any sign or phase, and eigenvalues any order.
    {"_linalg_eigh", {0b10}},
    {"linalg_eigh", {0b10}},
    {"linalg_eig", {kAll}},
    {"linalg_eigvals", {kAll}},
    {"_linalg_svd", {0b101}},
    {"linalg_svd", {0b101}},
    {"svd", {0b101}},
    {"linalg_qr", {kAll}},
    {"geqrf", {kAll}},
    // These may factor a matrix or its transpose, whichever saves a copy.
    {"_linalg_det", {0b110}},
    {"_linalg_slogdet", {0b1100}},
    {"_linalg_solve_ex", {0b110}},
    // These read storage, and not elements.
    {"as_strided", {kAll, Compare::kNothing}},
    {"as_strided_copy", {kAll, Compare::kNothing}},
    {"as_strided_scatter", {kAll, Compare::kNothing}},
    {"resize", {kAll, Compare::kNothing}},
    {"resize_as", {kAll, Compare::kNothing}},
    // Scratch for backward, written only as far as that reads it.
    {"_ctc_loss", {0b10, Compare::kNothing}},
    {"_embedding_bag_forward_only", {0b1110, Compare::kNothing}},
    {"mkldnn_rnn_layer", {0b1000, Compare::kNothing}},
    {"log_sigmoid_forward", {0b10, Compare::kNothing}},
    {"rrelu_with_noise", {0b10, Compare::kNothing}},
};

}  // namespace

OpenResults OpenResultsOf(std::string_view op) {
  if (!absl::ConsumePrefix(&op, "aten::")) return {};
  const auto* found =
      std::ranges::find(kOpenResults, op.substr(0, op.find('.')),
                        &std::pair<std::string_view, OpenResults>::first);
  return found == std::end(kOpenResults) ? OpenResults() : found->second;
}

}  // namespace opsieve
