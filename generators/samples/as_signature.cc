#include "generators/samples/as_signature.h"

#include <algorithm>
#include <map>
#include <vector>

#include "core/fill.h"

namespace opsieve {
namespace {

std::string Plus(int64_t number) {
  if (number == 0) return "";
  return absl::StrCat(number < 0 ? " - " : " + ", std::abs(number));
}

class Writer {
 public:
  explicit Writer(const Pattern& pattern)
      : pattern_(pattern),
        sample_(pattern.sample),
        integers_(IntegersOf(sample_)) {
    std::map<int, std::pair<size_t, Variable::Use>> uses;  // By position.
    for (size_t i = 0; i < pattern.variables.size(); ++i) {
      for (const Variable::Use& use : pattern.variables[i].uses)
        uses[use.position] = {i, use};
    }
    for (const auto& [position, item] : uses) {
      const auto& [i, use] = item;
      const std::string name = absl::StrCat("n", names_.size());
      expressions_[position] = absl::StrCat(
          use.times == 1 ? "" : absl::StrCat(use.times, "*"),
          names_.try_emplace(i, name).first->second, Plus(use.plus));
    }
  }

  std::vector<std::string> Arguments() const {
    std::vector<std::string> arguments;
    int position = 0;
    size_t operand = 0;
    for (const auto& [name, value] : sample_.args) {
      if (const auto* tensor = std::get_if<Tensor>(&value)) {
        std::vector<std::string> sizes(tensor->rank());
        for (std::string& size : sizes) size = At(position++);
        arguments.push_back(
            absl::StrCat(name, ": [", absl::StrJoin(sizes, ", "), "]",
                         OptionsOf(*tensor, pattern_.operands[operand++])));
      } else if (expressions_.contains(position++)) {
        arguments.push_back(absl::StrCat(name, ": int = ", At(position - 1)));
      }
    }
    return arguments;
  }

  std::vector<std::string> Constraints() const {
    std::vector<std::string> constraints;
    for (const auto& [i, name] : names_) {
      const Variable& variable = pattern_.variables[i];
      if (variable.low > 1)
        constraints.push_back(absl::StrCat(name, " >= ", variable.low));
      if (variable.cap) {
        constraints.push_back(
            absl::StrCat(name, " <= ", names_.at(variable.cap->variable),
                         Plus(variable.cap->plus)));
      } else if (variable.high < kLongSize) {
        constraints.push_back(absl::StrCat(name, " <= ", variable.high));
      }
    }
    return constraints;
  }

 private:
  std::string At(int position) const {
    const auto found = expressions_.find(position);
    return found == expressions_.end()
               ? absl::StrCat(*integers_[position].value)
               : found->second;
  }

  std::string OptionsOf(const Tensor& tensor, const Operand& operand) const {
    const bool is_main =
        IsFloat(tensor.dtype) && tensor.dtype == MainDType(sample_);
    std::string dtype = is_main ? "" : absl::StrCat(" ", Name(tensor.dtype));
    if (operand.contents == Contents::kIndices) {
      std::vector<std::string> factors;
      factors.reserve(operand.bound.size());
      for (const int position : operand.bound)
        factors.push_back(absl::StrCat("(", At(position), ")"));
      const std::string high =
          factors.empty() ? absl::StrCat(operand.high)
                          : absl::StrJoin(factors, "*") + Plus(operand.high);
      return absl::StrCat(
          dtype, " in [", std::max<int64_t>(operand.low, 0), ", ", high, "]",
          operand.sorted && tensor.rank() == 1 ? " sorted" : "");
    }
    std::optional<Range> range = RangeOf(operand.contents);
    if (operand.contents == Contents::kOwn && !tensor.values.empty() &&
        !IsComplex(tensor.dtype) && tensor.dtype != DType::kBool) {
      const auto [low, high] = std::ranges::minmax(tensor.values, {}, AsDouble);
      range = {AsDouble(low), AsDouble(high)};
    }
    if (!range) return dtype;
    return absl::StrCat(dtype, " in [", range->low, ", ", range->high, "]");
  }

  const Pattern& pattern_;
  Case sample_;
  const std::vector<Integer> integers_;
  std::map<size_t, std::string> names_;     // By variable.
  std::map<int, std::string> expressions_;  // By position.
};

}  // namespace

std::string AsSignature(const Pattern& pattern, bool own_dtype) {
  const Writer writer(pattern);
  std::vector<std::string> constraints = writer.Constraints();
  const DType main = MainDType(pattern.sample);
  if (own_dtype) {
    constraints.push_back(
        absl::StrCat("dtype=", Name(IsFloat(main) ? main : DType::kFloat32)));
  }
  return absl::StrCat(absl::StrJoin(writer.Arguments(), ", "),
                      constraints.empty() ? "" : " where ",
                      absl::StrJoin(constraints, ", "));
}

}  // namespace opsieve
