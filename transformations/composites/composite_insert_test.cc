#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = "OpDecorate %relaxed RelaxedPrecision",
                                .globals = R"(%Pair = OpTypeStruct %uint %v2uint
                  %Empty = OpTypeStruct
                  %empty = OpConstantComposite %Empty
                  %undefined = OpUndef %Pair)",
                                .variables = "%variable = OpVariable %ptr_uint Function",
                                .body = R"(%v = OpCompositeConstruct %v2uint %x %y
               %pair = OpCompositeConstruct %Pair %x %v
               %relaxed = OpIAdd %uint %x %y
               %late = OpIMul %uint %x %y
               OpStore %out %late)"};

std::string Insert(std::string_view object, std::string_view composite, std::string_view indices,
                   std::string_view before = "@OpStore", std::string_view fresh = "%new") {
  return absl::Substitute(
      "composite_insert { object_id: $0 composite_id: $1 index: [$2] "
      "instruction_to_insert_before $3 fresh_id: $4 }",
      object, composite, indices, before, fresh);
}

TEST(CompositeInsert, InsertsAndRecordsSynonymsAtEveryLevel) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Insert("%late", "%pair", "1, 0")),
              Changes(R"(  %late = OpIMul %uint %x %y
                         + %new = OpCompositeInsert %Pair %late %pair 1 0)"));
  EXPECT_TRUE(shader.AreSynonyms("%new[0]", "%pair[0]"));
  EXPECT_TRUE(shader.AreSynonyms("%new[1][1]", "%pair[1][1]"));
  EXPECT_TRUE(shader.AreSynonyms("%new[1][0]", "%late"));
  EXPECT_FALSE(shader.AreSynonyms("%new[1][0]", "%pair[1][0]"));
  EXPECT_FALSE(shader.AreSynonyms("%new[1]", "%pair[1]"));
}

TEST(CompositeInsert, RecordsNothingOfADecoratedOrIrrelevantObject) {
  for (std::string_view object : {"%relaxed", "%uint_1"}) {
    Fixture shader(kShader);
    shader.GivenIrrelevant("%uint_1").Apply(Insert(object, "%pair", "0"));
    EXPECT_FALSE(shader.AreSynonyms("%new[0]", object));
    EXPECT_TRUE(shader.AreSynonyms("%new[1]", "%pair[1]"));
  }
}

TEST(CompositeInsert, RecordsNothingOfAnUndefinedOrIrrelevantComposite) {
  for (std::string_view composite : {"%undefined", "%pair"}) {
    Fixture shader(kShader);
    shader.GivenIrrelevant("%pair").Apply(Insert("%y", composite, "0"));
    EXPECT_TRUE(shader.AreSynonyms("%new[0]", "%y"));
    EXPECT_FALSE(shader.AreSynonyms("%new[1]", absl::StrCat(composite, "[1]")));
  }
}

TEST(CompositeInsert, RecordsNothingOfAnIrrelevantResult) {
  Fixture shader({.body = R"(%v = OpCompositeConstruct %v2uint %x %y
                             OpSelectionMerge %end None
                             OpBranchConditional %true %end %dead
                             %dead = OpLabel
                             OpBranch %end
                             %end = OpLabel)"});
  shader.GivenDead("%dead").Apply(Insert("%y", "%v", "0", "@OpBranch"));
  EXPECT_FALSE(shader.AreSynonyms("%new[0]", "%y"));
  EXPECT_FALSE(shader.AreSynonyms("%new[1]", "%v[1]"));
}

TEST(CompositeInsert, NeedsAFreshId) {
  EXPECT_THAT(Fixture(kShader).Check(Insert("%y", "%v", "0", "@OpStore", "%x")),
              IsInapplicable("already in use"));
}

TEST(CompositeInsert, NeedsAComposite) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Insert("%y", "%absent", "0")), IsInapplicable("composite is missing"));
  EXPECT_THAT(shader.Check(Insert("%y", "%empty", "0")), IsInapplicable("composite is empty"));
  EXPECT_THAT(shader.Check(Insert("%y", "%x", "0")), IsInapplicable("not of a composite type"));
}

TEST(CompositeInsert, NeedsIndicesThatFit) {
  for (std::string_view indices : {"", "2", "1, 2", "0, 0"}) {
    EXPECT_THAT(Fixture(kShader).Check(Insert("%y", "%pair", indices)),
                IsInapplicable("indices do not fit"));
  }
}

TEST(CompositeInsert, NeedsAnObjectOfThePartsType) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Insert("%absent", "%v", "0")), IsInapplicable("object is missing"));
  EXPECT_THAT(shader.Check(Insert("%variable", "%v", "0")), IsInapplicable("is a pointer"));
  EXPECT_THAT(shader.Check(Insert("%true", "%v", "0")), IsInapplicable("of another type"));
}

TEST(CompositeInsert, NeedsBothToBeAvailable) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Insert("%y", "%pair", "0", "@%pair")),
              IsInapplicable("composite is not available"));
  EXPECT_THAT(shader.Check(Insert("%late", "%pair", "0", "@%late")),
              IsInapplicable("object is not available"));
}

TEST(CompositeInsert, NeedsAPlaceForAnInstruction) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Insert("%uint_1", "%undefined", "0", "@%variable")),
              IsInapplicable("nothing can be inserted"));
  EXPECT_THAT(shader.Check(Insert("%y", "%v", "0", "{ base_instruction_result_id: %absent }")),
              IsInapplicable("instruction is missing"));
}

}  // namespace
}  // namespace morph
