#include "backends/guarded_memory.h"

#include <algorithm>
#include <vector>

#include "tests/support/property.h"

namespace opsieve::guarded_memory {
namespace {

TEST(GuardedMemory, ReportsAWriteExactlyWhenItIsOutside) {
  test::ExpectForAll(
      [] {
        const int size = *rc::gen::inRange(1, 300);
        const int at = *rc::gen::resize(rc::kNominalSize,
                                        rc::gen::inRange(-128, size + 128));
        const bool freed_first = *rc::gen::arbitrary<bool>();
        SetPolicy({.poison = 0x7ff5});
        auto* data = static_cast<char*>(Allocate(size));
        RC_ASSERT(reinterpret_cast<uintptr_t>(data) % 64 == 0U);
        RC_ASSERT(data[0] == '\xf5');
        data[at] = 0;
        if (freed_first) Free(data);
        const std::optional<std::string> damage = TakeDamage();
        if (!freed_first) Free(data);
        RC_ASSERT(damage.has_value() == (at < 0 || at >= size));
        if (damage)
          RC_ASSERT(damage->starts_with("wrote at byte " + std::to_string(at) +
                                        " of"));
        RC_ASSERT(!TakeDamage());
      },
      2000);
}

TEST(GuardedMemory, RefusesPastItsLimitAndRecovers) {
  SetPolicy({.limit = 1000});
  void* first = Allocate(600);
  EXPECT_EQ(Allocate(600), nullptr);
  EXPECT_EQ(Allocate(SIZE_MAX), nullptr);
  Free(first);
  void* second = Allocate(600);
  EXPECT_EQ(second, first);
  Free(second);
}

TEST(GuardedMemory, HasRoomForMoreBlocksThanLinuxHasMappings) {
  SetPolicy({.guard_pages = true});
  std::vector<void*> blocks(100'000);
  for (void*& block : blocks) block = Allocate(8);
  EXPECT_EQ(std::ranges::count(blocks, nullptr), 0);
  std::ranges::for_each(blocks, Free);
}

TEST(GuardedMemoryDeathTest, AGuardPageStopsAReadPastTheEnd) {
  SetPolicy({.guard_pages = true});
  auto* data = static_cast<volatile char*>(Allocate(64));
  EXPECT_TRUE(IsGuardPage(const_cast<char*>(data) + 64));
  EXPECT_DEATH(static_cast<void>(data[64]), "");
  Free(const_cast<char*>(data));
}

}  // namespace
}  // namespace opsieve::guarded_memory
