// Times what no tester can avoid, and prints the seconds as JSON.
//
//   bare_calls BACKEND CASES OP...   the mean tested and reference call of the
//                                    valid cases among `check`'s first
//   bare_calls judge FILE            a case's reference call, and its judging
//
// A call is boxed, on ready arguments, with LibTorch's own allocator. The
// tested call on `vulkan` is a submit that fills one element.

#include <ATen/Parallel.h>

#include <algorithm>
#include <chrono>
#include <iostream>

#include "absl/log/absl_check.h"
#include "backends/input_snapshot.h"
#include "backends/torch_values.h"
#include "core/json.h"
#include "core/transforms.h"
#include "engine/campaign/rapidcheck_gen.h"
#include "engine/selection/stored_cases.h"
#include "kernels/vulkan/device.h"
#include "properties/judge.h"

namespace opsieve {
namespace {

constexpr uint64_t kSeed = 1;
constexpr int kRounds = 5;

// Printing is no part of a call.
class NoWarnings : public c10::WarningHandler {
  void process(const c10::Warning&) override {}
};

double Seconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double>(now).count();
}

double TimeCall(const Case& c) {
  const TorchOperator& op = *FindTorchOperator(c.op);
  torch::jit::Stack stack;
  for (const Parameter& parameter : op.schema.parameters) {
    const Value* value = c.Find(parameter.name);
    stack.push_back(
        ToIValue(parameter.type,
                 *(value ? parameter.Coerce(*value) : parameter.default_value),
                 [](const Tensor& tensor) { return Materialize(tensor); }));
  }
  const torch::jit::Stack outlives_the_call = stack;
  const double start = Seconds();
  op.call(stack);
  return Seconds() - start;
}

double TimeSubmit(kernels::Device& device) {
  const double start = Seconds();
  const kernels::Tensor out = device.Allocate({.sizes = {1}}).value();
  device.Fill(1, out);
  ABSL_CHECK_OK(device.Finish({out}));
  return Seconds() - start;
}

Json TimeCalls(const Unit& unit, int64_t cases, kernels::Device* device) {
  const SampleSequence samples(unit, kSeed);
  double tested = 0;
  double reference = 0;
  double count = 0;
  for (int64_t i = 0; i < cases; ++i) {
    const Case c = samples[i].c;
    // The stock allocator would reserve all of a huge tensor.
    if (c.expect.kind != Expect::kResult ||
        std::ranges::any_of(c.tensors(), [](const Tensor* tensor) {
          return IsSparselyMapped(*tensor);
        }))
      continue;
    try {
      const double wide = TimeCall(Widened(Plain(c)));
      tested += device ? TimeSubmit(*device) : TimeCall(c);
      reference += wide;
      ++count;
    } catch (const c10::Error&) {
      continue;  // Nor does `check` count a case that LibTorch refuses.
    }
  }
  return {{"tested", tested / count}, {"reference", reference / count}};
}

Json TimeOperators(const std::string& backend, int64_t cases,
                   std::vector<std::string> ops) {
  std::unique_ptr<kernels::Device> device;
  if (backend == "vulkan") {
    device = kernels::vulkan::CreateDevice().value();
    TimeSubmit(*device);  // Compiles the shader.
  }
  const Units selected = Select({.backends = {backend},
                                 .ops = std::move(ops),
                                 .properties = {"agreement"}})
                             .value();
  Json times;
  for (const Unit& unit : selected.units)
    times[unit.subject.op] = TimeCalls(unit, cases, device.get());
  return times;
}

// Judging is all that `Judge` does but for its first two calls, which are the
// tested one and the reference.
Json TimeJudging(const std::string& file) {
  const StoredCases stored =
      LoadCases({file}, {.properties = {"agreement"}}).value();
  const Case& c = stored.cases[0][0].sample.c;
  double reference = INFINITY;
  for (int i = 0; i < kRounds; ++i)
    reference = std::min(reference, TimeCall(Widened(Plain(c))));
  const auto cpu = FindBackend(kReferenceBackend).value()->start({}).value();
  double judging = INFINITY;
  for (int i = 0; i < kRounds; ++i) {
    int calls = 0;
    double spent = -Seconds();
    const Bench bench = {
        cpu.get(), cpu.get(),
        [&](const PendingCall&) { spent += calls < 2 ? Seconds() : 0; },
        [&] { spent -= calls++ < 2 ? Seconds() : 0; }};
    const Verdict verdict =
        Judge(stored.units[0].subject, bench, c, /*thorough=*/false);
    judging = std::min(judging, spent + Seconds());
    ABSL_CHECK(verdict.accepted && !verdict.failure && !verdict.inconclusive);
  }
  return {{"reference", reference}, {"judging", judging}};
}

}  // namespace
}  // namespace opsieve

int main(int argc, char** argv) {
  ABSL_QCHECK_GE(argc, 3) << "usage: see bench/bare_calls.cc";
  at::set_num_threads(1);
  opsieve::NoWarnings quiet;
  const c10::WarningUtils::WarningHandlerGuard guard(&quiet);
  const std::string what = argv[1];
  std::cout << (what == "judge"
                    ? opsieve::TimeJudging(argv[2])
                    : opsieve::TimeOperators(what, std::stoll(argv[2]),
                                             {argv + 3, argv + argc}));
}
