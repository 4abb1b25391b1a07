// Values and calls as Python or C++ source, for the helpers in templates/.

#ifndef OPSIEVE_ENGINE_REPORTS_SOURCE_CODE_H_
#define OPSIEVE_ENGINE_REPORTS_SOURCE_CODE_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "backends/schema.h"
#include "core/formula.h"

namespace opsieve {

// One line that is safe after # or //.
std::string CommentText(std::string_view text);

enum class Language : uint8_t { kPython, kCpp };

class SourceWriter {
 public:
  // Large tensors' data goes into `files`.
  SourceWriter(Language language, std::map<std::string, std::string>& files)
      : python_(language == Language::kPython), files_(files) {}

  // Where the tensors of later expressions are made.
  void set_on_device(bool on_device) { on_device_ = on_device; }

  std::string String(std::string_view text) const;
  std::string Literal(const Number& number,
                      DType dtype = DType::kFloat64) const;
  std::string Integers(DimsView dims) const;
  std::string DTypeName(DType dtype) const;
  std::string Operator(std::string_view op) const;

  // An expression for each argument of the call, by name.
  std::vector<std::pair<std::string, std::string>> Arguments(const Case& call);
  std::string Expression(Type type, const Value& value, const Case& owner);
  // In terms of `args`, `got` and `want`.
  std::string Expression(const Formula& formula, const Parameter& as);

 private:
  std::string TensorExpression(const Tensor& tensor, const Case& owner);
  std::string Placed(const std::string& tensor) const;
  std::string StoredValues(const Tensor& tensor, const Case& owner);
  std::string List(std::string_view cpp_item,
                   const std::vector<std::string>& items) const;

  bool python_;
  bool on_device_ = false;
  std::map<std::string, std::string>& files_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_SOURCE_CODE_H_
