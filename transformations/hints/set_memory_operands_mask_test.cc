#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

Fixture Accesses(uint32_t minor = 4) {
  return Fixture({.body = R"(OpStore %out %x Volatile|Aligned 4
                             OpCopyMemory %out %in_x
                             OpCopyMemory %out %in_y Aligned 4)",
                  .version = Version(1, minor)});
}

std::string Set(std::string_view access, int mask, int index = 0) {
  return absl::Substitute(
      "set_memory_operands_mask { memory_access_instruction $0 memory_operands_mask: $1 "
      "memory_operands_mask_index: $2 }",
      access, mask, index);
}

TEST(SetMemoryOperandsMask, AddsAMask) {
  EXPECT_THAT(Accesses().Apply(Set("@%x", 5)), Changes(R"(
        %in_x = OpAccessChain %buffer_uint %buffer %uint_0
      - %x = OpLoad %uint %in_x
      + %x = OpLoad %uint %in_x Volatile|Nontemporal)"));
}

TEST(SetMemoryOperandsMask, KeepsArguments) {
  EXPECT_THAT(Accesses().Apply(Set("@OpStore", 7)),
              testing::EndsWith("%x Volatile|Aligned|Nontemporal 4\n"));
}

TEST(SetMemoryOperandsMask, GivesACopysSourceItsOwnMask) {
  EXPECT_THAT(Accesses().Apply(Set("@OpCopyMemory", 1, 1)),
              testing::EndsWith("%in_x None Volatile\n"));
  EXPECT_THAT(Accesses().Apply(Set("@OpCopyMemory#1", 3, 1)),
              testing::EndsWith("%in_y Aligned 4 Volatile|Aligned 4\n"));
}

TEST(SetMemoryOperandsMask, IsUnprovenIfItDropsMoreThanAHint) {
  Fixture shader = Accesses();
  EXPECT_THAT(shader.Check(Set("@OpStore", 2)), IsUnproven("drops Volatile"));
  EXPECT_THAT(shader.Check(Set("@OpStore", 1)), IsUnproven("not a hint"));
  EXPECT_THAT(shader.Check(Set("@OpCopyMemory#1", 0, 1)), IsUnproven("not a hint"));
}

TEST(SetMemoryOperandsMask, NeedsAnAccessThatMayHaveTheMask) {
  Fixture shader = Accesses();
  EXPECT_THAT(shader.Check(Set("@%out", 1)), IsInapplicable("not a load, a store or a copy"));
  EXPECT_THAT(shader.Check(Set("@%x", 2)), IsInapplicable("flags with arguments"));
  EXPECT_THAT(shader.Check(Set("@%x", 0x20)), IsInapplicable("may not have that mask"));
  EXPECT_THAT(shader.Check(Set("@%x", 1, 1)), IsInapplicable("second mask"));
  EXPECT_THAT(Accesses(3).Check(Set("@OpCopyMemory", 1, 1)), IsInapplicable("second mask"));
}

}  // namespace
}  // namespace morph
