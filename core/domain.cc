#include "core/domain.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/case_text.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

constexpr int64_t kLargestMultiple = 4096;

// "2", "1..4" or "1..".
absl::StatusOr<Interval> ParseInterval(std::string_view text) {
  const std::pair<std::string_view, std::string_view> ends =
      absl::StrSplit(text, absl::MaxSplits("..", 1));
  Interval interval;
  const std::string_view high = ends.first == text ? text : ends.second;
  if (absl::SimpleAtoi(ends.first, &interval.low) &&
      (high.empty() || absl::SimpleAtoi(high, &interval.high)) &&
      0 <= interval.low && interval.low <= interval.high) {
    return interval;
  }
  return UserError("\"", text, "\" is not a count or a range such as 1..4");
}

absl::Status AllowLayoutIn(Limits& limits, std::string_view name) {
  const auto layout = FromName<Layout>(name);
  if (layout.ok()) {
    limits.layouts.insert(*layout);
  } else if (const auto storage = FromName<Storage>(name); storage.ok()) {
    limits.storages.insert(*storage);
  } else if (const auto packing = FromName<Packing>(name); packing.ok()) {
    limits.packings.insert(*packing);
  } else {
    return UserError(layout.status().message(), ", ",
                     absl::StrJoin(NamesOf(Storage()), ", "), ", ",
                     absl::StrJoin(NamesOf(Packing()), ", "));
  }
  return absl::OkStatus();
}

absl::Status Limit(Limits& limits, std::string_view field,
                   std::string_view value) {
  if (field == "rank" || field == "size") {
    OPSIEVE_ASSIGN_OR_RETURN(const Interval interval, ParseInterval(value));
    (field == "rank" ? limits.rank : limits.size) = interval;
    return absl::OkStatus();
  }
  if (field == "dtype" || field == "layout") {
    for (std::string_view name : absl::StrSplit(value, '|')) {
      name = absl::StripAsciiWhitespace(name);
      if (field == "layout") {
        OPSIEVE_RETURN_IF_ERROR(AllowLayoutIn(limits, name));
      } else {
        OPSIEVE_ASSIGN_OR_RETURN(const DType dtype, FromName<DType>(name));
        limits.dtypes.insert(dtype);
      }
    }
    return absl::OkStatus();
  }
  std::string last;
  int64_t multiple = 0;
  if (!RE2::FullMatch(field, R"(size(\[-1\])?\s*%\s*(\d+))", &last,
                      &multiple) ||
      value != "0" || multiple < 1 || multiple > kLargestMultiple) {
    return UserError(
        "expected dtype, layout, rank, size, size%N=0 or size[-1]%N=0, "
        "with N up to ",
        kLargestMultiple);
  }
  (last.empty() ? limits.multiple : limits.last_multiple) = multiple;
  return absl::OkStatus();
}

template <typename Set>
void Inherit(Set& own, Set general) {
  if (own.empty()) own = general;
}

void InheritAll(Limits& own, const Limits& general) {
  Inherit(own.dtypes, general.dtypes);
  Inherit(own.layouts, general.layouts);
  Inherit(own.storages, general.storages);
  Inherit(own.packings, general.packings);
  own.rank = own.rank & general.rank;
  own.size = own.size & general.size;
  own.multiple = std::max(own.multiple, general.multiple);
  own.last_multiple = std::max(own.last_multiple, general.last_multiple);
}

absl::Status Apply(std::string_view clause, Domain& domain) {
  std::string owner;
  std::string field;
  std::string value;
  if (!RE2::FullMatch(clause, R"((?:(\w+)\.)?([^=]+?)\s*=\s*(.+))", &owner,
                      &field, &value)) {
    return UserError("expected NAME=VALUE");
  }
  if (!owner.empty()) return Limit(domain.named[owner], field, value);
  // ATen has arguments called dtype, layout and size. Those take a Python
  // value.
  const bool is_argument = RE2::FullMatch(field, R"(\w+)") &&
                           (!RE2::FullMatch(field, "dtype|layout|rank|size") ||
                            RE2::FullMatch(value, R"(None|torch\..*|[\[(].*)"));
  if (!is_argument) return Limit(domain.all, field, value);
  OPSIEVE_ASSIGN_OR_RETURN(Value pin, ParseValue(value));
  if (field == "broadcast" && std::holds_alternative<bool>(pin)) {
    domain.broadcast = std::get<bool>(pin);
  } else {
    domain.pins.push_back({field, std::move(pin)});
  }
  return absl::OkStatus();
}

}  // namespace

bool Limits::Admit(const Tensor& tensor) const {
  const Layout layout = Classify(tensor);
  return (layout == Layout::kContiguous || layouts.empty() ||
          layouts.contains(layout)) &&
         (dtypes.empty() || dtypes.contains(tensor.dtype) ||
          tensor.fill.range) &&
         rank.contains(tensor.rank()) &&
         (tensor.sizes.empty() || tensor.sizes.back() % last_multiple == 0) &&
         std::ranges::all_of(tensor.sizes, [&](int64_t length) {
           return size.contains(length) && length % multiple == 0;
         });
}

absl::Status Domain::Narrow(std::string_view clauses) {
  for (const std::string_view clause : SplitAtCommas(clauses)) {
    if (const absl::Status status = Apply(clause, *this); !status.ok()) {
      return UserError("in \"", clause, "\": ", status.message());
    }
  }
  for (auto& [name, limits] : named) InheritAll(limits, all);
  return absl::OkStatus();
}

absl::Status Domain::AllowLayout(std::string_view name) {
  return AllowLayoutIn(all, name);
}

const Limits& Domain::For(std::string_view name) const {
  const auto found = named.find(name);
  return found == named.end() ? all : found->second;
}

const Value* Domain::Pin(std::string_view name) const {
  const auto found = std::ranges::find(pins, name, &Argument::name);
  return found == pins.end() ? nullptr : &found->value;
}

int Domain::Violations(const Case& c) const {
  const auto tensors = c.tensors();
  const std::vector<std::string> names = c.TensorNames();
  int violations = 0;
  for (size_t i = 0; i < tensors.size(); ++i) {
    violations +=
        !For(names[i].substr(0, names[i].find('['))).Admit(*tensors[i]) ||
        (!broadcast && tensors[i]->sizes != tensors[0]->sizes);
  }
  for (const auto& [name, pin] : pins) {
    const Value* value = c.Find(name);
    violations += value != nullptr && Describe(*value) != Describe(pin);
  }
  return violations;
}

}  // namespace opsieve
