#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Struct(std::string_view members) {
  return absl::StrCat("add_type_struct { fresh_id: %new member_type_id: [", members, "] }");
}

TEST(AddTypeStruct, DeclaresALookAlikeOfABlock) {
  EXPECT_THAT(Fixture({}).Apply(Struct("%uint, %uint, %uint")),
              testing::HasSubstr("+ %new = OpTypeStruct %uint %uint %uint"));
}

TEST(AddTypeStruct, NeedsMembersThatAreData) {
  EXPECT_THAT(Fixture({}).Check(Struct("%uint, %fn")), IsInapplicable("function type"));
  EXPECT_THAT(Fixture({}).Check(Struct("%x")), IsInapplicable("missing"));
  EXPECT_FALSE(Fixture({}).IsCertain(Struct("%Buffer")));
}

}  // namespace
}  // namespace morph
