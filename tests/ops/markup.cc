// Operators whose names and messages would be code, were they not escaped.

#include <string>

#include "tests/ops/kernel_kit.h"

namespace opsieve::test {
namespace {

constexpr char kMessage[] =
    "encoding: utf-7 </script><img src=x onerror=\"document.title='run'\"> ]]> "
    "<!-- &amp; '''\"\"\" */ `**[a](b)** | <<<1>>> \x01\x1b[2J\r\xc2\x9b "
    "\xff\xc3( \xef\xbf\xbe \xe2\x80\xae caf\xc3\xa9 \\\n\n# second line";

// Negates, but for float32 tensors of rank 2.
at::Tensor Refuses(const at::Tensor& self) {
  const at::Tensor result = Copy(self);
  if (self.dim() == 2) throw c10::Error(kMessage);
  for (float& x : Floats(result)) x = -x;
  return result;
}

// Forgets the last column of wide matrices.
at::Tensor ForgetsLastColumn(const at::Tensor& self) {
  const at::Tensor result = Copy(self);
  const int64_t width = self.dim() == 2 ? self.size(1) : 0;
  int64_t i = 0;
  for (float& x : Floats(result))
    x = width > 4 && ++i % width == 0 ? (x == 7 ? 8 : 7) : -x;
  return result;
}

// Adds `other` twice if it is a float.
at::Tensor AddsFloatTwice(const at::Tensor& self, const at::Scalar& other,
                          const at::Scalar& alpha) {
  const bool is_one = other.isFloatingPoint() && other.toDouble() == 1;
  return self.add(is_one ? at::Scalar(2.0) : other, alpha);
}

// The parser of schemas takes no such names, but the dispatcher does.
void Define(torch::Library& library, const std::string& name,
            const std::string& overload,
            at::Tensor (*kernel)(const at::Tensor&)) {
  const c10::Argument self("self", c10::TensorType::get());
  library.def(c10::FunctionSchema("markup::" + name, overload, {self},
                                  {c10::Argument("", c10::TensorType::get())}),
              kernel);
}

TORCH_LIBRARY(markup, m) {
  m.def("refuses(Tensor self) -> Tensor", Refuses);
  m.def("add(Tensor self, Scalar other, Scalar alpha=1) -> Tensor",
        AddsFloatTwice);
  Define(m, "named<b onclick=\"x\">'&`|\n\x01</script>", "", ForgetsLastColumn);
  Define(m, "named_\xff\xc3", "", ForgetsLastColumn);
  Define(m, "lambda", "in", ForgetsLastColumn);
}

}  // namespace
}  // namespace opsieve::test
