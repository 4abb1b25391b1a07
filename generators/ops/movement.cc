#include "generators/ops/movement.h"

#include <algorithm>
#include <utility>

namespace opsieve {

void DefineView(const std::string& name,
                const std::function<void(Gen&)>& generate,
                const Semantics& semantics) {
  std::string copy = name;
  copy.insert(std::min(name.find('.'), name.size()), "_copy");
  Define(name, kMovable, generate, semantics);
  Define(copy, kMovable, generate, semantics);
}

Dims SelfArg(Gen& g, ShapeSpec spec) {
  return g.Input("self", g.Shape("self", spec)).sizes;
}

Dims WithLength(Dims sizes, int64_t dim, int64_t length) {
  if (!sizes.empty()) sizes[dim] = length;
  return sizes;
}

Slicings Beside(std::string dim, std::vector<std::string> tensors, bool drops) {
  return [dim = std::move(dim), tensors = std::move(tensors),
          drops](const Case& c) {
    const Dims& sizes = c.tensor(tensors[0]).sizes;
    const std::vector<bool> named = ReducedDims(c, tensors[0], dim);
    std::vector<Slicing> slicings;
    for (int64_t d = 0, dropped = 0; d < std::ssize(sizes); ++d) {
      dropped += drops && named[d];
      Slicing slicing = {.result_dim = d - dropped};
      for (const std::string& name : tensors) {
        const Dims& own = c.tensor(name).sizes;
        if (own.size() == sizes.size() && own[d] == sizes[d])
          slicing.arguments.emplace_back(name, d);
      }
      if (!named[d] && slicing.arguments.size() == tensors.size())
        slicings.push_back(std::move(slicing));
    }
    return slicings;
  };
}

}  // namespace opsieve
