#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Pointer(spv::StorageClass storage, std::string_view base) {
  return absl::Substitute("add_type_pointer { fresh_id: %new storage_class: $0 base_type_id: $1 }",
                          static_cast<int>(storage), base);
}

TEST(AddTypePointer, DeclaresItEvenTwice) {
  EXPECT_THAT(Fixture({}).Apply(Pointer(spv::StorageClass::Function, "%uint")),
              testing::HasSubstr("+ %new = OpTypePointer Function %uint"));
}

TEST(AddTypePointer, NeedsABaseAndAStorageClassThatTheModuleMayHave) {
  EXPECT_THAT(Fixture({}).Check(Pointer(spv::StorageClass::Private, "%x")),
              IsInapplicable("base type is missing"));
  EXPECT_THAT(Fixture({}).Check(Pointer(spv::StorageClass::Generic, "%uint")),
              IsInapplicable("storage class"));
  EXPECT_TRUE(Fixture({}).IsCertain(Pointer(spv::StorageClass::StorageBuffer, "%float")));
}

}  // namespace
}  // namespace morph
