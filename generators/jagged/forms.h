// Draws a ragged structure, and gives it to the tensors of a dense case.

#ifndef OPSIEVE_GENERATORS_JAGGED_FORMS_H_
#define OPSIEVE_GENERATORS_JAGGED_FORMS_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/choices.h"
#include "core/jagged.h"

namespace opsieve::jagged {

inline constexpr int64_t kHighestRank = 5;

// What the other arguments of a case need of its structure.
struct Needs {
  std::optional<int64_t> components;
  int64_t shortest = 0;
};

// Where the components lie along the ragged dim.
struct Structure {
  int64_t components() const { return std::ssize(jagged.offsets) - 1; }

  Jagged jagged;
  int64_t rows = 0;  // With the holes.
};

// Whether the tensor has a batch dim and a dim to be ragged, and no more dims
// than are tested.
bool HasRoom(const Tensor* tensor);

// Mostly 1, unless the tensor's strides are permuted.
int64_t DrawRaggedDim(const Tensor& dense, Choices& choices);

// Its lengths are about the size of `dense` at `ragged_dim`.
Structure DrawStructure(const Tensor& dense, int64_t ragged_dim,
                        Choices& choices, Needs needs = {});

// Now and then the same rows, split among the components in another way.
Structure MaybeRegrouped(Structure structure, Choices& choices);

// Other sizes, with the same recipe and the same kind of layout.
void Resize(const Dims& sizes, Choices& choices, Tensor& tensor);

// Adds a batch dim to the tensor if it lacks one, and now and then if not. For
// operators whose arguments count dims from the back.
void MaybeAddBatchDim(int64_t lowest_rank, Choices& choices, Tensor& tensor);

// The first dim becomes the batch, and `ragged_dim` takes the structure.
void MakeJagged(const Structure& structure, int64_t ragged_dim,
                Choices& choices, Tensor& tensor);

// Draws a structure for one tensor. False if it is null or has no room.
bool MakeJagged(Tensor* tensor, Choices& choices, Needs needs = {});
// Likewise for "self", as a `Kind::fit`.
bool FitSelf(Case& c, Choices& choices);

}  // namespace opsieve::jagged

#endif  // OPSIEVE_GENERATORS_JAGGED_FORMS_H_
