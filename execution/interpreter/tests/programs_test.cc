// Control flow, calls, memory layouts, specialization, and the bounds on a run.

#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/tests/harness.h"

namespace morph {
namespace {

using ::testing::StartsWith;

Resource Series(uint32_t count) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), 0.0F);
  return {"series", BytesOf(values)};
}

std::string RunCase(const TestCase& test_case, const Format& format = kUints) {
  return Spell(Interpreter().Run(test_case), format);
}

TEST(Loads, KeepTheirValueWhenTheVariableChanges) {
  const std::string body =
      "uint x = zero + 5, y = 1; o[0] = x * x++; o[1] = x + (y = 2) + x; o[2] = x * Bump(x);";
  const Compute compute = {.outputs = 3, .globals = "uint Bump(inout uint n) { return ++n; }"};
  EXPECT_EQ(RunGlsl(body, compute), "25 14 42");
  const TestCase test_case = GlslCase(body, compute);
  EXPECT_EQ(Interpreter({.explains = true}).Run(test_case).steps,
            Interpreter().Run(test_case).steps);
}

TEST(ControlFlow, PhisReadBeforeAnyOfThemWrites) {
  EXPECT_EQ(Evaluate(R"(
      OpBranch %loop
      %loop = OpLabel
      %a = OpPhi %u32 %u32_1 %entry %b %loop
      %b = OpPhi %u32 %u32_2 %entry %a %loop
      %again = OpPhi %bool %bool_1 %entry %bool_0 %loop
      OpLoopMerge %merge %loop None
      OpBranchConditional %again %loop %merge
      %merge = OpLabel
      %r = OpCompositeConstruct %u32x2 %a %b)"),
            "2 1");
}

TEST(ControlFlow, SwitchesCompareAtTheSelectorsWidth) {
  const auto choose = [](const std::string& selector, const std::string& literal) {
    return Evaluate(absl::StrCat("OpSelectionMerge %merge None\nOpSwitch ", selector, " %merge ",
                                 literal, R"( %case
        %case = OpLabel
        OpBranch %merge
        %merge = OpLabel
        %r = OpPhi %u32 %u32_1 %case %u32_0 %entry)"));
  };
  EXPECT_EQ(choose("%i8_n2", "-2"), "1");
  EXPECT_EQ(choose("%u64_4294967297", "4294967297"), "1");
  EXPECT_EQ(choose("%u64_1", "4294967297"), "0");
}

TEST(ControlFlow, FallThroughBreakAndContinue) {
  EXPECT_EQ(RunGlsl(R"(
      for (uint i = 0; i < 9; ++i) {
        switch (i) { case 0: o[0] += 1; case 1: o[0] += 10; break; case 2: continue; default: o[1] += i; }
        if (i == 4) break;
        ++o[2];
      })",
                    {.outputs = 3}),
            "21 7 3");
}

TEST(Calls, StartTheCalleesVariablesAfresh) {
  const auto second_call = [](const std::string& initializer) {
    return Evaluate("%first = OpFunctionCall %u32 %f\n%r = OpFunctionCall %u32 %f",
                    {.globals = "%pointer = OpTypePointer Function %u32\n%F = OpTypeFunction %u32",
                     .functions = R"(
        %f = OpFunction %u32 None %F
        %start = OpLabel
        %v = OpVariable %pointer Function )" +
                                  initializer + R"(
        %old = OpLoad %u32 %v
        OpStore %v %u32_9
        OpReturnValue %old
        OpFunctionEnd)"});
  };
  EXPECT_EQ(second_call("%u32_5"), "5");
  EXPECT_EQ(second_call(""), "_");
}

TEST(Variables, StartAfreshInEachInvocationAndWorkgroup) {
  EXPECT_EQ(RunGlsl("o[id] = ++p;", {.outputs = 2, .invocations = 2, .globals = "uint p = 4;"}),
            "5 5");
  EXPECT_EQ(RunGlsl("if (id == 0) s = 1; o[id] = s;",
                    {.outputs = 2, .workgroups = 2, .globals = "shared uint s;"}),
            "1 _");
  EXPECT_EQ(
      RunGlsl("o[id] = ++s;", {.outputs = 2, .workgroups = 2, .globals = "shared uint s = {};"}),
      "1 1");
}

TEST(Variables, HoldNestedCompositesAndCopiedPointers) {
  EXPECT_EQ(Evaluate(R"(
      %copy = OpCopyObject %outer_pointer %v
      %part = OpAccessChain %vector_pointer %copy %u32_1 %u32_1 %u32_1
      OpStore %part %u32x2_7_8
      %whole = OpLoad %Outer %v
      %changed = OpCompositeInsert %Outer %u32_9 %whole 1 1 1 0
      %before = OpCompositeExtract %u32x2 %changed 1 0 1
      %after = OpCompositeExtract %u32x2 %changed 1 1 1
      %r = OpCompositeConstruct %u32x4 %before %after)",
                     {.globals = R"(
      %Empty = OpTypeStruct
      %Inner = OpTypeStruct %bool %u32x2 %Empty
      %Array = OpTypeArray %Inner %u32_2
      %Outer = OpTypeStruct %f64 %Array
      %null = OpConstantNull %Outer
      %outer_pointer = OpTypePointer Private %Outer
      %vector_pointer = OpTypePointer Private %u32x2
      %v = OpVariable %outer_pointer Private %null)"}),
            "0 0 9 8");
}

TEST(Layouts, FollowOffsetsAndStrides) {
  TestCase test_case = GlslCase(R"(
      mat2x3 whole = rows;
      o[0] = padded[zero + 1]; o[1] = columns[1][2]; o[2] = rows[zero + 1][2];
      o[3] = whole[0][1]; o[4] = rows[1].y;)",
                                {.outputs = 5, .type = "float", .globals = R"(
      layout(binding = 1, std140) uniform U { float padded[2]; mat2x3 columns; layout(row_major) mat2x3 rows; };)"});
  Bind(test_case, 1, Descriptor::Kind::kUniformBuffer, Series(28));
  EXPECT_EQ(RunCase(test_case, kFloats), "4 14 25 20 21");
}

TEST(Layouts, RowMajorMeansNothingOnAVector) {
  TestCase test_case = AssemblyCase(
      "%whole = OpLoad %In %in\n%r = OpCompositeExtract %f32x2 %whole 0", {.decorations = R"(
        OpDecorate %In Block
        OpMemberDecorate %In 0 Offset 0
        OpMemberDecorate %In 0 RowMajor
        OpMemberDecorate %In 0 MatrixStride 16
        OpDecorate %in DescriptorSet 0
        OpDecorate %in Binding 1)",
                                                                           .globals = R"(
        %In = OpTypeStruct %f32x2
        %In_pointer = OpTypePointer Uniform %In
        %in = OpVariable %In_pointer Uniform)"});
  Bind(test_case, 1, Descriptor::Kind::kUniformBuffer, Series(8));
  EXPECT_EQ(RunCase(test_case, kFloats), "0 1");
}

TEST(Layouts, ADescriptorShowsOnlyItsRange) {
  TestCase test_case =
      GlslCase("o[0] = b[zero + 1].tail.length(); o[1] = b[1].tail[0]; o[2] = b[0].head;",
               {.outputs = 3,
                .type = "float",
                .globals = "layout(binding = 1) buffer B { float head; float tail[]; } b[];"});
  Bind(test_case, 1, Descriptor::Kind::kStorageBuffer, Series(1));
  Descriptor& second = Bind(test_case, 1, Descriptor::Kind::kStorageBuffer, Series(16));
  second.array_element = 1;
  second.offset = 16;
  second.range = 18;
  EXPECT_EQ(RunCase(test_case, kFloats), "3 5 0");
}

TEST(Layouts, WorkgroupBlocksAlias) {
  EXPECT_EQ(RunGlsl("bytes.b[0] = u8vec4(1, 2, 0, 0); bytes.b[1].x = uint8_t(1); o[0] = "
                    "words.w[0]; o[1] = words.w[1];",
                    {.outputs = 2,
                     .globals = "shared B { u8vec4 b[2]; } bytes; shared W { uint w[2]; } words;"}),
            "513 _");
}

TEST(Layouts, AWorkgroupBlocksInitializerZeroesOnlyItsMembers) {
  EXPECT_EQ(Evaluate(R"(
      %part = OpAccessChain %pointer %whole %u32_0
      %r = OpLoad %u32x2 %part)",
                     {.decorations = R"(
      OpDecorate %Whole Block
      OpDecorate %Tail Block
      OpMemberDecorate %Whole 0 Offset 0
      OpMemberDecorate %Tail 0 Offset 4
      OpDecorate %whole Aliased
      OpDecorate %tail Aliased)",
                      .globals = R"(
      %Whole = OpTypeStruct %u32x2
      %Tail = OpTypeStruct %u32
      %pointer = OpTypePointer Workgroup %u32x2
      %whole_pointer = OpTypePointer Workgroup %Whole
      %tail_pointer = OpTypePointer Workgroup %Tail
      %null = OpConstantNull %Tail
      %whole = OpVariable %whole_pointer Workgroup
      %tail = OpVariable %tail_pointer Workgroup %null)"}),
            "_ 0");
}

TEST(VariablePointers, MoveByTheirStride) {
  TestCase test_case = AssemblyCase(R"(
      %last = OpAccessChain %pointer %buffer %u32_0 %u32_3
      %earlier = OpPtrAccessChain %pointer %last %i32_n2
      %value = OpLoad %f32 %earlier
      %distance = OpPtrDiff %i32 %earlier %last
      %as_float = OpConvertSToF %f32 %distance
      %r = OpCompositeConstruct %f32x2 %value %as_float)",
                                    {.decorations = R"(
      OpDecorate %Array ArrayStride 8
      OpDecorate %pointer ArrayStride 8
      OpDecorate %Buffer Block
      OpMemberDecorate %Buffer 0 Offset 0
      OpDecorate %buffer DescriptorSet 0
      OpDecorate %buffer Binding 1)",
                                     .globals = R"(
      %Array = OpTypeRuntimeArray %f32
      %Buffer = OpTypeStruct %Array
      %buffer_pointer = OpTypePointer StorageBuffer %Buffer
      %pointer = OpTypePointer StorageBuffer %f32
      %buffer = OpVariable %buffer_pointer StorageBuffer)"});
  Bind(test_case, 1, Descriptor::Kind::kStorageBuffer, Series(8));
  EXPECT_EQ(RunCase(test_case, kFloats), "2 -2");
}

TEST(Specialization, ReachesExpressionsLengthsAndTheWorkgroupSize) {
  TestCase test_case =
      GlslCase("uint a[N * 2 + 1]; o[id] = flag ? a.length() : 1;", {.outputs = 3, .globals = R"(
      layout(constant_id = 0) const int N = 1;
      layout(constant_id = 1) const bool flag = false;
      layout(local_size_x_id = 2) in;)"});
  EXPECT_EQ(RunCase(test_case), "1 0 0");
  test_case.shaders[0].specialization = {{0, {3, 0, 0, 0}}, {1, {0, 1, 0, 0}}, {2, {2, 0, 0, 0}}};
  EXPECT_EQ(RunCase(test_case), "7 7 0");
  test_case.shaders[0].specialization[0] = {3};
  EXPECT_THAT(RunCase(test_case), IsBadCase("takes 4 bytes, not 1"));
}

TEST(Specialization, ADivisionByZeroIsOnlyAnUndefinedValue) {
  EXPECT_EQ(Evaluate("OpCopyObject %u32 %q",
                     {.globals = "%q = OpSpecConstantOp %u32 UDiv %u32_1 %u32_0"}),
            "_");
}

TEST(BuiltIns, NumberInvocationsInThreeDimensions) {
  TestCase test_case = GlslCase(R"(
      if (lane == 5 && gl_WorkGroupID == uvec3(0, 1, 2)) {
        for (int i = 0; i < 3; ++i) o[i] = gl_GlobalInvocationID[i] * 10 + gl_NumWorkGroups[i];
      })",
                                {.outputs = 3,
                                 .invocations = 2,
                                 .globals = "layout(local_size_y = 2, local_size_z = 2) in;"});
  test_case.work = Dispatch{{1, 2, 3}};
  EXPECT_EQ(RunCase(test_case), "11 22 53");
}

TEST(Unsupported, IsNamedButOnlyWhenItIsReached) {
  const auto read_clock_if = [](const std::string& condition) {
    return Evaluate("OpSelectionMerge %merge None\nOpBranchConditional " + condition +
                    R"( %then %merge
        %then = OpLabel
        %time = OpReadClockKHR %u64 %u32_3
        OpBranch %merge
        %merge = OpLabel
        %r = OpCopyObject %u32 %u32_1)");
  };
  EXPECT_THAT(read_clock_if("%bool_1"), IsUnsupported("OpReadClockKHR"));
  EXPECT_EQ(read_clock_if("%bool_0"), "1");
}

TEST(Bounds, StepsRunOut) {
  const TestCase test_case = GlslCase("for (uint i = 0; i < 100; ++i) ++o[0];");
  const uint64_t steps = Interpreter().Run(test_case).steps;
  EXPECT_EQ(Spell(Interpreter({.max_steps = steps}).Run(test_case), kUints), "100");
  EXPECT_THAT(Spell(Interpreter({.max_steps = steps - 1}).Run(test_case), kUints),
              StartsWith("out of steps"));
}

TEST(Bounds, LargeCopiesCostMoreThanOneStep) {
  const Outcome outcome = Interpreter({.max_steps = 100'000})
                              .Run(GlslCase("uint a[16000], b[16000]; while (zero == 0) a = b;"));
  EXPECT_EQ(outcome.kind, Outcome::Kind::kOutOfSteps);
  EXPECT_LT(outcome.steps, 1000);
}

TEST(Bounds, MemoryRunsOut) {
  const TestCase test_case = GlslCase("uint a[10000]; a[id] = 1; barrier();", {.invocations = 16});
  EXPECT_EQ(Spell(Interpreter({.max_memory = 4 << 20}).Run(test_case), kUints), "0");
  EXPECT_THAT(Spell(Interpreter({.max_memory = 1 << 20}).Run(test_case), kUints),
              IsUnsupported("1048576 bytes"));
  EXPECT_THAT(RunGlsl("uint a[65536][65536]; o[0] = a[zero][zero];"), IsUnsupported("2^24"));
}

TEST(BadCases, AreExplained) {
  const TestCase good = GlslCase("o[0] = 1;");
  const auto run_after = [&](void (*change)(TestCase&)) {
    TestCase test_case = good;
    change(test_case);
    return RunCase(test_case);
  };
  EXPECT_THAT(run_after([](TestCase& c) { c.descriptors.clear(); }),
              IsBadCase("(set 0, binding 0)"));
  EXPECT_THAT(run_after([](TestCase& c) { c.descriptors[0].resource = 1; }),
              IsBadCase("resource 1"));
  EXPECT_THAT(run_after([](TestCase& c) { c.descriptors[0].offset = 8; }),
              IsBadCase("past the end"));
  EXPECT_THAT(
      run_after([](TestCase& c) { c.descriptors[0].kind = Descriptor::Kind::kUniformBuffer; }),
      IsBadCase("not bound for writing"));
  EXPECT_THAT(run_after([](TestCase& c) { c.shaders[0].entry_point = "other"; }),
              IsBadCase("\"other\""));
  EXPECT_THAT(run_after([](TestCase& c) { c.shaders[0].words.resize(3); }),
              IsBadCase("not SPIR-V"));
  EXPECT_THAT(run_after([](TestCase& c) { c.work = Draw{}; }), IsBadCase("a draw takes"));
}

}  // namespace
}  // namespace morph
