// Calls one operator with the arguments of another: a custom operator with
// those of its ATen twin, or an out= form with those of the functional one.

#ifndef OPSIEVE_BACKENDS_BINDING_H_
#define OPSIEVE_BACKENDS_BINDING_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backends/backend.h"
#include "backends/schema.h"

namespace opsieve {

// "aten::_softmax(dim=-1, half_to_float=False)".
struct Like {
  static absl::StatusOr<Like> Parse(std::string_view text);
  std::string ToString() const;

  std::string op;
  std::vector<Argument> pins;
};

class Binding {
 public:
  // Binds by name, then by position and type. The error lists what is left.
  static absl::StatusOr<Binding> Create(const Schema& kernel,
                                        const Schema& twin,
                                        std::vector<Argument> pins);

  Form form() const { return form_; }
  // With the defaults of arguments that the kernel lacks pinned too.
  const Like& like() const { return like_; }
  // "x as self", for each parameter that the twin has another name for.
  std::vector<std::string> Renamings() const;
  // Keeps generators to what the kernel's parameters can take.
  void Narrow(Domain& domain) const;

  // The kernel's call for `c`. `results` are the twin's, which give the sizes
  // and dtypes of out tensors, or empty if it has none.
  Case Call(const Case& c, std::span<const Array> results) const;

 private:
  Binding(const Schema& kernel, const Schema& twin)
      : kernel_(&kernel), twin_(&twin) {}

  const Schema* kernel_;
  const Schema* twin_;
  // For each parameter of the kernel: the twin's, or null.
  std::vector<const Parameter*> sources_;
  std::vector<const Parameter*> outs_;
  Form form_ = Form::kFunctional;
  Like like_;
};

}  // namespace opsieve

#endif  // OPSIEVE_BACKENDS_BINDING_H_
