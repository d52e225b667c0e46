// Each kind of undefined behaviour, beside a near miss.

#include <string>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/tests/harness.h"

namespace morph {
namespace {

TEST(UndefinedBehaviour, NamesTheInstructionAndTheInvocation) {
  EXPECT_THAT(RunGlsl("o[id] = 10 / (id - 6);", {.outputs = 8, .invocations = 4, .workgroups = 2}),
              testing::MatchesRegex(
                  R"(undefined behaviour: division by zero, at %[0-9]+ = OpUDiv .* of %[0-9]+ )"
                  R"("main", in invocation \(2, 0, 0\) of workgroup \(1, 0, 0\))"));
}

TEST(UndefinedBehaviour, DivisionByZero) {
  for (const std::string opcode : {"OpUDiv", "OpSDiv", "OpUMod", "OpSRem", "OpSMod"}) {
    EXPECT_THAT(Evaluate(opcode + " %u16x2 %u16x2_0_0 %u16x2_1_0"),
                IsUndefinedBehaviour("by zero"));
    EXPECT_THAT(Evaluate(opcode + " %u16x2 %u16x2_0_0 %u16x2_1_undef"),
                IsUndefinedBehaviour("an undefined operand"));
    EXPECT_EQ(Evaluate(opcode + " %u16x2 %u16x2_0_undef %u16x2_1_1"), "0 _");
  }
  EXPECT_EQ(Evaluate("OpFDiv %f32 %f32_1 %f32_0"), "inf?");
}

TEST(UndefinedBehaviour, OverflowInDivision) {
  EXPECT_THAT(Evaluate("OpSDiv %i8 %i8_n128 %i8_n1"), IsUndefinedBehaviour("overflow"));
  EXPECT_THAT(Evaluate("OpSRem %i64 %i64_n9223372036854775808 %i64_n1"),
              IsUndefinedBehaviour("overflow"));
  EXPECT_EQ(Evaluate("OpSDiv %i8 %i8_n127 %i8_n1"), "127");
}

TEST(UndefinedBehaviour, OverflowThatIsPromisedNotToHappen) {
  const Sections no_signed = {.decorations = "OpDecorate %r NoSignedWrap"};
  const Sections no_unsigned = {.decorations = "OpDecorate %r NoUnsignedWrap"};
  EXPECT_THAT(Evaluate("OpIAdd %i8 %i8_127 %i8_1", no_signed),
              IsUndefinedBehaviour("NoSignedWrap"));
  EXPECT_EQ(Evaluate("OpIAdd %i8 %i8_127 %i8_1", no_unsigned), "-128");
  EXPECT_THAT(Evaluate("OpISub %i8 %i8_0 %i8_1", no_unsigned),
              IsUndefinedBehaviour("NoUnsignedWrap"));
  EXPECT_EQ(Evaluate("OpISub %i8 %i8_0 %i8_1", no_signed), "-1");
}

TEST(UndefinedBehaviour, ReachingOpUnreachable) {
  const auto branch_on = [](const std::string& condition) {
    return Evaluate("OpSelectionMerge %merge None\nOpBranchConditional " + condition +
                    R"( %dead %merge
        %dead = OpLabel
        OpUnreachable
        %merge = OpLabel
        %r = OpCopyObject %u32 %u32_1)");
  };
  EXPECT_THAT(branch_on("%bool_1"), IsUndefinedBehaviour("OpUnreachable"));
  EXPECT_EQ(branch_on("%bool_0"), "1");
}

TEST(UndefinedBehaviour, AFalseAssumption) {
  const auto assume = [](const std::string& condition) {
    return Evaluate("OpAssumeTrueKHR " + condition + "\n%r = OpCopyObject %u32 %u32_1");
  };
  EXPECT_THAT(assume("%bool_0"), IsUndefinedBehaviour("a false assumption"));
  EXPECT_THAT(assume("%bool_undef"), IsUndefinedBehaviour("a false assumption"));
  EXPECT_EQ(assume("%bool_1"), "1");
}

TEST(UndefinedBehaviour, AnAccessPastTheEndOfABuffer) {
  EXPECT_THAT(RunGlsl("o[2] = 1;", {.outputs = 2}), IsUndefinedBehaviour("bytes 8 to 11"));
  EXPECT_THAT(RunGlsl("o[0] = o[zero - 1];"), IsUndefinedBehaviour("out-of-bounds"));
  EXPECT_THAT(RunGlsl("atomicAdd(o[zero + 0x40000000], 1);"),
              IsUndefinedBehaviour("out-of-bounds"));
  EXPECT_EQ(RunGlsl("o[1] = 1;", {.outputs = 2}), "0 1");
}

TEST(UndefinedBehaviour, AnIndexPastAnInnerArrayEvenWithinItsVariable) {
  const std::string array = "uint a[2][2] = {{1, 2}, {3, 4}};";
  EXPECT_THAT(RunGlsl(array + "o[0] = a[0][zero + 2];"), IsUndefinedBehaviour("out-of-bounds"));
  EXPECT_EQ(RunGlsl(array + "o[0] = a[0][zero + 1];"), "2");
}

TEST(UndefinedBehaviour, AVectorIndexOutOfBounds) {
  EXPECT_THAT(Evaluate("OpVectorExtractDynamic %u32 %u32x2_5_6 %u32_2"),
              IsUndefinedBehaviour("out of bounds"));
  EXPECT_THAT(Evaluate("OpVectorInsertDynamic %u32x2 %u32x2_5_6 %u32_7 %i32_n1"),
              IsUndefinedBehaviour("out of bounds"));
  EXPECT_EQ(Evaluate("OpVectorInsertDynamic %u32x2 %u32x2_5_6 %u32_7 %u32_1"), "5 7");
}

TEST(UndefinedBehaviour, ALiteralIndexPastAnArrayOfSpecializedLength) {
  const Sections pair = {.globals = R"(%length = OpSpecConstant %u32 2
                                       %Array = OpTypeArray %u32 %length
                                       %array = OpConstantNull %Array)"};
  EXPECT_THAT(Evaluate("OpCompositeExtract %u32 %array 2", pair),
              IsUndefinedBehaviour("a composite's index is out of bounds"));
  EXPECT_EQ(Evaluate("OpCompositeExtract %u32 %array 1", pair), "0");
}

TEST(UndefinedBehaviour, UsingABadPointerButNotMakingOne) {
  const auto load = [](const std::string& choice) {
    return Evaluate(R"(
        %past = OpAccessChain %pointer %array %u32_2
        %unknown = OpAccessChain %pointer %array %u32_undef
        %good = OpAccessChain %pointer %array %u32_1
        %chosen = OpSelect %pointer %bool_1 )" +
                        choice + R"( %null
        %r = OpLoad %u32 %chosen)",
                    {.globals = R"(
        %Array = OpTypeArray %u32 %u32_2
        %array_pointer = OpTypePointer Workgroup %Array
        %pointer = OpTypePointer Workgroup %u32
        %null = OpConstantNull %pointer
        %array = OpVariable %array_pointer Workgroup)"});
  };
  EXPECT_THAT(load("%past"), IsUndefinedBehaviour("out-of-bounds"));
  EXPECT_THAT(load("%unknown"), IsUndefinedBehaviour("an undefined value decides an address"));
  EXPECT_THAT(load("%null"), IsUndefinedBehaviour("null pointer"));
  EXPECT_EQ(load("%good"), "_");
}

TEST(UndefinedBehaviour, AnUndefinedValueDecidesABranch) {
  const std::string half_set = "uvec2 v; v.x = 1;";
  EXPECT_THAT(RunGlsl(half_set + "if (v.y == 1) o[0] = 1;"),
              IsUndefinedBehaviour("decides a branch"));
  EXPECT_THAT(RunGlsl(half_set + "switch (v.y) { case 1: o[0] = 1; }"),
              IsUndefinedBehaviour("decides a branch"));
  EXPECT_EQ(RunGlsl(half_set + "uvec2 w = v + 1; if (w.x == 2) o[0] = 1;"), "1");
}

TEST(DataRace, BetweenWritesUnlessTheyAreEqual) {
  EXPECT_THAT(
      RunGlsl("o[0] = id;", {.invocations = 2}),
      IsUndefinedBehaviour("a data race on byte 0 of out with a write by invocation (0, 0, 0)"));
  EXPECT_THAT(RunGlsl("o[0] = id;", {.workgroups = 2}), IsUndefinedBehaviour("data race"));
  EXPECT_THAT(RunGlsl("if (id == 0) o[0] = 1; o[0] = 5;", {.invocations = 2}),
              IsUndefinedBehaviour("data race"));
  EXPECT_EQ(RunGlsl("o[0] = 5;", {.invocations = 2, .workgroups = 2}), "5");
}

TEST(DataRace, BetweenAReadAndAWriteInEitherOrder) {
  const Compute pair = {.outputs = 3, .invocations = 2};
  EXPECT_THAT(RunGlsl("if (id == 0) o[0] = 1; else o[1] = o[0];", pair),
              IsUndefinedBehaviour("with a write"));
  EXPECT_THAT(RunGlsl("if (id == 1) o[0] = 1; else o[1] = o[0];", pair),
              IsUndefinedBehaviour("with a read"));
  EXPECT_THAT(RunGlsl("uint x = o[0]; if (id == 1) o[0] = 1;", pair),
              IsUndefinedBehaviour("with a read"));
  EXPECT_EQ(RunGlsl("o[id + 1] = o[0] + 1;", pair), "0 1 1");
}

TEST(DataRace, BetweenAnAtomicAndAPlainAccess) {
  const Compute pair = {.outputs = 2, .invocations = 2};
  EXPECT_THAT(RunGlsl("if (id == 0) atomicAdd(o[0], 1); else o[1] = o[0];", pair),
              IsUndefinedBehaviour("data race"));
  EXPECT_THAT(RunGlsl("if (id == 1) atomicAdd(o[0], 1); else o[0] = 0;", pair),
              IsUndefinedBehaviour("data race"));
  EXPECT_EQ(RunGlsl("atomicAdd(o[0], 1);", pair), "2 0");
}

TEST(DataRace, NotBetweenBytesOfOneWord) {
  const Compute bytes = {.invocations = 4,
                         .globals = "layout(binding = 0) buffer B { uint8_t b[]; };"};
  EXPECT_EQ(RunGlsl("b[id] = uint8_t(id);", bytes), absl::StrCat(0x03020100));
  EXPECT_THAT(RunGlsl("if (id == 0) b[1] = uint8_t(1); if (id == 1) o[0] = 7;", bytes),
              IsUndefinedBehaviour("data race"));
}

TEST(DataRace, UnlessABarrierCoversThatMemoryAndThoseInvocations) {
  const Compute pair = {.outputs = 2, .invocations = 2, .globals = "shared uint s[2];"};
  EXPECT_THAT(RunGlsl("s[id] = id; o[id] = s[1 - id];", pair), IsUndefinedBehaviour("\"s\""));
  EXPECT_EQ(RunGlsl("s[id] = id; barrier(); o[id] = s[1 - id];", pair), "1 0");

  const auto hand_over = [](const std::string& barrier, const Compute& compute) {
    return RunGlsl("if (id == 0) o[0] = 7;" + barrier + "if (id == 1) o[1] = o[0];", compute);
  };
  EXPECT_THAT(hand_over("barrier();", pair), IsUndefinedBehaviour("data race"));
  EXPECT_EQ(hand_over("memoryBarrierBuffer(); barrier();", pair), "7 7");
  EXPECT_THAT(hand_over("memoryBarrierBuffer(); barrier();", {.outputs = 2, .workgroups = 2}),
              IsUndefinedBehaviour("data race"));
}

TEST(DataRace, WhenTheFenceComesBeforeTheWrite) {
  EXPECT_THAT(
      RunGlsl("memoryBarrierBuffer(); if (id == 0) o[0] = 7; barrier(); if (id == 1) o[1] = o[0];",
              {.outputs = 2, .invocations = 2}),
      IsUndefinedBehaviour("data race"));
}

TEST(DataRace, BetweenPrivateAccessesWhateverTheBarrier) {
  const auto hand_over = [](const std::string& qualifier) {
    return RunGlsl("if (id == 0) b = 7; memoryBarrierBuffer(); barrier(); if (id == 1) o[1] = b;",
                   {.outputs = 2,
                    .invocations = 2,
                    .globals = "#pragma use_vulkan_memory_model\nlayout(binding = 0) " + qualifier +
                               " buffer B { uint b; };"});
  };
  EXPECT_THAT(hand_over(""), IsUndefinedBehaviour("data race"));
  EXPECT_EQ(hand_over("coherent"), "7 7");
}

TEST(DataRace, BetweenAtomicsOutsideEachOthersScope) {
  const auto add = [](const std::string& scope, uint32_t invocations, uint32_t workgroups) {
    return RunGlsl("atomicAdd(o[0], 1u, gl_Scope" + scope + ", 0, 0);",
                   {.invocations = invocations, .workgroups = workgroups});
  };
  EXPECT_THAT(add("Workgroup", 1, 2), IsUndefinedBehaviour("outside the scope"));
  EXPECT_THAT(add("Subgroup", 8, 1), IsUndefinedBehaviour("with subgroups of 4"));
  EXPECT_THAT(add("Invocation", 2, 1), IsUndefinedBehaviour("outside the scope"));
  EXPECT_EQ(add("Workgroup", 8, 1), "8");
  EXPECT_EQ(add("Device", 2, 2), "4");
}

TEST(UniformIndices, IntoDescriptorsUnlessNonUniform) {
  const auto read = [](const std::string& index, uint32_t workgroups = 1) {
    TestCase test_case =
        GlslCase("o[id] = b[" + index + "].x;",
                 {.outputs = 4,
                  .invocations = 2,
                  .workgroups = workgroups,
                  .globals = "layout(binding = 1) readonly buffer B { uint x; } b[2];"});
    for (uint32_t i = 0; i < 2; ++i) {
      Bind(test_case, 1, Descriptor::Kind::kStorageBuffer, {"b", BytesOf<uint32_t>({5 + i})})
          .array_element = i;
    }
    return Spell(Interpreter().Run(test_case), kUints);
  };
  EXPECT_THAT(read("lane"), IsUndefinedBehaviour("is not NonUniform"));
  EXPECT_EQ(read("nonuniformEXT(lane)"), "5 6 0 0");
  EXPECT_EQ(read("gl_WorkGroupID.x", 2), "5 5 6 6");
}

TEST(DataRace, AcrossSubgroupsAtAnySizeThatADriverMayChoose) {
  const auto swap_with = [](const std::string& other) {
    return RunGlsl("s[id] = id; subgroupBarrier(); if (id == 0) o[0] = s[" + other + "];",
                   {.invocations = 8, .globals = "shared uint s[8];"});
  };
  EXPECT_THAT(swap_with("4"), IsUndefinedBehaviour("with subgroups of 4"));
  EXPECT_THAT(swap_with("3"), IsUndefinedBehaviour("in another order"));
  EXPECT_EQ(RunGlsl("s[id] = id; subgroupBarrier(); if (id == 0) o[0] = s[3];",
                    {.invocations = 4, .globals = "shared uint s[4];"}),
            "3");
}

TEST(DataRace, NotWhenAtomicsPublishTheWrite) {
  const auto publish = [](const std::string& fence) {
    return RunGlsl("if (id == 0) { o[0] = 7;" + fence + "atomicExchange(o[1], 1); }" +
                       "else if (atomicOr(o[1], 0) == 1) {" + fence + "uint seen = o[0]; }",
                   {.outputs = 2, .workgroups = 2});
  };
  EXPECT_THAT(publish(""), IsUndefinedBehaviour("data race"));
  EXPECT_EQ(publish("memoryBarrier();"), "7? 1?");
}

TEST(DivergentBarrier, WhenSomeSkipItOrReachAnotherInstanceOfIt) {
  const Compute pair = {.invocations = 2, .globals = "void meet() { barrier(); }"};
  const auto diverges = IsUndefinedBehaviour("a divergent barrier");
  EXPECT_THAT(RunGlsl("if (id == 0) barrier();", pair), diverges);
  EXPECT_THAT(RunGlsl("if (id == 0) meet(); else meet();", pair), diverges);
  EXPECT_THAT(RunGlsl("for (uint i = 0; i < 2; ++i) if (i == id) barrier();", pair), diverges);
  EXPECT_EQ(
      RunGlsl("for (uint i = 0; i < 2; ++i) { for (uint j = 0; j < id; ++j) {} meet(); }", pair),
      "0");
  EXPECT_EQ(RunGlsl("if (id == 0) barrier();", {.workgroups = 2}), "0");
}

}  // namespace
}  // namespace morph
