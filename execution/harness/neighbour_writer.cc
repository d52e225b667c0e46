#include "execution/harness/neighbour_writer.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/substitute.h"
#include "core/io/status_macros.h"
#include "core/ir/assembly.h"
#include "core/ir/decorations.h"

namespace morph {
namespace {

using spv::Capability;
using spv::ExecutionModel;

constexpr std::string_view kFrame = R"($0
OpMemoryModel Logical GLSL450
OpEntryPoint $1 %main "main"$2
$3$4
%void = OpTypeVoid
%action = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
$5
%main = OpFunction %void None %action
%entry = OpLabel
$6$7
OpFunctionEnd
)";

}  // namespace

NeighbourWriter::NeighbourWriter(ExecutionModel stage)
    : stage_(stage), declared_{{"OpTypeInt 32 0", "%uint"}, {"OpTypeFloat 32", "%float"}} {
  AddCapability(Capability::Shader);
  switch (stage) {
    case ExecutionModel::TessellationControl:
    case ExecutionModel::TessellationEvaluation:
      AddCapability(Capability::Tessellation);
      break;
    case ExecutionModel::TaskEXT:
    case ExecutionModel::MeshEXT:
      AddCapability(Capability::MeshShadingEXT);
      break;
    case ExecutionModel::RayGenerationKHR:
      AddCapability(Capability::RayTracingKHR);
      break;
    default:
      break;
  }
}

void NeighbourWriter::AddCapability(Capability capability) {
  capabilities_.insert(capability);
  if (capability == Capability::MeshShadingEXT || capability == Capability::RayTracingKHR) {
    version_ = Version(1, 4);
  }
}

void NeighbourWriter::AddMode(std::string_view mode) {
  absl::StrAppend(&modes_, "OpExecutionMode %main ", mode, "\n");
}

void NeighbourWriter::Decorate(std::string_view target, std::string_view decoration) {
  absl::StrAppend(&decorations_, "OpDecorate ", target, " ", decoration, "\n");
}

std::string NeighbourWriter::Define(std::string& section, std::string_view text) {
  const std::string name = absl::StrCat("%n", ++names_);
  absl::StrAppend(&section, name, " = ", text, "\n");
  return name;
}

std::string NeighbourWriter::DeclareOnce(const std::string& text) {
  std::string& name = declared_[text];
  if (name.empty()) name = Define(globals_, text);
  return name;
}

std::string NeighbourWriter::ArrayOf(std::string_view element, uint32_t length) {
  return Declare("OpTypeArray ", element, " ", Uint(length));
}

std::string NeighbourWriter::CopyNumber(Type type) {
  if (type.width() == 8) AddCapability(Capability::Int8);
  if (type.width() == 16) AddCapability(type.is_int() ? Capability::Int16 : Capability::Float16);
  if (type.width() == 64) AddCapability(type.is_int() ? Capability::Int64 : Capability::Float64);
  return type.is_int() ? Declare("OpTypeInt ", type.width(), " ", type.is_signed() ? 1 : 0)
                       : Declare("OpTypeFloat ", type.width());
}

std::string NeighbourWriter::Copy(Type type) {
  if (type.is_number()) return CopyNumber(type);
  const uint32_t count = type.component_count();
  if (!type.is_composite()) return Declare(OpToString(type.opcode()));
  if (type.Is(Op::OpTypeArray)) return ArrayOf(Copy(type.component(0)), count);
  if (!type.is_struct()) {
    return Declare(OpToString(type.opcode()), " ", Copy(type.component(0)), " ", count);
  }
  if (const auto known = copied_.find(type.id()); known != copied_.end()) return known->second;
  std::string text = "OpTypeStruct";
  for (uint32_t i = 0; i < count; ++i) absl::StrAppend(&text, " ", Copy(type.component(i)));
  const std::string name = Define(globals_, text);
  CopyPlacement(type, name);
  return copied_[type.id()] = name;
}

void NeighbourWriter::CopyPlacement(Inst from, std::string_view to) {
  for (const auto& [kind, member, argument] : DecorationsOf(from)) {
    std::string text = DecorationToString(kind);
    if (kind == spv::Decoration::Location || kind == spv::Decoration::Component) {
      absl::StrAppend(&text, " ", argument);
    } else if (kind == spv::Decoration::BuiltIn) {
      absl::StrAppend(&text, " ", BuiltInToString(static_cast<spv::BuiltIn>(argument)));
    } else if (kind == spv::Decoration::PerPrimitiveEXT && stage_ == ExecutionModel::Fragment) {
      AddCapability(Capability::MeshShadingEXT);
    } else if (kind != spv::Decoration::Block && kind != spv::Decoration::Patch) {
      continue;
    }
    if (member) {
      absl::StrAppend(&decorations_, "OpMemberDecorate ", to, " ", *member, " ", text, "\n");
    } else {
      Decorate(to, text);
    }
  }
}

std::string NeighbourWriter::AddVariable(std::string_view storage, std::string_view type) {
  const std::string pointer = Declare("OpTypePointer ", storage, " ", type);
  const std::string name = Define(globals_, absl::StrCat("OpVariable ", pointer, " ", storage));
  if (storage == "Input" || storage == "Output" || version_ >= Version(1, 4)) {
    absl::StrAppend(&interface_, " ", name);
  }
  return name;
}

std::string NeighbourWriter::AddBuiltIn(std::string_view storage, std::string_view type,
                                        std::string_view name) {
  const std::string variable = AddVariable(storage, type);
  Decorate(variable, absl::StrCat("BuiltIn ", name));
  return variable;
}

std::string NeighbourWriter::AddVariableLike(Inst variable, std::string_view storage,
                                             std::string_view type) {
  const std::string name = AddVariable(storage, type);
  CopyPlacement(variable, name);
  return name;
}

std::string NeighbourWriter::AddTable(uint32_t binding) {
  version_ = std::max(version_, Version(1, 3));
  const std::string words = Declare("OpTypeRuntimeArray %uint");
  const std::string block = Define(globals_, "OpTypeStruct " + words);
  const std::string table = AddVariable("StorageBuffer", block);
  Decorate(words, "ArrayStride 4");
  Decorate(block, "Block");
  absl::StrAppend(&decorations_, "OpMemberDecorate ", block, " 0 Offset 0\n");
  Decorate(table, "NonWritable");
  Decorate(table, "DescriptorSet 0");
  Decorate(table, absl::StrCat("Binding ", binding));
  return table;
}

std::string NeighbourWriter::PointerTo(std::string_view storage, std::string_view type,
                                       std::string_view base, std::string_view indices) {
  if (indices.empty()) return std::string(base);
  return Compute("OpAccessChain ", Declare("OpTypePointer ", storage, " ", type), " ", base, " ",
                 indices);
}

absl::StatusOr<Shader> NeighbourWriter::Finish(std::string_view terminator) const {
  std::string needs;
  for (Capability capability : capabilities_) {
    absl::StrAppend(&needs, "OpCapability ", CapabilityToString(capability), "\n");
  }
  if (capabilities_.contains(Capability::MeshShadingEXT)) {
    needs += "OpExtension \"SPV_EXT_mesh_shader\"\n";
  }
  if (capabilities_.contains(Capability::RayTracingKHR)) {
    needs += "OpExtension \"SPV_KHR_ray_tracing\"\n";
  }
  absl::StatusOr<std::vector<uint32_t>> words =
      Assemble(absl::Substitute(kFrame, needs, ExecutionModelToString(stage_), interface_, modes_,
                                decorations_, globals_, body_, terminator),
               version_);
  if (!words.ok()) {
    return absl::UnimplementedError(
        absl::StrCat("an input or output that no neighbour can match: ", words.status().message()));
  }
  return Shader{stage_, *std::move(words)};
}

}  // namespace morph
