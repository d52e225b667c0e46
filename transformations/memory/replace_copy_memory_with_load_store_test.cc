#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(OpCopyMemory %out %in_x Nontemporal
                                           OpCopyMemory %out %in_y Volatile|Aligned 4
                                           OpCopyMemory %out %in_x Aligned 4 Volatile)",
                                .version = Version(1, 4)};

std::string Replace(std::string_view copy, bool keeps = false) {
  return absl::Substitute(
      "replace_copy_memory_with_load_store { fresh_id: %new copy_memory_instruction_descriptor $0 "
      "keep_memory_operands: $1 }",
      copy, keeps);
}

TEST(ReplaceCopyMemoryWithLoadStore, LoadsAndStores) {
  EXPECT_THAT(Fixture(kShader).Apply(Replace("@OpCopyMemory")),
              Changes(R"(  %out = OpAccessChain %buffer_uint %buffer %uint_2
                         - OpCopyMemory %out %in_x Nontemporal
                         + %new = OpLoad %uint %in_x
                         + OpStore %out %new)"));
}

TEST(ReplaceCopyMemoryWithLoadStore, GivesOneMaskToBothAndTwoToEach) {
  EXPECT_THAT(
      Fixture(kShader).Apply(Replace("@OpCopyMemory#1", true)),
      testing::HasSubstr("%in_y Volatile|Aligned 4\n+ OpStore %out %new Volatile|Aligned 4"));
  EXPECT_THAT(Fixture(kShader).Apply(Replace("@OpCopyMemory#2", true)),
              testing::HasSubstr("%in_x Volatile\n+ OpStore %out %new Aligned 4"));
}

TEST(ReplaceCopyMemoryWithLoadStore, IsUnprovenIfItDropsMoreThanAHint) {
  EXPECT_THAT(Fixture(kShader).Check(Replace("@OpCopyMemory#1")), IsUnproven("do not carry over"));
}

TEST(ReplaceCopyMemoryWithLoadStore, NeedsACopy) {
  EXPECT_THAT(Fixture(kShader).Check(Replace("@%x")), IsInapplicable("not an OpCopyMemory"));
}

}  // namespace
}  // namespace morph
