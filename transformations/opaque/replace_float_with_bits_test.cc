#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

Fixture Using(std::string_view number) {
  return Fixture({.globals = absl::StrCat(
                      "%bits = OpConstant %uint 0x40000000 \n %f = OpConstant %float ", number),
                  .body = "%r = OpBitcast %uint %f \n OpStore %out %r"});
}

std::string Replace(std::string_view bits) {
  return absl::Substitute("replace_float_with_bits { use @%r:0 fresh_id: %new bits_id: $0 }", bits);
}

TEST(ReplaceFloatWithBits, CastsTheSameBits) {
  Fixture shader = Using("2");
  EXPECT_THAT(shader.Apply(Replace("%bits")),
              testing::HasSubstr("+ %new = OpBitcast %float %bits"));
  EXPECT_TRUE(shader.AreSynonyms("%new", "%f"));
}

TEST(ReplaceFloatWithBits, IsUnprovenOfOtherBitsAndOfDenormals) {
  EXPECT_THAT(Using("3").Check(Replace("%bits")), IsUnproven("differ"));
  EXPECT_THAT(Using("0x1p-149").Check(Replace("%uint_1")), IsUnproven("denormal"));
  EXPECT_THAT(Using("2").Check(Replace("%x")), IsInapplicable("not a constant integer"));
}

}  // namespace
}  // namespace morph
