#include "engine/samples/learn.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/case_json.h"
#include "core/transforms.h"
#include "engine/samples/choose.h"
#include "generators/samples/from_patterns.h"
#include "properties/checks.h"
#include "properties/dense.h"

namespace opsieve::samples {
namespace {

constexpr size_t kMostInvalid = 12;
constexpr int64_t kMostElementsOfInvalid = 256;
// Of the samples that show what kind of operator it is.
constexpr size_t kMostWitnesses = 24;
constexpr size_t kMostOutputs = 30;

// A bit for each result in which the runs differ: somewhere, or nearly
// everywhere.
int Differing(const Outcome& a, const Outcome& b, bool everywhere) {
  int outputs = 0;
  for (size_t i = 0;
       i < std::min({a.results.size(), b.results.size(), kMostOutputs}); ++i) {
    if (a.results[i].sizes != b.results[i].sizes) continue;
    const int64_t count =
        std::ssize(Differences(Dense(a.results[i]), Dense(b.results[i])));
    if (count > 0 && (!everywhere || 10 * count >= 9 * a.results[i].numel()))
      outputs |= 1 << i;
  }
  return outputs;
}

Nature NatureOf(Inquiry& inquiry, const Schema& schema,
                std::span<const Case> samples) {
  Nature nature;
  int unspecified = 0;
  for (Case c : samples.first(std::min(samples.size(), kMostWitnesses))) {
    const auto against = [&](uint64_t seed, Poison poison, bool everywhere) {
      return std::max(0, inquiry.Ask([&] {
        c.seed = 1;
        const Outcome first = inquiry.Run(c);
        c.seed = seed;
        return Differing(first, inquiry.Run(c, {.poison = poison}), everywhere);
      }));
    };
    nature.random |=
        (against(2, kNanPoison, false) & ~against(1, kNanPoison, false)) != 0;
    // ATen's are documented, so any other of its results would be a bug.
    if (!schema.name.starts_with("aten::"))
      unspecified |= against(1, kFinitePoison, true);
  }
  for (int i = 0; unspecified >> i != 0; ++i) {
    if ((unspecified >> i & 1) != 0) nature.unspecified.push_back(i);
  }
  return nature;
}

// With the values that no draw replaces, and no others.
void Tidy(Pattern& pattern) {
  pattern.sample = *pattern.At(pattern.Usual());
  const auto tensors = pattern.sample.tensors();
  for (size_t i = 0; i < tensors.size(); ++i) {
    Tensor& tensor = *tensors[i];
    tensor.values = pattern.operands[i].contents == Contents::kOwn
                        ? Elements(pattern.sample, tensor)
                        : std::vector<Number>();
    tensor.fill = {};
  }
}

Pattern PatternOf(const Course& course, Case sample) {
  Lesson lesson = {course, {std::move(sample)}};
  Pattern& pattern = lesson.pattern;
  for (const std::string& name : pattern.sample.TensorNames()) {
    pattern.operands.push_back(
        {.written =
             course.schema.Find(name.substr(0, name.find('[')))->written});
  }
  // Indices may keep a large sample from shrinking until they are known.
  for (const auto step : {ScaleDown, LearnContents, ScaleDown, LearnTies,
                          LearnRanges, LearnIndexBounds})
    step(lesson);
  pattern.dtypes = {MainDType(pattern.sample)};
  if (course.sizes_only) {
    Prune(lesson);
  } else {
    for (const auto step : {LearnDTypes, LearnOptions, Prune, LearnSlicings})
      step(lesson);
  }
  Tidy(pattern);
  return std::move(pattern);
}

// One for each message.
std::vector<Case> InvalidOnes(Inquiry& inquiry,
                              const std::vector<Case>& samples) {
  std::vector<Case> invalid;
  std::set<std::string> messages;
  for (const Case& c : samples) {
    const bool is_small = std::ranges::all_of(c.tensors(), [](const Tensor* t) {
      return t->numel() <= kMostElementsOfInvalid;
    });
    if (c.expect.kind != Expect::kError || !is_small ||
        invalid.size() == kMostInvalid || messages.contains(c.expect.pattern))
      continue;
    // Values matter to few errors, and would take most of the room.
    Case zeros = c;
    for (Tensor* tensor : zeros.tensors()) {
      tensor->values.clear();
      tensor->fill = {};
    }
    for (const Case& form : {zeros, Spelled(c)}) {
      if (inquiry.Ask([&] {
            return RaisedAsExpected(inquiry.Run(form), form.expect) ? 1 : 0;
          }) == 1 &&
          messages.insert(c.expect.pattern).second)
        invalid.push_back(form);
    }
  }
  return invalid;
}

Json LearnInWorker(Inquiry& inquiry, const Schema& schema,
                   const std::vector<Case>& samples) {
  std::vector<Case> valid;
  for (const Case& c : samples) {
    if (c.expect.kind != Expect::kResult) continue;
    valid.push_back(Plain(c));
    for (Tensor* tensor : valid.back().tensors()) tensor->requires_grad = false;
    for (auto& [name, value] : valid.back().args) {
      if (IsPromise(name) && std::holds_alternative<bool>(value)) value = false;
    }
  }
  Nature nature = NatureOf(inquiry, schema, valid);
  const Course course = {inquiry, schema,
                         OperatorFrom(schema.name, nature, nullptr).semantics,
                         PoolOf(schema, valid)};
  Patterns patterns = {.invalid = InvalidOnes(inquiry, samples)};
  for (Case& sample : Choose(course, std::move(valid))) {
    patterns.valid.push_back(PatternOf(course, std::move(sample)));
    nature.dtypes = nature.dtypes | patterns.valid.back().dtypes;
  }
  return {{"nature", ToJson(nature)}, {"patterns", ToJson(patterns)}};
}

}  // namespace

absl::StatusOr<Learnt> Learn(const Schema& schema,
                             const std::vector<Case>& samples,
                             absl::Duration patience) {
  OPSIEVE_ASSIGN_OR_RETURN(const Json json, Inquiry::Conduct(
                                                [&](Inquiry& inquiry) {
                                                  return LearnInWorker(
                                                      inquiry, schema, samples);
                                                },
                                                patience));
  Learnt learnt;
  OPSIEVE_ASSIGN_OR_RETURN(learnt.nature, Read(json["nature"], ReadNature));
  OPSIEVE_ASSIGN_OR_RETURN(learnt.patterns,
                           Read(json["patterns"], ReadPatterns));
  if (learnt.patterns.valid.empty())
    return UserError("its CPU kernel takes none of its samples");
  return learnt;
}

absl::StatusOr<Pattern> LearnSizes(const Schema& schema, const Case& sample,
                                   absl::Duration patience) {
  const auto learn = [&](Inquiry& inquiry) {
    const Course course = {inquiry, schema, {}, PoolOf(schema, {sample}), true};
    return ToJson(PatternOf(course, Plain(sample)));
  };
  OPSIEVE_ASSIGN_OR_RETURN(const Json json, Inquiry::Conduct(learn, patience));
  return Read(json, ReadPattern);
}

Json ToJson(const Patterns& patterns) {
  Json json = Json::array();
  for (const Pattern& pattern : patterns.valid) json.push_back(ToJson(pattern));
  for (const Case& c : patterns.invalid) json.push_back(ToJson(c));
  return json;
}

Patterns ReadPatterns(const JsonNode& node) {
  Patterns patterns;
  for (const JsonNode& item : node.Items()) {
    if (item.Find("sample")) {
      patterns.valid.push_back(ReadPattern(item));
    } else {
      patterns.invalid.push_back(ReadCase(item));
    }
  }
  return patterns;
}

}  // namespace opsieve::samples
