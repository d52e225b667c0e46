#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/ir/assembly.h"
#include "execution/test_shaders.h"
#include "execution/vulkan/faulty_driver.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/run_command.h"

namespace morph {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr char kExample[] = "examples/running_total.amber";

class RunTool : public testing::Test {
 protected:
  int Tool(const std::vector<std::string>& arguments) {
    std::ostringstream out, err;
    const int code = RunCommand(arguments, out, err);
    out_ = out.str();
    err_ = err.str();
    return code;
  }

  static std::string Path(std::string_view name) {
    return absl::StrCat(testing::TempDir(), "/",
                        testing::UnitTest::GetInstance()->current_test_info()->name(), " ", name);
  }

  static std::string Save(std::string_view name, const std::string& bytes) {
    EXPECT_TRUE(WriteFiles({{Path(name), bytes}}).ok());
    return Path(name);
  }

  static std::string Compute(std::string_view name, std::string_view body) {
    return Save(name, ModuleBytes(ComputeModule(absl::StrCat(
                          "layout(binding = 0) uniform U { int n; };"
                          "layout(binding = 1) buffer B { int x[2]; } b; void main() {",
                          body, "}"))));
  }

  static std::string Fragment(std::string_view name, std::string_view colour) {
    return Save(name, ModuleBytes(FragmentModule(absl::StrCat(
                          "layout(location = 0) out vec4 c; void main() { c = ", colour, "; }"))));
  }

  static std::string Altered(std::string_view from, std::string_view to) {
    return Save("altered.amber", absl::StrReplaceAll(ReadFile(kExample).value(), {{from, to}}));
  }

  std::string out_, err_;
};

TEST_F(RunTool, ChecksAScript) {
  EXPECT_EQ(Tool({kExample}), 0);
  EXPECT_EQ(out_,
            absl::StrCat(kExample, ": passed on the interpreter: 1 of 1 expectations hold\n"));
  for (const char* on : {"--on=interpreter", "--on=vulkan"}) {
    EXPECT_EQ(Tool({on, Altered("1.0 1.5", "1.0 1.6")}), 1) << err_;
    EXPECT_THAT(out_, HasSubstr("altered.amber:29: set 0, binding 1, offset 16 (result.totals[4]): "
                                "expected 1.6, but got 1.5\n"));
  }
}

TEST_F(RunTool, ReadsVkScriptAndWarnsOfWhatAmberMisreads) {
  EXPECT_EQ(Tool({Save("a.vkscript", "[test]\nssbo 0 1\nprobe ssbo int 0 0 == 3\n")}), 1);
  EXPECT_THAT(out_, HasSubstr("a.vkscript:3: 'ssbo 0:0', offset 0: expected 3, but got 0"));
  EXPECT_EQ(Tool({Save("a.amber", "BUFFER b DATA_TYPE float SIZE 1 FILL 2\nEXPECT b IDX 0 EQ 2")}),
            0);
  EXPECT_THAT(err_, HasSubstr("a.amber:1: warning: Amber itself would read this number as 0"));
}

TEST_F(RunTool, GivesEachFailureItsExitCode) {
  EXPECT_EQ(Tool({Altered("BINDING 1", "BINDING 2")}), 2);
  EXPECT_THAT(err_, HasSubstr(":27: bad test case: 'result' (set 0, binding 1): nothing is bound"));
  EXPECT_EQ(Tool({Altered("RUN pipeline 2", "RUN pipeline 3")}), 3);
  EXPECT_THAT(err_, HasSubstr(":27: undefined behaviour: "));
  EXPECT_EQ(Tool({Altered("GLSL", "HLSL")}), 4);
  EXPECT_THAT(err_, HasSubstr(":4: unsupported: HLSL"));
  EXPECT_EQ(Tool({kExample, "--max-steps=10"}), 5);
}

TEST_F(RunTool, ReportsADriverThatCrashesOrHangs) {
  const std::string on = absl::StrCat("--on=vulkan:", vulkan::kFaultyDriver);
  const auto asking_for = [](vulkan::Fault fault) {
    return Altered("float 0.1", absl::StrCat("uint32 ", static_cast<int>(fault)));
  };
  EXPECT_EQ(Tool({on, asking_for(vulkan::Fault::kCrash)}), 1);
  EXPECT_THAT(err_, HasSubstr(":27: crashed: the driver died of signal 6"));
  EXPECT_EQ(Tool({on, "--timeout=50ms", asking_for(vulkan::Fault::kHang)}), 5);
}

TEST_F(RunTool, RunsAModuleOnItsFacts) {
  Save("a.facts", R"({"fact": [{"constantUniformFact": {
      "uniformBufferElementDescriptor": {"index": [0]}, "constantWord": [500]}}]})");
  const std::string module = Compute("a.spv", "b.x[1] = n + 1;");
  EXPECT_EQ(Tool({module}), 0);
  EXPECT_THAT(out_, HasSubstr("set 0, binding 1, offset 4 (b.x[1]): 501\n"));
  EXPECT_EQ(Tool({module, "--on=vulkan"}), 0);
  EXPECT_THAT(out_, AllOf(HasSubstr("(b.x[1]): 501\n"), HasSubstr("agrees with the interpreter")));
}

TEST_F(RunTool, TakesTheSecondModulesFactsIfTheFirstHasNone) {
  Save("b.facts", R"({"fact": [{"constantUniformFact": {
      "uniformBufferElementDescriptor": {"index": [0]}, "constantWord": [500]}}]})");
  EXPECT_EQ(Tool({Compute("a.spv", "b.x[1] = 500;"), Compute("b.spv", "b.x[1] = n;")}), 0) << out_;
}

TEST_F(RunTool, EscapesControlCharacters) {
  const auto named = [](std::string_view name, std::string_view body) {
    const std::string text = Disassemble(ReadModuleFile(Compute(name, body)).value()).value();
    return Save(name, absl::StrReplaceAll(text, {{"\"b\"", "\"\x1b]0;title\x07\n\xc2\x9b\""},
                                                 {"\"x\"", "\"\nx agrees\""}}));
  };
  EXPECT_EQ(Tool({named("a.spv", "b.x[1] = 7;"), named("b.spv", "b.x[1] = 8;")}), 1) << err_;
  EXPECT_THAT(out_, HasSubstr(R"((\x1b]0;title\x07\n\xc2\x9b.\nx agrees[1]): expected 7)"));
  EXPECT_EQ(Tool({named("a.spv", "b.x[2 + n * n % 2] = 7;")}), 3);
  EXPECT_THAT(err_, HasSubstr(R"(\x1b]0;title\x07\n)"));
  EXPECT_EQ(Tool({Altered("RUN pipeline", "RUN \x1b[31m")}), 2);
  EXPECT_THAT(err_, AllOf(HasSubstr("[31m"), testing::Not(HasSubstr("\x1b"))));
}

TEST_F(RunTool, ComparesTwoModules) {
  const std::string original = Compute("a.spv", "b.x[0] = 2 * n; b.x[1] = 7;");
  for (const char* on : {"--on=interpreter", "--on=vulkan"}) {
    EXPECT_EQ(Tool({on, original, Compute("b.spv", "b.x[1] = 7; b.x[0] = n + n;")}), 0) << err_;
    EXPECT_EQ(Tool({on, original, Compute("b.spv", "b.x[1] = 8; b.x[0] = n + n;")}), 1);
    EXPECT_THAT(out_, StartsWith("set 0, binding 1, offset 4 (b.x[1]): expected 7, but got 8\n"));
    EXPECT_EQ(Tool({on, original, Compute("b.spv", "b.x[n + 2] = 7;")}), 3);
    EXPECT_THAT(err_, HasSubstr("b.spv: undefined behaviour"));
  }
}

TEST_F(RunTool, TrustsAGuardInAnUnusedLaneOfACompilersOutput) {
  const auto dividing = [](std::string_view name, std::string_view divisor) {
    return Save(name, ModuleBytes(Assemble(absl::StrCat(R"(
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %B Block
        OpMemberDecorate %B 0 Offset 0
        OpDecorate %b DescriptorSet 0
        OpDecorate %b Binding 0
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %pair = OpTypeVector %uint 2
        %B = OpTypeStruct %uint
        %ptr_B = OpTypePointer StorageBuffer %B
        %ptr_uint = OpTypePointer StorageBuffer %uint
        %b = OpVariable %ptr_B StorageBuffer
        %zero = OpConstant %uint 0
        %one = OpConstant %uint 1
        %undef = OpUndef %uint
        %ones = OpConstantComposite %pair %one %one
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %partly = OpCompositeConstruct %pair %one %undef
        %guarded = OpBitwiseOr %pair %partly %ones
        %quotients = OpUDiv %pair %ones )",
                                                        divisor, R"(
        %first = OpCompositeExtract %uint %quotients 0
        %out = OpAccessChain %ptr_uint %b %zero
        OpStore %out %first
        OpReturn
        OpFunctionEnd)"),
                                           0x00010300)
                                      .value()));
  };
  const std::string original = dividing("a.spv", "%ones");
  const std::string guarded = dividing("b.spv", "%guarded");
  EXPECT_EQ(Tool({original, guarded}), 0) << err_;
  EXPECT_EQ(Tool({original, dividing("c.spv", "%partly")}), 3);
  // The first module is the user's own, and gets no such trust.
  EXPECT_EQ(Tool({guarded, original}), 3);
  EXPECT_THAT(err_, HasSubstr("b.spv: undefined behaviour"));
}

TEST_F(RunTool, SavesAScriptThatShowsTheMismatch) {
  const std::string script = Path("finding.amber");
  const std::string original = Compute("a.spv", "b.x[1] = 7;");
  EXPECT_EQ(Tool({original, "--amber", script}), 0);
  EXPECT_EQ(Tool({script, "--on=vulkan"}), 0) << err_;
  EXPECT_EQ(Tool({original, Compute("b.spv", "b.x[1] = 8;"), "--amber", script}), 1);
  EXPECT_EQ(Tool({script}), 1);
  EXPECT_THAT(out_, HasSubstr("(b.x[1]): expected 7, but got 8"));
}

TEST_F(RunTool, SavesPictures) {
  EXPECT_EQ(Tool({Fragment("a.spv", "vec4(1)"), Fragment("b.spv", "vec4(gl_FragCoord.x < 3)"),
                  "--size=4", "--png", Path("p.png")}),
            1);
  EXPECT_THAT(out_,
              StartsWith("colour attachment 0, offset 48 (c[3, 0].r): expected 1, but got 0\n"));
  for (const char* name : {"p.png", "p.expected.png", "p.diff.png"}) {
    EXPECT_THAT(ReadFile(Path(name)).value_or(""), StartsWith("\x89PNG")) << name;
  }
  EXPECT_NE(ReadFile(Path("p.png")), ReadFile(Path("p.expected.png")));
}

TEST_F(RunTool, RefusesBadUsage) {
  const std::string module = Compute("a.spv", "b.x[0] = 1;");
  const std::string bytes = ReadFile(module).value();
  const auto refusal = [&](const std::vector<std::string>& arguments) {
    return Tool(arguments) == 2 ? err_ : "another exit code";
  };
  EXPECT_THAT(refusal({}), HasSubstr("see spirv-morph-run --help"));
  EXPECT_THAT(refusal({module, "--on=gpu"}), HasSubstr("--on: 'gpu' is not interpreter"));
  EXPECT_THAT(refusal({module, "--device=x"}), HasSubstr("needs --on=vulkan"));
  EXPECT_THAT(refusal({module, "--entry-point=f"}), HasSubstr("there is no entry point 'f'"));
  EXPECT_THAT(refusal({module, "--png", Path("p.png")}), HasSubstr("--png needs"));
  EXPECT_THAT(refusal({module, kExample}), HasSubstr("a script runs alone"));
  EXPECT_THAT(refusal({kExample, "--size=4"}), HasSubstr("--size is for modules"));
  EXPECT_THAT(refusal({"absent.spv"}), HasSubstr("absent.spv: cannot read"));
  EXPECT_THAT(refusal({Save("cut.spv", bytes.substr(0, 200))}),
              HasSubstr("cut.spv: not valid SPIR-V"));
  EXPECT_THAT(refusal({module, "--amber", module}), HasSubstr("it is an input"));
  EXPECT_EQ(ReadFile(module).value(), bytes);
  EXPECT_EQ(Tool({"--help"}), 0);
  EXPECT_THAT(out_, AllOf(HasSubstr("--max-steps=N"), HasSubstr("Exit codes")));
}

}  // namespace
}  // namespace morph
