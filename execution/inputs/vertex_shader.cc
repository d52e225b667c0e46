#include "execution/inputs/vertex_shader.h"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "core/io/status_macros.h"
#include "core/ir/assembly.h"
#include "core/ir/decorations.h"
#include "execution/block_layout.h"
#include "execution/format.h"
#include "execution/inputs/tame_values.h"

namespace morph {
namespace {

// The gaps are for the outputs, their decorations, the globals and the stores.
constexpr std::string_view kFrame = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %corner %position$0
OpDecorate %corner Location 0
OpDecorate %position BuiltIn Position
$1
%void = OpTypeVoid
%action = OpTypeFunction %void
%float = OpTypeFloat 32
%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0
%float2 = OpTypeVector %float 2
%float4 = OpTypeVector %float 4
%zero = OpConstant %float 0
%one = OpConstant %float 1
%corner_pointer = OpTypePointer Input %float2
%position_pointer = OpTypePointer Output %float4
%corner = OpVariable %corner_pointer Input
%position = OpVariable %position_pointer Output
$2
%main = OpFunction %void None %action
%entry = OpLabel
%xy = OpLoad %float2 %corner
%x = OpCompositeExtract %float %xy 0
%y = OpCompositeExtract %float %xy 1
%xyzw = OpCompositeConstruct %float4 %x %y %zero %one
OpStore %position %xyzw
$3
OpReturn
OpFunctionEnd
)";

class VertexShaderWriter {
 public:
  explicit VertexShaderWriter(uint64_t seed)
      : values_(seed, {}, TameValues::Purpose::kParameters) {}

  void AddOutput(Inst input) {
    const Type type = ContentsOf(input);
    const std::string pointer = Global("OpTypePointer Output ", TypeName(type));
    const std::string output = Global("OpVariable ", pointer, " Output");
    absl::StrAppend(&interface_, " ", output);
    CopyPlacement(input, output);
    const std::string value = Value(type, HasDecoration(input, spv::Decoration::Flat));
    absl::StrAppend(&body_, "OpStore ", output, " ", value, "\n");
  }

  std::string Text() const {
    return absl::Substitute(kFrame, interface_, decorations_, globals_, body_);
  }

 private:
  template <typename... Parts>
  std::string Define(std::string& section, const Parts&... parts) {
    const std::string name = absl::StrCat("%n", ++names_);
    absl::StrAppend(&section, name, " = ", parts..., "\n");
    return name;
  }
  template <typename... Parts>
  std::string Global(const Parts&... parts) {
    return Define(globals_, parts...);
  }

  void CopyPlacement(Inst from, std::string_view to) {
    for (const auto& [kind, member, argument] : DecorationsOf(from)) {
      const bool has_argument =
          kind == spv::Decoration::Location || kind == spv::Decoration::Component;
      if (!has_argument && kind != spv::Decoration::Block) continue;
      absl::StrAppend(&decorations_, member ? "OpMemberDecorate " : "OpDecorate ", to,
                      member ? absl::StrCat(" ", *member) : "", " ", DecorationToString(kind),
                      has_argument ? absl::StrCat(" ", argument) : "", "\n");
    }
  }

  std::string TypeName(Type type) {
    if (type.is_number()) return type.is_float() ? "%float" : type.is_signed() ? "%int" : "%uint";
    const uint32_t count = type.component_count();
    if (type.is_vector() && type.scalar().is_float() && count != 3) {
      return absl::StrCat("%float", count);
    }
    if (const auto known = types_.find(type.id()); known != types_.end()) return known->second;
    std::string operands;
    for (uint32_t i = 0; i < (type.is_struct() ? count : 1); ++i) {
      absl::StrAppend(&operands, " ", TypeName(type.component(i)));
    }
    if (type.Is(Op::OpTypeArray)) {
      absl::StrAppend(&operands, " ", Global("OpConstant %uint ", count));
    } else if (!type.is_struct()) {
      absl::StrAppend(&operands, " ", count);
    }
    const std::string name = Global(OpToString(type.opcode()), operands);
    CopyPlacement(type, name);
    return types_[type.id()] = name;
  }

  // 1/2 + ax + by, where the slopes are odd multiples of 1/64 that lie within 1/4 of zero.
  std::string SlopingFloat() {
    std::string sum = Global("OpConstant %float 0.5");
    for (std::string_view axis : {"%x", "%y"}) {
      const std::string slope = Global("OpConstant %float ", (values_.Below(16) - 7.5) / 32);
      const std::string term = Define(body_, "OpFMul %float ", slope, " ", axis);
      sum = Define(body_, "OpFAdd %float ", sum, " ", term);
    }
    return sum;
  }

  std::string Value(Type type, bool is_flat) {
    if (type.is_float() && !is_flat) return SlopingFloat();
    const std::string name = TypeName(type);
    if (const std::optional<Format> format = FormatOf(type)) {
      return Global("OpConstant ", name, " ", NumberText(*format, values_.Next(*format)));
    }
    std::string parts;
    for (uint32_t i = 0; i < type.component_count(); ++i) {
      const bool is_flat_part = is_flat || FindDecoration(type, spv::Decoration::Flat, i);
      absl::StrAppend(&parts, " ", Value(type.component(i), is_flat_part));
    }
    return Define(body_, "OpCompositeConstruct ", name, parts);
  }

  TameValues values_;
  uint32_t names_ = 0;
  std::map<Id, std::string> types_;
  std::string interface_, decorations_, globals_, body_;
};

}  // namespace

absl::StatusOr<Shader> GenerateVertexShader(const ShaderInterface& fragment, uint64_t seed) {
  // More than any device offers.
  constexpr size_t kMaxSlots = 512;
  if (fragment.inputs.size() > kMaxSlots) {
    return absl::UnimplementedError(absl::StrCat("more than ", kMaxSlots, " fragment inputs"));
  }
  for (const Slot& slot : fragment.inputs) {
    if (slot.type.scalar().width() != 32) {
      return absl::UnimplementedError("a fragment input that is not 32 bits wide");
    }
    if (HasDecoration(slot.variable, spv::Decoration::PerVertexKHR)) {
      return absl::UnimplementedError("a PerVertexKHR input");
    }
  }
  VertexShaderWriter writer(seed);
  std::set<Id> written;
  for (const Slot& slot : fragment.inputs) {
    if (written.insert(slot.variable.id()).second) writer.AddOutput(slot.variable);
  }
  MORPH_ASSIGN_OR_RETURN(std::vector<uint32_t> words, Assemble(writer.Text(), Version(1, 0)));
  return Shader{spv::ExecutionModel::Vertex, std::move(words)};
}

}  // namespace morph
