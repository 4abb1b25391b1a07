// Kernels with no instrumentation, for breakpoints. The tests find their lines
// by the comments.

#include <csignal>
#include <cstdlib>
#include <latch>
#include <thread>
#include <utility>
#include <vector>

#include "opsieve/opsieve.h"
#include "tests/ops/kernel_kit.h"

namespace opsieve::test {
namespace {

volatile int sink = 0;

TestSubject Subject(const char* name, at::Tensor (*kernel)(const at::Tensor&)) {
  return TestSubject({.name = std::string("labyrinth::") + name,
                      .kernel = kernel,
                      .signature = "x: [n] where n <= 8, dtype=float32",
                      .reference = "x"});
}

// One case in about 10^10 gets through by chance.
at::Tensor Maze(const at::Tensor& x, int64_t a, int64_t b, int64_t c, int64_t d,
                int64_t e, int64_t f, int64_t g, int64_t h) {
  if (a == 5 && b == 11 && c == 6 && d == 13 && e == 10 && f == 12 && g == 5 &&
      h == 14)
    return x.add(1);
  return Copy(x);
}

const TestSubject kMaze({
    .name = "labyrinth::maze",
    .kernel = Maze,
    .signature = R"(
        x: [2], a: int in [0, 15], b: int in [0, 15], c: int in [0, 15],
        d: int in [0, 15], e: int in [0, 15], f: int in [0, 15],
        g: int in [0, 15], h: int in [0, 15] where dtype=float32)",
    .reference = "x",
});

at::Tensor Plain(const at::Tensor& x) {
  if (x.numel() == 2) {
    sink = 1;  // reached
  }
  if (x.numel() == 99) {
    sink = 2;  // never
  }
  return Copy(x);
}

[[gnu::noinline]] void Fault() {
  int* volatile nowhere = nullptr;
  *nowhere = 1;
}

at::Tensor Crash(const at::Tensor& x) {
  if (x.numel() == 3) {
    Fault();  // fatal
  }
  return Copy(x);
}

at::Tensor OwnTrap(const at::Tensor& x) {
  if (x.numel() == 3) {
#ifdef __x86_64__
    asm volatile("int3");
#endif
  }
  return Copy(x);
}

at::Tensor Raise(const at::Tensor& x) {
  if (x.numel() == 3) std::raise(SIGTRAP);
  return Copy(x);
}

at::Tensor Hang(const at::Tensor& x) {
  while (sink >= 0) {
  }
  return Copy(x);
}

template <int kStep>
[[gnu::noinline]] void Step(int& sum) {
  if (sum >= 0) sum += kStep;
}

// All threads come to each new function and block at about the same time.
at::Tensor Threads(const at::Tensor& x) {
  constexpr int kSteps = 256;
  std::vector<int> sums(4);
  std::latch start(std::ssize(sums));
  std::vector<std::thread> threads;
  threads.reserve(sums.size());
  for (int& sum : sums) {
    threads.emplace_back([&] {
      start.arrive_and_wait();
      [&]<int... kAll>(std::integer_sequence<int, kAll...>) {
        (Step<kAll>(sum), ...);
      }(std::make_integer_sequence<int, kSteps>());
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const int sum : sums) {
    if (sum != kSteps * (kSteps - 1) / 2) std::abort();
  }
  return Copy(x);
}

at::Tensor Deaf(const at::Tensor& x) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  if (x.numel() == 3) sink = 3;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return Copy(x);
}

// A disassembler would take the constant for code, and a jump into itself.
at::Tensor Inlaid(const at::Tensor& x) {
  uint32_t constant = 0x90900074;
#ifdef __x86_64__
  asm volatile("jmp 2f; 1: .long 0x90900074; .byte 0xb8; 2: movl 1b(%%rip), %0"
               : "=r"(constant));
#endif
  return constant == 0x90900074 ? Copy(x) : x.add(1);
}

const TestSubject kOthers[] = {
    Subject("plain", Plain),      Subject("crash", Crash),
    Subject("own_trap", OwnTrap), Subject("sent_trap", Raise),
    Subject("hang", Hang),        Subject("threads", Threads),
    Subject("deaf", Deaf),        Subject("inlaid", Inlaid)};

}  // namespace
}  // namespace opsieve::test
