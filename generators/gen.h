// What a generator draws its arguments from. Every draw has a name, through
// which a domain can pin or narrow it.

#ifndef OPSIEVE_GENERATORS_GEN_H_
#define OPSIEVE_GENERATORS_GEN_H_

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/case.h"
#include "core/choices.h"
#include "core/domain.h"
#include "generators/operator.h"
#include "generators/rule.h"
#include "generators/sizes.h"
#include "generators/target.h"

namespace opsieve {

struct ShapeSpec {
  int64_t min_rank = 0;
  int64_t max_rank = 5;
  int64_t min_size = 0;
};

struct TensorSpec {
  std::optional<DType> dtype;  // The case's, if unset.
  // Valid values lie here, as an index's or a variance's do.
  std::optional<Range> range;
  // The operator writes it, so no two of its elements share an address.
  bool mutated = false;
  // Values to use as they are, for those that must be sorted or distinct.
  std::vector<Number> values;
  // The layouts that the operator's documentation allows. Empty for all.
  Layouts layouts;
};

class Gen {
 public:
  // The main dtype of the case.
  DType dtype() const { return dtype_; }
  Form form() const { return target_.form; }
  const Domain& domain() const { return target_.domain; }
  // The arguments so far.
  const Case& made() const { return case_; }

  // Draws. One named after a pinned argument returns the pin.
  int64_t Int(std::string_view name, int64_t low, int64_t high,
              int64_t simplest = 0);
  bool Flip(std::string_view name, double probability = 0.5);
  // Whether to give an optional argument, rather than None.
  bool Given(std::string_view name, double probability = 0.5);
  // A bound, `simplest`, or a short decimal between the bounds.
  double Real(std::string_view name, double low, double high,
              double simplest = 0);
  // A number that `dtype` can take without overflow, now and then a special
  // one.
  Number Scalar(std::string_view name, DType dtype, int64_t simplest = 1);
  DType PickDType(std::string_view name, DTypes dtypes);
  // The first is the simplest.
  template <typename T>
  T OneOf(std::string_view name, std::initializer_list<T> options) {
    if constexpr (std::is_same_v<T, const char*>) {
      if (const auto* pin = Pinned<std::string>(name)) return pin->c_str();
    } else if constexpr (std::is_arithmetic_v<T>) {
      if (const auto pin = PinnedNumber(name))
        return static_cast<T>(AsDouble(*pin));
    }
    return options.begin()[Index(name, options.size())];
  }
  // All the sizes of a case share one budget, on their product.
  int64_t Size(std::string_view name, int64_t min = 0, int64_t max = kMaxSize,
               int64_t multiple = 1);
  Dims Shape(std::string_view name, ShapeSpec spec = {});
  // Draws a layout and values.
  Tensor MakeTensor(std::string_view name, Dims sizes, TensorSpec spec = {});

  // Arguments, in the order of the schema. Each returns what it set.
  template <typename T>
  T Set(std::string_view name, T value) {
    if constexpr (std::is_same_v<T, Number>) {
      SetValue(name, ToValue(value));
    } else {
      SetValue(name, Value(value));
    }
    return value;
  }
  // Makes a tensor and sets it. The reference lasts until the next argument.
  const Tensor& Input(std::string_view name, Dims sizes, TensorSpec spec = {});
  int64_t IntArg(std::string_view name, int64_t low, int64_t high,
                 int64_t simplest = 0) {
    return Set(name, Int(name, low, high, simplest));
  }
  bool BoolArg(std::string_view name, double probability = 0.5) {
    return Set(name, Flip(name, probability));
  }
  double RealArg(std::string_view name, double low, double high,
                 double simplest = 0) {
    return Set(name, Real(name, low, high, simplest));
  }
  Number ScalarArg(std::string_view name, DType dtype, int64_t simplest = 1) {
    return Set(name, Scalar(name, dtype, simplest));
  }
  // The dtype of the out= tensor, in that form.
  void SetOutDType(DType dtype) { case_.out.dtype = dtype; }

  // Whether this case breaks the rule. True at most once a case, and then the
  // generator must break that rule and no other.
  bool Breaks(const Rule& rule);
  // For a case that is not valid, by no named rule.
  void SetExpectation(Expectation expect) { case_.expect = std::move(expect); }
  bool valid() const { return case_.expect.kind == Expect::kResult; }

  // The value of a pinned argument, if it has this type.
  template <typename T>
  const T* Pinned(std::string_view name) const {
    return std::get_if<T>(domain().Pin(name));
  }
  // Groups draws, such as those of one item of a list.
  Choices::Scope Scope(std::string_view name) { return {choices_, name}; }
  // Gives up on the case, since the domain leaves no way to complete it.
  void Reject() { rejected_ = true; }

 private:
  friend std::optional<Case> Generate(const Target& target, Choices& choices);

  Gen(const Target& target, Choices& choices);
  std::optional<Case> Finish() &&;
  void SetValue(std::string_view name, Value value);
  size_t Index(std::string_view name, size_t count);
  std::optional<Number> PinnedNumber(std::string_view name) const;
  int64_t DrawSize(std::string_view name, Interval bounds, int64_t multiple);
  int64_t RankThatPinsNeed() const;
  bool MayShareStorage(const Dims& sizes, const TensorSpec& spec) const;
  void DrawOut();

  const Target& target_;
  Choices& choices_;
  Case case_;
  DType dtype_ = DType::kFloat32;
  SizeSampler sizes_;
  bool mutates_ = false;
  bool rejected_ = false;
};

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_GEN_H_
