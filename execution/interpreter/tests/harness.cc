#include "execution/interpreter/tests/harness.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/ir/assembly.h"
#include "core/ir/grammar.h"
#include "core/ir/validator.h"
#include "execution/amber/glsl.h"
#include "execution/format.h"
#include "glog/logging.h"

namespace morph {
namespace {

constexpr std::string_view kCapabilities = R"(
OpCapability Shader
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability Float16
OpCapability Float64
OpCapability StorageBuffer8BitAccess
OpCapability StorageBuffer16BitAccess
OpCapability VariablePointers
OpCapability SignedZeroInfNanPreserve
OpCapability DenormPreserve
OpCapability DenormFlushToZero
OpCapability RoundingModeRTE
OpCapability RoundingModeRTZ
OpCapability FloatControls2
OpCapability DotProduct
OpCapability DotProductInputAll
OpCapability DotProductInput4x8BitPacked
OpCapability ShaderClockKHR
OpCapability WorkgroupMemoryExplicitLayoutKHR
OpCapability ExpectAssumeKHR
)";

constexpr std::string_view kAssemblyHeader = R"(
OpExtension "SPV_KHR_expect_assume"
OpExtension "SPV_KHR_float_controls2"
OpExtension "SPV_KHR_shader_clock"
OpExtension "SPV_KHR_workgroup_memory_explicit_layout"
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
)";

constexpr std::string_view kGlslHeader = R"(#version 460
#extension GL_KHR_memory_scope_semantics : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_clustered : enable
#extension GL_KHR_shader_subgroup_quad : enable
#extension GL_KHR_shader_subgroup_shuffle : enable
#extension GL_KHR_shader_subgroup_shuffle_relative : enable
#extension GL_KHR_shader_subgroup_vote : enable
#extension GL_EXT_demote_to_helper_invocation : enable
#extension GL_EXT_maximal_reconvergence : enable
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_null_initializer : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_EXT_shared_memory_block : enable
#extension GL_EXT_terminate_invocation : enable
)";

// A type's name, such as f32x2x3.
struct TypeName {
  explicit TypeName(std::string_view name) : parts(absl::StrSplit(name, 'x')) {}

  bool is_valid() const {
    static const std::set<std::string> kScalars = {"bool", "u8",  "u16", "u32", "u64", "i8",
                                                   "i16",  "i32", "i64", "f16", "f32", "f64"};
    return kScalars.contains(parts[0]);
  }
  uint32_t width() const { return parts[0] == "bool" ? 32 : std::stoi(parts[0].substr(1)); }
  uint32_t length(size_t level) const { return level < parts.size() ? std::stoi(parts[level]) : 1; }
  std::string part() const { return absl::StrJoin(parts.begin(), parts.end() - 1, "x"); }
  Format format() const {
    const char kind = parts[0][0];
    return {kind == 'f'   ? Format::Kind::kFloat
            : kind == 'i' ? Format::Kind::kSint
                          : Format::Kind::kUint,
            1, width()};
  }

  std::vector<std::string> parts;
};

class Declarations {
 public:
  void DeclareAllIn(std::string_view text) {
    for (std::string_view word : absl::StrSplit(text, absl::ByAnyChar(" \n"))) {
      if (word.starts_with('%')) Declare(std::string(word.substr(1)));
    }
  }

  const std::string& text() const { return text_; }

 private:
  void Declare(const std::string& name) {
    const std::vector<std::string> words = absl::StrSplit(name, '_');
    if (!TypeName(words[0]).is_valid() || !declared_.insert(name).second) return;
    const std::string definition = words.size() == 1 ? TypeDefinition(name) : Constant(words);
    DeclareAllIn(definition);
    absl::StrAppend(&text_, "%", name, " = ", definition, "\n");
  }

  static std::string TypeDefinition(const std::string& name) {
    const TypeName type(name);
    if (type.parts.size() > 1) {
      return absl::StrCat(type.parts.size() == 2 ? "OpTypeVector %" : "OpTypeMatrix %", type.part(),
                          " ", type.parts.back());
    }
    if (name == "bool") return "OpTypeBool";
    if (name[0] == 'f') return absl::StrCat("OpTypeFloat ", type.width());
    return absl::StrCat("OpTypeInt ", type.width(), name[0] == 'i' ? " 1" : " 0");
  }

  static std::string Constant(const std::vector<std::string>& words) {
    const TypeName type(words[0]);
    const std::string& value = words[1];
    if (words.size() > 2) {
      std::string text = "OpConstantComposite %" + words[0];
      const ptrdiff_t each = (std::ssize(words) - 1) / std::stoi(type.parts.back());
      for (auto first = words.begin() + 1; first < words.end(); first += each) {
        absl::StrAppend(&text, " %", type.part(), "_", absl::StrJoin(first, first + each, "_"));
      }
      return text;
    }
    if (value == "undef") return "OpUndef %" + words[0];
    if (words[0] == "bool") return value == "1" ? "OpConstantTrue %bool" : "OpConstantFalse %bool";
    const std::string literal = value == "inf" ? "0x1p+128"
                                : value == "nan"
                                    ? "0x1.8p+128"
                                    : absl::StrReplaceAll(value, {{"n", "-"}, {"p", "."}});
    return absl::StrCat("OpConstant %", words[0], " ", literal);
  }

  std::set<std::string> declared_;
  std::string text_;
};

std::string WithResult(std::string_view body) {
  return absl::StrCat(body.find("%r =") == std::string_view::npos ? "%r = " : "", body);
}

std::string ResultType(std::string_view body) {
  const size_t start = body.find('%', body.find("%r =") + 1) + 1;
  return std::string(body.substr(start, body.find_first_of(" \n", start) - start));
}

Shader Validated(spv::ExecutionModel stage, absl::StatusOr<std::vector<uint32_t>> words) {
  CHECK(words.ok()) << words.status();
  const absl::Status validity = Validate(*words, {.scalar_block_layout = true});
  CHECK(validity.ok()) << validity;
  return {stage, *std::move(words)};
}

std::string SpellComponent(const Output& output, uint32_t offset, const Format& format) {
  const uint32_t size = format.component_bits / 8;
  const Certainty certainty =
      output.certainty.empty()
          ? Certainty::kCertain
          : *std::max_element(&output.certainty[offset], &output.certainty[offset] + size);
  if (certainty == Certainty::kUndefined) return "_";
  const uint64_t bits = LoadComponent(format, output.bytes, offset);
  const std::string value = format.kind == Format::Kind::kFloat
                                ? absl::StrCat(static_cast<double>(StoredNumber(format, bits)))
                                : NumberText(format, bits);
  if (certainty == Certainty::kFragile) return value + "?";
  const auto tolerance = output.tolerances.find(offset);
  return tolerance != output.tolerances.end() && tolerance->second.error > 0 ? value + "~" : value;
}

}  // namespace

std::string Spell(const Outcome& outcome, const Format& format) {
  using Kind = Outcome::Kind;
  if (outcome.kind == Kind::kUndefinedBehaviour) return "undefined behaviour: " + outcome.message;
  if (outcome.kind == Kind::kUnsupported) return "unsupported: " + outcome.message;
  if (outcome.kind == Kind::kOutOfSteps) return "out of steps: " + outcome.message;
  if (outcome.kind != Kind::kFinished) return "bad case: " + outcome.message;
  const Output& output = outcome.outputs[0];
  std::vector<std::string> components;
  for (uint32_t offset = 0; offset < output.bytes.size(); offset += format.component_bits / 8) {
    components.push_back(SpellComponent(output, offset, format));
  }
  return absl::StrJoin(components, " ");
}

TestCase AssemblyCase(std::string_view body, const Sections& sections) {
  std::string code = WithResult(body);
  std::string stored = ResultType(code);
  const TypeName type(stored);
  const uint32_t column_size = type.width() / 8 * type.length(1);
  if (stored == "bool") {
    stored = "u32";
    code += "\n%stored = OpSelect %u32 %r %u32_1 %u32_0";
  } else {
    absl::StrAppend(&code, "\n%stored = OpCopyObject %", stored, " %r");
  }
  const std::string rest = absl::StrCat(sections.globals, "\n%Result = OpTypeStruct %", stored, R"(
      %result_pointer = OpTypePointer StorageBuffer %Result
      %member_pointer = OpTypePointer StorageBuffer %)",
                                        stored, R"(
      %result = OpVariable %result_pointer StorageBuffer
      %main = OpFunction %void None %action
      %entry = OpLabel
      )",
                                        code, R"(
      %member = OpAccessChain %member_pointer %result %u32_0
      OpStore %member %stored
      OpReturn
      OpFunctionEnd
      )",
                                        sections.functions);
  Declarations declarations;
  declarations.DeclareAllIn(rest);

  std::string interface = "%result";
  for (std::string_view line : absl::StrSplit(sections.globals, '\n')) {
    if (line.find("OpVariable") != line.npos)
      absl::StrAppend(&interface, " ", line.substr(0, line.find('=')));
  }
  const std::string matrix_layout = absl::StrCat(
      "OpMemberDecorate %Result 0 ColMajor\nOpMemberDecorate %Result 0 MatrixStride ", column_size);
  const std::string text = absl::StrCat(kCapabilities, sections.header, kAssemblyHeader,
                                        "OpEntryPoint GLCompute %main \"main\" ", interface,
                                        "\nOpExecutionMode %main LocalSize 1 1 1\n", sections.modes,
                                        "\n", sections.decorations, R"(
      OpDecorate %Result Block
      OpMemberDecorate %Result 0 Offset 0
      OpDecorate %result DescriptorSet 0
      OpDecorate %result Binding 0
      )",
                                        type.parts.size() == 3 ? matrix_layout : "", R"(
      %void = OpTypeVoid
      %action = OpTypeFunction %void
      )",
                                        declarations.text(), rest);
  TestCase test_case = {.shaders = {Validated(spv::ExecutionModel::GLCompute, Assemble(text))}};
  Bind(test_case, 0, Descriptor::Kind::kStorageBuffer,
       {"result", Bytes(size_t{column_size} * type.length(2))});
  return test_case;
}

std::string Evaluate(std::string_view body, const Sections& sections) {
  return Spell(Interpreter({.freedoms = sections.freedoms}).Run(AssemblyCase(body, sections)),
               TypeName(ResultType(WithResult(body))).format());
}

Shader GlslShader(spv::ExecutionModel stage, std::string_view source) {
  return Validated(stage,
                   amber::CompileGlsl(absl::StrCat(kGlslHeader, source), stage, Version(1, 5), 1));
}

TestCase GlslCase(std::string_view body, const Compute& compute) {
  const std::string source =
      absl::StrCat("layout(local_size_x = ", compute.invocations, ") in;\n",
                   "layout(binding = 0) coherent buffer Out { ", compute.type, " o[]; };\n",
                   "layout(push_constant) uniform Constants { uint zero; };\n",
                   "#define id gl_GlobalInvocationID.x\n#define lane gl_LocalInvocationIndex\n",
                   compute.globals, "\nvoid main() {\n", body, "\n}");
  TestCase test_case = {.shaders = {GlslShader(spv::ExecutionModel::GLCompute, source)},
                        .push_constants = Bytes(4),
                        .work = Dispatch{{compute.workgroups, 1, 1}}};
  Bind(test_case, 0, Descriptor::Kind::kStorageBuffer, {"out", Bytes(size_t{4} * compute.outputs)});
  return test_case;
}

std::string RunGlsl(std::string_view body, const Compute& compute) {
  return Spell(Interpreter({.freedoms = compute.freedoms}).Run(GlslCase(body, compute)),
               compute.type == "float" ? kFloats : kUints);
}

Descriptor& Bind(TestCase& test_case, uint32_t binding, Descriptor::Kind kind, Resource resource) {
  const uint32_t index = test_case.resources.size();
  test_case.resources.push_back(std::move(resource));
  return test_case.descriptors.emplace_back(
      Descriptor{.kind = kind, .binding = binding, .resource = index});
}

}  // namespace morph
