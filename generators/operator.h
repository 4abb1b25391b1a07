// The operators that opsieve can make cases for.

#ifndef OPSIEVE_GENERATORS_OPERATOR_H_
#define OPSIEVE_GENERATORS_OPERATOR_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "core/dtype.h"
#include "core/semantics.h"
#include "opsieve/version.h"

namespace opsieve {

class Gen;
struct Signature;

// The family of the operators whose generators were learnt from samples.
inline constexpr std::string_view kSampledFamily = "sampled";

struct Operator {
  bool is_sampled() const { return family == kSampledFamily; }

  std::string name;  // As in its schema: "aten::add.Tensor".
  DTypes dtypes;     // What `Gen::dtype` may be.
  std::function<void(Gen&)> generate;
  Semantics semantics;
  // If set, the kernel may trust its arguments to be within it.
  const Signature* signature = nullptr;
  // The file that defines it: "softmax". Each has its own fuzz targets.
  std::string family;
};

const std::map<std::string, Operator, std::less<>>& AllOperators();
const Operator* FindOperator(std::string_view name);

// Adds an operator. A name with no namespace is ATen's.
void Define(std::string_view name, DTypes dtypes,
            std::function<void(Gen&)> generate, Semantics semantics);
// Likewise. It replaces one that is sampled, and any other is an error.
absl::Status AddOperator(Operator op);

// Each file of ops/ has one of these at namespace scope, to call `Define`.
struct Family {
  explicit Family(void (*define)(), const char* file = __builtin_FILE());
};

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_OPERATOR_H_
