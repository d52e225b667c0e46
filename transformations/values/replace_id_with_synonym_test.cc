#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(%copy = OpCopyObject %uint %x
               %signed = OpBitcast %int %x
               %one = OpCopyObject %uint %uint_1
               %again = OpAccessChain %buffer_uint %buffer %uint_1
               %atomic = OpAtomicIAdd %uint %again %uint_1 %uint_0 %x
               %sum = OpIAdd %uint %x %y
               OpBranch %next
               %next = OpLabel
               %phi = OpPhi %uint %x %entry
               %late = OpCopyObject %uint %x
               OpStore %out %phi)"};

std::string Replace(std::string_view use, std::string_view synonym) {
  return absl::Substitute("replace_id_with_synonym { id_use_descriptor $0 synonymous_id: $1 }", use,
                          synonym);
}

TEST(ReplaceIdWithSynonym, NeedsTheFact) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Replace("@%sum:0", "%copy")), IsUnproven("not known to be synonyms"));
  EXPECT_THAT(shader.GivenSynonyms("%x", "%copy").Apply(Replace("@%sum:0", "%copy")),
              testing::EndsWith("- %sum = OpIAdd %uint %x %y\n+ %sum = OpIAdd %uint %copy %y\n"));
}

TEST(ReplaceIdWithSynonym, ChangesSignednessOnlyWhereItIsIgnored) {
  Fixture shader(kShader);
  shader.GivenSynonyms("%x", "%signed");
  EXPECT_THAT(shader.Check(Replace("@%late:0", "%signed")), IsInapplicable("another type"));
  EXPECT_THAT(shader.Apply(Replace("@%sum:0", "%signed")),
              testing::HasSubstr("OpIAdd %uint %signed %y"));
}

TEST(ReplaceIdWithSynonym, LeavesStructIndicesAndScopesConstant) {
  Fixture shader(kShader);
  shader.GivenSynonyms("%uint_1", "%one");
  EXPECT_THAT(shader.Check(Replace("@%again:1", "%one")), IsInapplicable("cannot be replaced"));
  EXPECT_THAT(shader.Check(Replace("@%atomic:1", "%one")), IsInapplicable("cannot be replaced"));
}

TEST(ReplaceIdWithSynonym, NeedsAPhisOperandAtTheEndOfItsParent) {
  Fixture shader(kShader);
  shader.GivenSynonyms("%x", "%late").GivenSynonyms("%x", "%copy");
  EXPECT_THAT(shader.Check(Replace("@%phi:0", "%late")), IsInapplicable("not available"));
  EXPECT_THAT(shader.Check(Replace("@%late:0", "%late")), IsInapplicable("not available"));
  EXPECT_THAT(shader.Apply(Replace("@%phi:0", "%copy")),
              testing::HasSubstr("OpPhi %uint %copy %entry"));
}

TEST(ReplaceIdWithSynonym, LeavesAnInputAttachmentsCoordinateConstant) {
  Fixture shader({.capabilities = "OpCapability InputAttachment",
                  .annotations = R"(OpDecorate %attachment DescriptorSet 0
                                    OpDecorate %attachment Binding 1
                                    OpDecorate %attachment InputAttachmentIndex 0)",
                  .globals = R"(%Image = OpTypeImage %float SubpassData 0 0 0 2 Unknown
                                %ptr_Image = OpTypePointer UniformConstant %Image
                                %attachment = OpVariable %ptr_Image UniformConstant
                                %v4float = OpTypeVector %float 4
                                %origin = OpConstantComposite %v2uint %uint_0 %uint_0)",
                  .body = R"(%copy = OpCopyObject %v2uint %origin
                             %image = OpLoad %Image %attachment
                             %texel = OpImageRead %v4float %image %origin)",
                  .is_fragment = true});
  shader.GivenSynonyms("%origin", "%copy");
  EXPECT_FALSE(shader.IsCertain(Replace("@%texel:1", "%copy")));
  EXPECT_THAT(shader.Check(Replace("@%texel:1", "%copy")), IsInapplicable("does not take"));
}

TEST(ReplaceIdWithSynonym, NeedsTheUse) {
  EXPECT_THAT(Fixture(kShader).Check(
                  Replace("{ id_of_interest: %y enclosing_instruction @%sum }", "%copy")),
              IsInapplicable("use is missing"));
}

TEST(ReplaceIdWithSynonym, ReplacesAnInitialiserWithAConstant) {
  Fixture shader({.globals = "%null = OpConstantNull %uint",
                  .variables = "%variable = OpVariable %ptr_uint Function %uint_0"});
  EXPECT_THAT(shader.GivenSynonyms("%uint_0", "%null").Apply(Replace("@%variable:1", "%null")),
              testing::HasSubstr("+ %variable = OpVariable %ptr_uint Function %null"));
  EXPECT_THAT(shader.Check(Replace("@%variable:1", "%x")), IsInapplicable("cannot be replaced"));
}

TEST(ReplaceIdWithSynonym, ReplacesALevelOfDetailButNotAConstantOffset) {
  Fixture shader(
      {.annotations = "OpDecorate %texture DescriptorSet 0\nOpDecorate %texture Binding 1",
       .globals = R"(%v4float = OpTypeVector %float 4
                                %Image = OpTypeImage %float 2D 0 0 0 1 Unknown
                                %ptr_Image = OpTypePointer UniformConstant %Image
                                %texture = OpVariable %ptr_Image UniformConstant
                                %origin = OpConstantComposite %v2uint %uint_0 %uint_0)",
       .body = R"(%image = OpLoad %Image %texture
                             %level = OpCopyObject %uint %uint_0
                             %offset = OpCopyObject %v2uint %origin
                             %plain = OpImageFetch %v4float %image %origin Lod %uint_0
                             %moved = OpImageFetch %v4float %image %origin ConstOffset %origin)"});
  shader.GivenSynonyms("%level", "%uint_0").GivenSynonyms("%offset", "%origin");
  EXPECT_TRUE(shader.IsCertain(Replace("@%plain:3", "%level")));
  EXPECT_THAT(shader.Check(Replace("@%moved:3", "%offset")), IsInapplicable("does not take"));
}

}  // namespace
}  // namespace morph
