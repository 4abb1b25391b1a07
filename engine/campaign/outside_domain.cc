#include "engine/campaign/outside_domain.h"

#include <algorithm>
#include <utility>

#include "core/case_json.h"
#include "core/transforms.h"
#include "engine/workers/prober.h"

namespace opsieve {
namespace {

constexpr int kDraws = 1000;
constexpr size_t kProbes = 96;
constexpr int64_t kLargestCase = 4096;
// Each wrong case costs two more runs, and maybe a worker.
constexpr int kMostSuspects = 4;
constexpr Probe kProbe = {.patience = absl::Seconds(1)};
constexpr Symptoms kNotWrong = {Symptom::kRefused, Symptom::kHang,
                                Symptom::kOutOfMemory};

bool DeclaresLayouts(const Subject& subject) {
  return !subject.is_libtorch() && subject.backend->uses_dispatcher &&
         (!subject.domain.all.layouts.empty() ||
          std::ranges::any_of(subject.domain.named, [](const auto& named) {
            return !named.second.layouts.empty();
          }));
}

Unit WithAnyLayout(Unit unit) {
  Domain& domain = unit.target.domain;
  domain.all.layouts = Layouts::All() - Layouts{Layout::kHuge};
  for (auto& [name, limits] : domain.named) limits.layouts = domain.all.layouts;
  unit.subject.properties = {Property::kAgreement, Property::kMemory,
                             Property::kCrash};
  return unit;
}

Layouts DeclaredFor(const Domain& domain, std::string_view tensor) {
  return OrAll(domain.For(tensor.substr(0, tensor.find('['))).layouts);
}

// Gives every tensor but `kept` the plainest of its declared layouts.
Case Inside(const Case& c, const Domain& domain, std::string_view kept = "") {
  Case inside = WithPlainLayouts(c);
  const std::vector<std::string> names = c.TensorNames();
  for (size_t i = 0; i < names.size(); ++i) {
    Tensor& tensor = *inside.tensors()[i];
    if (names[i] == kept) {
      tensor = *c.tensors()[i];
    } else {
      ApplyLayout(DeclaredFor(domain, names[i]).values()[0], 0, tensor);
    }
  }
  inside.out.layout =
      kept == "out" ? c.out.layout : DeclaredFor(domain, "out").values()[0];
  return inside;
}

// The case with one tensor outside the domain, for each that `c` has there.
void AddCandidates(const Unit& unit, const Case& c,
                   std::vector<UncheckedLayout>& candidates) {
  const Domain& domain = unit.subject.domain;
  const auto add = [&](const std::string& name, Layout layout) {
    if (layout != Layout::kContiguous &&
        !DeclaredFor(domain, name).contains(layout))
      candidates.push_back({&unit, Inside(c, domain, name), name, layout});
  };
  const std::vector<std::string> names = c.TensorNames();
  for (size_t i = 0; i < names.size(); ++i) {
    if (c.tensors()[i]->shares.empty())
      add(names[i], Classify(*c.tensors()[i]));
  }
  if (unit.subject.form() == Form::kBuffer) add("out", c.out.layout);
}

// The smallest first, which spares shrinking.
std::vector<UncheckedLayout> Candidates(const Unit& unit, const Unit& wide) {
  std::vector<UncheckedLayout> candidates;
  for (int seed = 0; seed < kDraws && candidates.size() < kProbes; ++seed) {
    const std::optional<Sample> sample = wide.Draw({}, seed);
    if (!sample || sample->c.expect.kind != Expect::kResult) continue;
    const int64_t elements = sample->c.numel();
    if (0 < elements && elements <= kLargestCase)
      AddCandidates(unit, sample->c, candidates);
  }
  std::ranges::stable_sort(
      candidates, {}, [](const UncheckedLayout& x) { return x.c.numel(); });
  return candidates;
}

std::optional<UncheckedLayout> FindUncheckedLayout(
    const Unit& unit, const BackendOptions& options) {
  const Unit wide = WithAnyLayout(unit);
  Prober prober(wide.subject, options);
  int suspects = 0;
  for (UncheckedLayout& candidate : Candidates(unit, wide)) {
    const std::optional<Failure> failure =
        prober.Run(candidate.c, kProbe).failure;
    if (!failure || failure->symptom == Symptom::kRefused) continue;
    if (failure->stage != Stage::kReference &&
        !kNotWrong.contains(failure->symptom)) {
      // What fails inside the domain too is for the run's own findings.
      const Verdict inside =
          prober.Run(Inside(candidate.c, unit.subject.domain), kProbe);
      candidate.message = failure->message;
      if (!inside.failure && inside.unsupported.empty() &&
          !inside.inconclusive && prober.Run(candidate.c, kProbe).failure) {
        return candidate;
      }
    }
    if (++suspects == kMostSuspects) break;
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<std::vector<UncheckedLayout>> FindUncheckedLayouts(
    const std::vector<Unit>& units, const BackendOptions& options,
    const std::optional<Path>& out) {
  std::vector<UncheckedLayout> found;
  for (const Unit& unit : units) {
    if (!DeclaresLayouts(unit.subject)) continue;
    std::optional<UncheckedLayout> one = FindUncheckedLayout(unit, options);
    if (!one) continue;
    if (out) {
      one->file = *out / "outside_domain" /
                  absl::StrCat(FileNameOf(unit.subject.op), "-",
                               FileNameOf(unit.subject.backend->name), ".json");
      OPSIEVE_RETURN_IF_ERROR(WriteFile(one->file, Pretty(ToJson(one->c))));
    }
    found.push_back(*std::move(one));
  }
  return found;
}

}  // namespace opsieve
