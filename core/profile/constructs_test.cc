#include "core/profile/constructs.h"

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_replace.h"
#include "core/profile/checker.h"
#include "proto/profile.pb.h"
#include "testing/fixture.h"

namespace morph {
namespace {

// The shader has the construct with `shows` for each $, and lacks it with `near_miss`.
struct Example {
  std::string_view construct;
  ShaderText shader;
  std::string_view shows;
  std::string_view near_miss;
};

constexpr std::string_view kGlsl = "%glsl = OpExtInstImport \"GLSL.std.450\"";

constexpr std::string_view kFloats = R"(
    %half = OpConstant %float 0.5
    %int_1 = OpConstant %int 1
    %v2 = OpTypeVector %float 2
    %v3 = OpTypeVector %float 3
    %pair = OpConstantNull %v2
    %triple = OpConstantNull %v3
    %m2 = OpTypeMatrix %v2 2
    %m3 = OpTypeMatrix %v2 3)";

// %late is made in a loop's body, and the $ stands after the loop.
constexpr std::string_view kAfterLoop = R"(
    OpBranch %header
    %header = OpLabel
    OpLoopMerge %merge %continue None
    OpBranch %body
    %body = OpLabel
    %late = OpIAdd %uint %x %y
    %late_pointer = OpAccessChain %buffer_uint %buffer %uint_1
    OpBranchConditional %true %merge %continue
    %continue = OpLabel
    OpBranch %header
    %merge = OpLabel
    $)";

std::vector<Example> Examples() {
  constexpr std::string_view kMatrixHolder = R"(
      %v2 = OpTypeVector %float 2
      %m2 = OpTypeMatrix %v2 2
      %S = OpTypeStruct %m2)";
  return {
      {"atomics_in_composites",
       {.body = "%old = OpAtomicIAdd %uint %out %uint_1 %uint_0 %x \n $"},
       "%all = OpLoad %Buffer %buffer",
       "%one = OpLoad %uint %out"},
      {"backward_branches",
       {.body = "OpSelectionMerge %merge None \n OpBranchConditional %true %then %merge \n $"},
       "%merge = OpLabel \n OpReturn \n %then = OpLabel \n OpBranch %merge",
       "%then = OpLabel \n OpBranch %merge \n %merge = OpLabel"},
      {"bool_exchanges",
       {.capabilities = "OpCapability GroupNonUniformBallot",
        .globals = "%subgroup = OpConstant %uint 3",
        .body = "%first = OpGroupNonUniformBroadcastFirst $"},
       "%bool %subgroup %true",
       "%uint %subgroup %x"},
      {"chosen_pointers",
       {.capabilities = "OpCapability VariablePointers", .body = "%chosen = OpSelect $"},
       "%buffer_uint %true %in_x %in_y",
       "%uint %true %x %y"},
      {"compare_exchange",
       {.body = "%old = $"},
       "OpAtomicCompareExchange %uint %out %uint_1 %uint_0 %uint_0 %x %y",
       "OpAtomicExchange %uint %out %uint_1 %uint_0 %x"},
      {"doubles",
       {.capabilities = "OpCapability Float64 \n OpCapability Float16",
        .globals = "%other = OpTypeFloat $"},
       "64",
       "16"},
      {"empty_structs", {.globals = "%S = OpTypeStruct $"}, "", "%uint"},
      {"escaping_atomic_operands",
       {.body = kAfterLoop},
       "%old = OpAtomicIAdd %uint %out %uint_1 %uint_0 %late",
       "%old = OpAtomicIAdd %uint %out %uint_1 %uint_0 %x"},
      {"escaping_pointers", {.body = kAfterLoop}, "OpStore %late_pointer %x", "OpStore %out %late"},
      {"fields_past_the_top",
       {.body = "%field = OpBitFieldUExtract %uint %x $ %uint_0"},
       "%y",
       "%uint_1"},
      {"fields_past_the_top",
       {.body = "%field = OpBitFieldInsert %uint %x %x $ %uint_0"},
       "%y",
       "%uint_1"},
      {"fall_through",
       {.body = R"(OpSelectionMerge %merge None
                   OpSwitch %x %merge 0 %first 1 %second
                   %first = OpLabel
                   OpBranch $
                   %second = OpLabel
                   OpBranch %merge
                   %merge = OpLabel)"},
       "%second",
       "%merge"},
      {"joined_constant_vectors",
       {.globals = "%v3uint = OpTypeVector %uint 3 \n %zeros = OpConstantNull %v2uint",
        .body = "%joined = OpCompositeConstruct %v3uint %zeros $"},
       "%uint_1",
       "%x"},
      {"local_undefs", {.body = "%value = $"}, "OpUndef %uint", "OpCopyObject %uint %x"},
      {"location_gaps",
       {.annotations = "OpDecorate %input Location $",
        .globals = "%to_input = OpTypePointer Input %float \n %input = OpVariable %to_input Input"},
       "1",
       "0"},
      {"long_memory_operands", {.body = "OpStore %out %x $"}, "Aligned 4", "Volatile"},
      {"loops_at_merge_blocks",
       {.body = R"(OpSelectionMerge %merge None
                   OpBranchConditional %true %merge %merge
                   %merge = OpLabel
                   $
                   %end = OpLabel)"},
       "OpLoopMerge %end %merge None \n OpBranchConditional %false %merge %end",
       R"(OpBranch %loop
          %loop = OpLabel
          OpLoopMerge %end %loop None
          OpBranchConditional %false %loop %end)"},
      {"mixed_signs", {.body = "%shifted = OpShiftRightArithmetic $ %x %y"}, "%int", "%uint"},
      {"mixed_signs",
       {.capabilities = kGlsl,
        .globals = kFloats,
        .body = "%scaled = OpExtInst %float %glsl Ldexp %half $"},
       "%x",
       "%int_1"},
      {"non_32_bit_integers",
       {.capabilities = "OpCapability Int16", .globals = "$"},
       "%short = OpTypeInt 16 1",
       ""},
      {"non_finite_constants",
       {.globals = "%number = OpConstant %float $"},
       "0x1p+128",
       "0x1p+127"},
      {"non_square_outer_products",
       {.globals = kFloats, .body = "%product = OpOuterProduct $"},
       "%m3 %pair %triple",
       "%m2 %pair %pair"},
      {"padded_matrices",
       {.annotations = "OpMemberDecorate %S 0 MatrixStride $", .globals = kMatrixHolder},
       "16",
       "8"},
      {"relaxed_layouts",
       {.annotations = "OpMemberDecorate %S 0 Offset 0 \n OpMemberDecorate %S 1 Offset $",
        .globals = "%S = OpTypeStruct %uint %v2uint"},
       "4",
       "8"},
      {"row_major_matrices",
       {.annotations = "OpMemberDecorate %S 0 $", .globals = kMatrixHolder},
       "RowMajor",
       "ColMajor"},
      {"scalar_geometry",
       {.capabilities = kGlsl, .globals = kFloats, .body = "%unit = OpExtInst $"},
       "%float %glsl Normalize %half",
       "%v2 %glsl Normalize %pair"},
      {"shared_bindings",
       {.annotations = "OpDecorate %other DescriptorSet $ \n OpDecorate %other Binding 0",
        .globals = "%other = OpVariable %ptr_Buffer StorageBuffer"},
       "0",
       "1"},
      {"shared_case_labels",
       {.body = R"(OpSelectionMerge %merge None
                   OpSwitch %x %merge 0 %first 1 $
                   %first = OpLabel
                   OpBranch %merge
                   %merge = OpLabel)"},
       "%first",
       "%merge"},
      {"shared_pointer_parameters",
       {.globals = "%pointer = OpTypePointer $ %int \n %takes = OpTypeFunction %void %pointer",
        .functions = R"(%f = OpFunction %void None %takes
                        %parameter = OpFunctionParameter %pointer
                        %start = OpLabel
                        OpReturn
                        OpFunctionEnd)"},
       "Workgroup",
       "Private"},
      {"specialization_constants", {.globals = "%n = $ %uint 5"}, "OpSpecConstant", "OpConstant"},
      {"specialized_bool_vectors",
       {.globals = R"(
            %v2bool = OpTypeVector %bool 2
            %both = OpSpecConstantComposite %v2bool %true %true
            %negated = OpSpecConstantOp $)"},
       "%v2bool LogicalNot %both",
       "%bool LogicalNot %true"},
      {"specialized_lengths",
       {.globals = "%n = OpSpecConstant %uint 5 \n %array = OpTypeArray %uint $"},
       "%n",
       "%uint_2"},
      {"uniform_runtime_array_pointers",
       {.annotations = "OpDecorate %array ArrayStride 4",
        .globals = "%array = OpTypeRuntimeArray %uint \n %pointer = OpTypePointer $ %array"},
       "Uniform",
       "StorageBuffer"},
      {"unsigned_negation", {.body = "%negated = OpSNegate $ %x"}, "%uint", "%int"},
      {"unsigned_sign",
       {.capabilities = kGlsl, .body = "%result = OpExtInst %uint %glsl $ %x"},
       "SSign",
       "SAbs"},
      {"vector_and_or",
       {.globals = "%v2bool = OpTypeVector %bool 2 \n %no = OpConstantNull %v2bool",
        .body = "%both = OpLogicalAnd $"},
       "%v2bool %no %no",
       "%bool %true %false"},
      {"vector_modulo",
       {.globals = "%ones = OpConstantComposite %v2uint %uint_1 %uint_1",
        .body = "%rest = OpSMod $"},
       "%v2uint %ones %ones",
       "%uint %x %y"},
  };
}

std::string WhyOutside(const Example& example, std::string_view filling) {
  ShaderText text = example.shader;
  std::vector<std::string> parts;
  parts.reserve(3);
  for (std::string_view* part : {&text.annotations, &text.globals, &text.body}) {
    *part = parts.emplace_back(absl::StrReplaceAll(*part, {{"$", filling}}));
  }
  proto::Profile profile;
  profile.add_refused_constructs(example.construct);
  return ProfileChecker::Create({profile}).value().WhyOutside(Fixture(text).context().module());
}

TEST(Constructs, AreEachToldFromANearMiss) {
  std::set<std::string_view> tried;
  for (const Example& example : Examples()) {
    SCOPED_TRACE(example.construct);
    EXPECT_THAT(WhyOutside(example, example.shows), testing::EndsWith(example.construct));
    EXPECT_EQ(WhyOutside(example, example.near_miss), "");
    tried.insert(example.construct);
  }
  EXPECT_EQ(tried.size(), Construct::All().size());
}

TEST(Constructs, ThatAreRareAreAllowedForAFewSeeds) {
  proto::Profile profile;
  profile.add_rare_constructs("unsigned_negation");
  const ProfileChecker checker = ProfileChecker::Create({profile}).value();
  const Fixture shader({.body = "%negated = OpSNegate %uint %x"});
  EXPECT_EQ(checker.WhyOutside(shader.context().module()), "");
  int allowed = 0;
  for (uint64_t seed = 0; seed < 320; ++seed) {
    allowed += checker.ForSeed(seed).CountOutside(shader.context().module()) == 0;
  }
  EXPECT_NEAR(allowed, 10, 1);
}

}  // namespace
}  // namespace morph
