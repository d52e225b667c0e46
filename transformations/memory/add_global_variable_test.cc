#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

using spv::StorageClass;

constexpr std::string_view kGlobals = R"(%private = OpTypePointer Private %uint
                                         %shared = OpTypePointer Workgroup %uint)";

std::string Add(std::string_view type, StorageClass storage, std::string_view initializer,
                std::string_view fresh = "%new") {
  return absl::Substitute(
      "add_global_variable { type_id: $0 storage_class: $1 initializer_id: $2 fresh_id: $3 "
      "value_is_irrelevant: true }",
      type, static_cast<int>(storage), initializer, fresh);
}

TEST(AddGlobalVariable, AddsAPrivateVariable) {
  Fixture shader({.globals = kGlobals});
  EXPECT_THAT(shader.Apply(Add("%private", StorageClass::Private, "%uint_1")),
              Changes(R"(  %shared = OpTypePointer Workgroup %uint
                         + %new = OpVariable %private Private %uint_1)"));
  EXPECT_TRUE(shader.facts().HasIrrelevantPointee(shader["%new"]));
}

TEST(AddGlobalVariable, AddsAWorkgroupVariableWithoutAnInitialiser) {
  Fixture shader({.globals = kGlobals});
  EXPECT_THAT(shader.Check(Add("%shared", StorageClass::Workgroup, "%uint_0")),
              IsInapplicable("takes no initialiser"));
  EXPECT_THAT(shader.Apply(Add("%shared", StorageClass::Workgroup, "0")),
              testing::EndsWith("+ %new = OpVariable %shared Workgroup\n"));
}

TEST(AddGlobalVariable, JoinsTheInterfaceFromVersion14) {
  Fixture shader({.globals = kGlobals, .version = Version(1, 4)});
  EXPECT_THAT(shader.Apply(Add("%private", StorageClass::Private, "%uint_1")),
              testing::HasSubstr("+ OpEntryPoint GLCompute %main \"main\" %buffer %new"));
}

TEST(AddGlobalVariable, NeedsAFreshId) {
  EXPECT_THAT(
      Fixture({.globals = kGlobals}).Check(Add("%private", StorageClass::Private, "%uint_1", "%x")),
      IsInapplicable("already in use"));
}

TEST(AddGlobalVariable, NeedsAPointerOfAnAllowedStorageClass) {
  Fixture shader({.globals = kGlobals});
  EXPECT_THAT(shader.Check(Add("%ptr_uint", StorageClass::Function, "%uint_1")),
              IsInapplicable("neither Private nor Workgroup"));
  EXPECT_THAT(shader.Check(Add("%shared", StorageClass::Private, "%uint_1")),
              IsInapplicable("not a pointer of that storage class"));
  EXPECT_THAT(shader.Check(Add("%uint", StorageClass::Private, "%uint_1")),
              IsInapplicable("not a pointer of that storage class"));
}

TEST(AddGlobalVariable, NeedsAConstantOfThePointeeType) {
  Fixture shader({.globals = kGlobals});
  EXPECT_THAT(shader.Check(Add("%private", StorageClass::Private, "0")),
              IsInapplicable("not a constant"));
  EXPECT_THAT(shader.Check(Add("%private", StorageClass::Private, "%x")),
              IsInapplicable("not a constant"));
  EXPECT_THAT(shader.Check(Add("%private", StorageClass::Private, "%true")),
              IsInapplicable("not of the pointee type"));
}

TEST(AddGlobalVariable, GivesAKernelNoPrivateVariable) {
  EXPECT_THAT(Fixture(EmptyKernel()).Check(Add("%private", StorageClass::Private, "%zero")),
              IsInapplicable("a kernel has no Private"));
}

}  // namespace
}  // namespace morph
