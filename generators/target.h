// Makes cases for one operator.

#ifndef OPSIEVE_GENERATORS_TARGET_H_
#define OPSIEVE_GENERATORS_TARGET_H_

#include <cstdint>
#include <optional>

#include "core/case.h"
#include "core/choices.h"
#include "core/domain.h"
#include "generators/operator.h"

namespace opsieve {

// The disguises that values may have.
enum class Bits : uint8_t {
  kNone,
  kConj,  // What ordinary PyTorch code makes.
  kAll,   // Neg views and odd bools too.
};

// What cases are made for.
struct Target {
  const Operator* op = nullptr;
  Domain domain;
  Form form = Form::kFunctional;
  bool is_libtorch = true;  // LibTorch's own limits apply.
  Bits bits = Bits::kAll;
};

// The case has no operator name yet. Null if these choices cannot meet the
// domain.
std::optional<Case> Generate(const Target& target, Choices& choices);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_TARGET_H_
