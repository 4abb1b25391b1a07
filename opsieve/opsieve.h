// Declares a kernel of your own to opsieve. See docs/reference/cpp.md.
//
//   const opsieve::TestSubject kSiluAndMul({
//       .name = "llm::silu_and_mul",
//       .kernel = SiluAndMul,
//       .signature = "out: Out[*b, d], input: [*b, 2*d]",
//       .reference = "silu(input[..., :d]) * input[..., d:]",
//   });
//
// In a shared library, that is all that `opsieve fuzz --load` needs.
// <opsieve/gtest.h> makes a test of it.

#ifndef OPSIEVE_OPSIEVE_OPSIEVE_H_
#define OPSIEVE_OPSIEVE_OPSIEVE_H_

#include <string>

#include "opsieve/function.h"
#include "opsieve/version.h"

namespace opsieve {

// The initialisers spare users a warning for each field that they leave out.
struct SubjectSpec {
  // "mylib::softmax". One with no namespace gets "user::".
  std::string name = {};
  // Leave it out if `name` is an operator of LibTorch's dispatcher already.
  Function kernel = {};

  // The inputs and the right results: either a signature and a reference,
  std::string signature = {};
  Function reference = {};
  // or an ATen twin, as in "aten::_softmax(dim=-1, half_to_float=False)".
  std::string like = {};

  // What the kernel takes, as for --domain: "dtype=float16, size[-1]%8=0".
  std::string domain = {};
  // Where it runs unless --backend says otherwise. "cpu" if empty.
  std::string backend = {};

  // With a signature: results must equal the reference's, as a copy's do.
  bool exact = false;
  // The kernel's fast math, as for the flags of the same names.
  double relative_error = 0;
  double absolute_error = 0;
  bool flushes_subnormals = false;
};

// Registers a subject for good. A mistake in it is reported when it is used.
class TestSubject {
 public:
  explicit TestSubject(SubjectSpec spec);

  // With its namespace.
  const std::string& name() const { return name_; }

 private:
  std::string name_;
};

}  // namespace opsieve

#endif  // OPSIEVE_OPSIEVE_OPSIEVE_H_
