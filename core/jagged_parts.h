// The dense calls that define a jagged one. A component stays a batch of one
// in them, so each dim maps to itself and broadcasting lines up as it did.

#ifndef OPSIEVE_CORE_JAGGED_PARTS_H_
#define OPSIEVE_CORE_JAGGED_PARTS_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/jagged.h"

namespace opsieve::jagged {

// Stands for all of a dense result, where a number would name a component.
inline constexpr int64_t kWhole = -1;

// The elements of a jagged case's argument that a part's argument is made of.
struct Source {
  std::string argument;
  Dims positions;
};

struct Part {
  // Sets the call's tensor number `i` to some elements of the jagged case's,
  // which has that `name`.
  void SetTensor(size_t i, std::string_view name, Taken taken);
  // Makes this a call of another of ATen's operators, with `argument` as self.
  void Recast(std::string_view op, std::string_view argument);

  Case call;
  std::map<std::string, Source, std::less<>> sources;
  // Its results are this entry of the results from `first_result` on.
  int64_t entry = kWhole;
  size_t first_result = 0;
  bool drops_batch = false;  // They have no batch dim of size 1.
};

// The jagged call has no meaning if there are no parts and it is not
// batch-wise.
struct Plan {
  std::vector<Part> parts;
  // It only hands out components. The operator on their numbers says which.
  bool batch_wise = false;
};

// Some rows of a jagged tensor, whose elements are `values`.
Taken BatchOfOne(const Tensor& tensor, std::span<const Number> values,
                 DimsView rows);

// The operator on each component, with that entry of any dense batch.
Plan EachComponent(const Case& c);
// The operator on all components, joined along the ragged dim.
Plan Joined(const Case& c);

// Null if the argument is no tensor.
Tensor* MutableTensor(Case& c, std::string_view name);

}  // namespace opsieve::jagged

#endif  // OPSIEVE_CORE_JAGGED_PARTS_H_
