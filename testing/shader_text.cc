#include "testing/shader_text.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "core/io/line_diff.h"

namespace morph {
namespace {

constexpr std::string_view kShader = R"(
  OpCapability Shader
  $0
  OpMemoryModel Logical GLSL450
  $1
  $2
  OpDecorate %Buffer $3
  OpMemberDecorate %Buffer 0 Offset 0
  OpMemberDecorate %Buffer 1 Offset 4
  OpMemberDecorate %Buffer 2 Offset 8
  OpDecorate %buffer DescriptorSet 0
  OpDecorate %buffer Binding 0
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %bool = OpTypeBool
  %true = OpConstantTrue %bool
  %false = OpConstantFalse %bool
  %uint = OpTypeInt 32 0
  %int = OpTypeInt 32 1
  %float = OpTypeFloat 32
  %v2uint = OpTypeVector %uint 2
  %uint_0 = OpConstant %uint 0
  %uint_1 = OpConstant %uint 1
  %uint_2 = OpConstant %uint 2
  %ptr_uint = OpTypePointer Function %uint
  %Buffer = OpTypeStruct %uint %uint %uint
  %ptr_Buffer = OpTypePointer $4 %Buffer
  %buffer_uint = OpTypePointer $4 %uint
  %buffer = OpVariable %ptr_Buffer $4
  $5
  %main = OpFunction %void None %fn
  %entry = OpLabel
  $6
  %in_x = OpAccessChain %buffer_uint %buffer %uint_0
  %x = OpLoad %uint %in_x
  %in_y = OpAccessChain %buffer_uint %buffer %uint_1
  %y = OpLoad %uint %in_y
  %out = OpAccessChain %buffer_uint %buffer %uint_2
  $7
  OpFunctionEnd
  $8
)";

std::vector<std::string> Lines(std::string_view text) {
  return absl::StrSplit(Tidy(text), '\n', absl::SkipEmpty());
}

std::string EntryPoint(const ShaderText& text) {
  const bool lists_all = text.version >= Version(1, 4);
  std::string interface = lists_all ? " %buffer" : "";
  for (const std::string& line : Lines(text.globals)) {
    const bool is_io = absl::StrContains(line, " Input") || absl::StrContains(line, " Output");
    if (absl::StrContains(line, "= OpVariable") && (lists_all || is_io)) {
      absl::StrAppend(&interface, " ", line.substr(0, line.find(' ')));
    }
  }
  return absl::StrCat("OpEntryPoint ", text.is_fragment ? "Fragment" : "GLCompute",
                      " %main \"main\"", interface, "\nOpExecutionMode %main ",
                      text.is_fragment ? "OriginUpperLeft" : "LocalSize 1 1 1");
}

bool EndsInTerminator(std::string_view body) {
  const std::vector<std::string> lines = Lines(body);
  const auto ends_in = [&](std::string_view opcode) { return lines.back().starts_with(opcode); };
  return !lines.empty() &&
         std::ranges::any_of(std::vector{"OpBranch", "OpSwitch", "OpReturn", "OpKill",
                                         "OpUnreachable", "OpTerminate"},
                             ends_in);
}

std::string ReplaceIds(std::string_view text,
                       absl::FunctionRef<std::string(std::string_view)> replace) {
  std::string result;
  for (size_t start = text.find('%'); start != std::string_view::npos; start = text.find('%')) {
    size_t end = start + 1;
    while (end < text.size() && (absl::ascii_isalnum(text[end]) || text[end] == '_')) ++end;
    absl::StrAppend(&result, text.substr(0, start), replace(text.substr(start, end - start)));
    text.remove_prefix(end);
  }
  return absl::StrCat(result, text);
}

}  // namespace

ShaderText EmptyShader() {
  return {.whole = R"(OpCapability Shader
                      OpMemoryModel Logical GLSL450
                      OpEntryPoint GLCompute %main "main"
                      OpExecutionMode %main LocalSize 1 1 1
                      %void = OpTypeVoid
                      %fn = OpTypeFunction %void
                      %main = OpFunction %void None %fn
                      %entry = OpLabel
                      OpReturn
                      OpFunctionEnd)"};
}

ShaderText EmptyKernel() {
  return {.whole = R"(OpCapability Addresses
                      OpCapability Kernel
                      OpMemoryModel Physical64 OpenCL
                      OpEntryPoint Kernel %main "main"
                      %void = OpTypeVoid
                      %fn = OpTypeFunction %void
                      %main = OpFunction %void None %fn
                      %entry = OpLabel
                      OpReturn
                      OpFunctionEnd)",
          .why_not_run = "Kernel"};
}

ShaderText TexturedShader(std::string_view body) {
  return {.annotations = R"(OpDecorate %texture DescriptorSet 0
                            OpDecorate %texture Binding 1
                            OpDecorate %colour Location 0)",
          .globals = R"(%v2int = OpTypeVector %int 2
                        %v2float = OpTypeVector %float 2
                        %v4float = OpTypeVector %float 4
                        %int_1 = OpConstant %int 1
                        %ones = OpConstantComposite %v2int %int_1 %int_1
                        %zeros = OpConstantNull %v2int
                        %float_0 = OpConstant %float 0
                        %third = OpConstant %float 0.3
                        %at = OpConstantComposite %v2float %third %third
                        %Image = OpTypeImage %float 2D 0 0 0 1 Unknown
                        %Sampled = OpTypeSampledImage %Image
                        %ptr_Sampled = OpTypePointer UniformConstant %Sampled
                        %texture = OpVariable %ptr_Sampled UniformConstant
                        %out_v4float = OpTypePointer Output %v4float
                        %colour = OpVariable %out_v4float Output)",
          .body = body,
          .is_fragment = true};
}

std::string ToAssembly(const ShaderText& text) {
  if (!text.whole.empty()) return std::string(text.whole);
  const bool has_storage_class = text.version >= Version(1, 3);
  return absl::Substitute(
      kShader, text.capabilities, EntryPoint(text), text.annotations,
      has_storage_class ? "Block" : "BufferBlock", has_storage_class ? "StorageBuffer" : "Uniform",
      text.globals, text.variables,
      absl::StrCat(text.body, EndsInTerminator(text.body) ? "" : "\nOpReturn"), text.functions);
}

Id IdNames::IdOf(std::string_view name) {
  const auto [entry, is_new] = ids_.emplace(name, next_);
  if (is_new) names_.emplace(absl::StrCat("%", next_++), name);
  return entry->second;
}

std::string IdNames::Numbered(std::string_view text, std::string_view prefix) {
  return ReplaceIds(text, [&](std::string_view name) { return absl::StrCat(prefix, IdOf(name)); });
}

std::string IdNames::Named(std::string_view text) const {
  return ReplaceIds(text, [&](std::string_view number) {
    const auto name = names_.find(number);
    return name == names_.end() ? std::string(number) : name->second;
  });
}

void IdNames::SkipTo(Id id) { next_ = std::max(next_, id); }

std::string Tidy(std::string_view assembly) {
  std::string tidy;
  for (std::string_view line : absl::StrSplit(assembly, '\n')) {
    const std::string words =
        absl::StrJoin(absl::StrSplit(line.substr(0, line.find(';')), ' ', absl::SkipEmpty()), " ");
    if (!words.empty()) absl::StrAppend(&tidy, words, "\n");
  }
  return tidy;
}

std::string Diff(std::string_view before, std::string_view after) {
  std::string diff;
  std::string line_before;
  for (const auto& [mark, line] : AlignLines(before, after)) {
    if (mark == ' ') {
      line_before = absl::StrCat(line, "\n");
    } else {
      absl::StrAppend(&diff, std::exchange(line_before, ""), mark == '-' ? "- " : "+ ", line, "\n");
    }
  }
  return diff;
}

}  // namespace morph
