// Kernels that act like aten::neg but for one fault each.

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "tests/ops/kernel_kit.h"

namespace opsieve::test {
namespace {

using at::Tensor;

Tensor Right(const Tensor& self) { return Copy(self).neg_(); }

// Right, after `fault` has had the result.
template <void (*kFault)(const Tensor& self, Tensor& result)>
Tensor With(const Tensor& self) {
  Tensor result = Right(self);
  kFault(self, result);
  return result;
}

void WrongShape(const Tensor&, Tensor& result) { result = result.squeeze(); }
void WrongDType(const Tensor&, Tensor& result) {
  result = result.to(at::kDouble);
}
void RefusesRankThree(const Tensor& self, Tensor&) {
  TORCH_CHECK(self.dim() != 3, "no cubes");
}
void NeedsContiguous(const Tensor& self, Tensor&) {
  TORCH_CHECK(self.is_contiguous(), "bad input");
}
void RefusesAll(const Tensor&, Tensor&) {
  TORCH_CHECK_NOT_IMPLEMENTED(false, "not today");
}

void LastUnwritten(const Tensor& self, Tensor& result) {
  const Tensor partial = at::empty(self.sizes(), self.options());
  if (self.numel() > 0)
    std::ranges::copy(Floats(result).first(self.numel() - 1),
                      Floats(partial).begin());
  result = partial;
}
void Underrun(const Tensor&, Tensor& result) {
  if (result.numel() > 0) result.data_ptr<float>()[-1] = 0;
}
void ChangesInput(const Tensor& self, Tensor&) {
  if (self.numel() > 0) *self.data_ptr<float>() = 7;
}
// fmin drops a NaN, so only finite poison shows.
void ReadsPoison(const Tensor& self, Tensor& result) {
  const Tensor scratch = at::empty({1}, self.options());
  for (float& x : Floats(result)) {
    if (!std::isnan(x) && x > -100) x = std::fmin(x, Floats(scratch)[0]);
  }
}
void ReadsPastEnd(const Tensor&, Tensor& result) {
  if (result.numel() > 0)
    static_cast<void>(*static_cast<volatile float*>(result.data_ptr<float>() +
                                                    result.numel()));
}

void Aborts(const Tensor& self, Tensor&) {
  if (self.dim() == 2) std::abort();
}
void Exits(const Tensor& self, Tensor&) {
  if (self.dim() == 2) _exit(0);
}
void Asserts(const Tensor& self, Tensor&) {
  TORCH_INTERNAL_ASSERT(self.numel() != 6);
}
void Deadlocks(const Tensor& self, Tensor&) {
  while (self.dim() == 2) pause();
}
void IsSlow(const Tensor& self, Tensor&) {
  if (self.dim() == 0) usleep(150'000);
}
void Flakes(const Tensor& self, Tensor& result) {
  // A run of bad luck first, which must not pass for a steady failure.
  static int calls = 0;
  if (self.numel() == 0) return;
  ++calls;
  if (calls < 6 || calls % 4 == 0) result.fill_(12345);
}
void SaysOddThings(const Tensor& self, Tensor&) {
  TORCH_INTERNAL_ASSERT(self.dim() != 1,
                        "\"\"\" */ \\ <<<x>>> \x1b[31m \xff $(true) \\");
}

void TwoBugs(const Tensor& self, Tensor& result) {
  if (!self.is_contiguous()) result.add_(1);
  result.nan_to_num_(0, INFINITY, -INFINITY);
}
void OnlyFirstOfTwoBugs(const Tensor& self, Tensor& result) {
  if (!self.is_contiguous()) result.add_(1);
}
void WrongPastSixteen(const Tensor& self, Tensor& result) {
  if (self.numel() > 16) Floats(result)[16] = 77;
}

void DiffersByRun(const Tensor&, Tensor& result) {
  static int runs = 0;
  result.add_(++runs % 2);
}
void DiffersByThreads(const Tensor&, Tensor& result) {
  result.add_(at::get_num_threads() - 1);
}
void DependsOnNeighbours(const Tensor& self, Tensor& result) {
  result.add_(self.numel() > 1 ? 1 : 0);
}
void ReturnsInput(const Tensor& self, Tensor& result) { result = self; }

Tensor IgnoresConj(const Tensor& self) {
  TORCH_CHECK(self.is_complex(), "expected a complex dtype");
  return self.is_conj() ? self.conj().neg() : self.neg();
}

template <int kSlope>
struct NegWithSlope : torch::autograd::Function<NegWithSlope<kSlope>> {
  static Tensor forward(torch::autograd::AutogradContext*, const Tensor& self) {
    return self.neg();
  }
  static std::vector<Tensor> backward(torch::autograd::AutogradContext*,
                                      std::vector<Tensor> grads) {
    return {grads[0].mul(kSlope)};
  }
  static Tensor Apply(const Tensor& self) { return NegWithSlope::apply(self); }
};

Tensor AnyDType(const Tensor& self) { return self.neg(); }

TORCH_LIBRARY(planted, m) {
  const auto def = [&](const std::string& name,
                       Tensor (*kernel)(const Tensor&)) {
    m.def((name + "(Tensor self) -> Tensor").c_str(), kernel);
  };
  def("right", Right);
  def("any_dtype", AnyDType);
  def("wrong_shape", With<WrongShape>);
  def("wrong_dtype", With<WrongDType>);
  def("refuses_rank_three", With<RefusesRankThree>);
  def("needs_contiguous", With<NeedsContiguous>);
  def("refuses_all", With<RefusesAll>);
  def("last_unwritten", With<LastUnwritten>);
  def("underrun", With<Underrun>);
  def("changes_input", With<ChangesInput>);
  def("reads_poison", With<ReadsPoison>);
  def("reads_past_end", With<ReadsPastEnd>);
  def("aborts", With<Aborts>);
  def("exits", With<Exits>);
  def("asserts", With<Asserts>);
  def("deadlocks", With<Deadlocks>);
  def("is_slow", With<IsSlow>);
  def("flakes", With<Flakes>);
  def("says_odd_things", With<SaysOddThings>);
  def("two_bugs", With<TwoBugs>);
  def("only_first_of_two_bugs", With<OnlyFirstOfTwoBugs>);
  def("wrong_past_sixteen", With<WrongPastSixteen>);
  def("differs_by_run", With<DiffersByRun>);
  def("differs_by_threads", With<DiffersByThreads>);
  def("depends_on_neighbours", With<DependsOnNeighbours>);
  def("returns_input", With<ReturnsInput>);
  def("ignores_conj", IgnoresConj);
  m.def("right_backward(Tensor self) -> Tensor");
  m.def("wrong_backward(Tensor self) -> Tensor");
  m.def("copies_for_a_view(Tensor(a) self) -> Tensor(a)", Right);
}

TORCH_LIBRARY_IMPL(planted, CPU, m) {
  m.impl("right_backward", AnyDType);
  m.impl("wrong_backward", AnyDType);
}

TORCH_LIBRARY_IMPL(planted, Autograd, m) {
  m.impl("right_backward", NegWithSlope<-1>::Apply);
  m.impl("wrong_backward", NegWithSlope<1>::Apply);
}

}  // namespace
}  // namespace opsieve::test
