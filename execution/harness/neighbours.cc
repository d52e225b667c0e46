#include "execution/harness/neighbours.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "core/ir/decorations.h"
#include "execution/harness/neighbour_writer.h"

namespace morph::harness {
namespace {

using Mode = spv::ExecutionMode;
using spv::BuiltIn;
using spv::Capability;
using spv::ExecutionModel;
using spv::StorageClass;

// Each takes an instruction or two of a neighbour.
constexpr uint64_t kMostScalars = 1024;

bool IsBuiltIn(Inst variable) { return IsDecoratedWithin(variable, spv::Decoration::BuiltIn); }

// Without the array that has an element for each vertex.
Type ElementOf(Inst variable, ExecutionModel stage) {
  const Type type = ContentsOf(variable);
  return IsArrayed(variable, stage) || HasDecoration(variable, spv::Decoration::PerVertexKHR)
             ? type.component(0)
             : type;
}

bool HasAny(const ShaderInterface& interface, std::initializer_list<Mode> modes) {
  return std::ranges::any_of(modes, [&](Mode mode) { return interface.Mode(mode).has_value(); });
}

// One of the two tessellation stages must choose each of these.
void AddMissingModes(const ShaderInterface& interface, NeighbourWriter& writer) {
  if (!HasAny(interface, {Mode::Triangles, Mode::Quads, Mode::Isolines})) {
    writer.AddMode("Triangles");
  }
  if (!HasAny(interface,
              {Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd})) {
    writer.AddMode("SpacingEqual");
  }
  if (!HasAny(interface, {Mode::VertexOrderCw, Mode::VertexOrderCcw})) {
    writer.AddMode("VertexOrderCcw");
  }
}

struct Table {
  uint32_t binding;
  uint32_t instances;
};

// The stage before the shader, which gives it its inputs.
class InputStage {
 public:
  InputStage(ExecutionModel stage, const ShaderInterface& fed, std::optional<Table> table,
             std::vector<FedWord>& row)
      : writer_(stage), fed_(fed), table_(table), row_(row) {
    if (table) buffer_ = writer_.AddTable(table->binding);
  }

  absl::StatusOr<Shader> Vertices() && {
    const std::string index = LoadIndex("VertexIndex");
    MORPH_RETURN_IF_ERROR(AddOutputs(index, ""));
    if (table_ && fed_.stage() == ExecutionModel::Geometry) {
      const std::string order = writer_.AddVariable("Output", "%uint");
      writer_.Decorate(order, absl::StrCat("Location ", LocationOfOrder(fed_)));
      writer_.Do("OpStore ", order, " ", index);
    }
    if (fed_.stage() == ExecutionModel::Fragment) {
      const std::string vector = writer_.Declare("OpTypeVector %float 4");
      const std::string x = writer_.Compute("OpConvertUToF %float ", index);
      writer_.Do("OpStore ", writer_.AddBuiltIn("Output", vector, "Position"), " ",
                 writer_.Compute("OpCompositeConstruct ", vector, " ", x, " ", x, " ", x, " ", x));
    }
    return writer_.Finish();
  }

  absl::StatusOr<Shader> Patches() && {
    const uint32_t size = PrimitiveSize(fed_);
    writer_.AddMode(absl::StrCat("OutputVertices ", size));
    AddMissingModes(fed_, writer_);
    const std::string vertex = LoadIndex("InvocationId");
    const std::string first =
        writer_.Compute("OpIMul %uint ", LoadIndex("PrimitiveId"), " ", writer_.Uint(size));
    MORPH_RETURN_IF_ERROR(AddOutputs(writer_.Compute("OpIAdd %uint ", first, " ", vertex), vertex));
    SetLevels("TessLevelOuter", 4);
    SetLevels("TessLevelInner", 2);
    return writer_.Finish();
  }

  absl::StatusOr<Shader> Tasks(Inst payload) && {
    writer_.AddMode("LocalSize 1 1 1");
    const Type type = ContentsOf(payload);
    const std::string variable = writer_.AddVariable("TaskPayloadWorkgroupEXT", writer_.Copy(type));
    if (table_) {
      MORPH_RETURN_IF_ERROR(CheckScalars(type));
      base_ = writer_.Uint(0);
      for (uint32_t i = 0; i < ScalarCount(type); ++i) {
        row_.push_back({FedWord::Kind::kPayload, 0, i});
      }
      writer_.Do("OpStore ", variable, " ", Value(type));
    }
    const std::string one = writer_.Uint(1);
    return writer_.Finish(absl::StrCat("OpEmitMeshTasksEXT ",
                                       writer_.Uint(table_ ? table_->instances : 1), " ", one, " ",
                                       one, " ", variable));
  }

 private:
  // A variable, or one built-in of a block.
  struct Part {
    Inst variable;
    std::optional<uint32_t> member;
    Type type;
  };

  std::string LoadIndex(std::string_view built_in) {
    return writer_.Compute("OpLoad %uint ", writer_.AddBuiltIn("Input", "%uint", built_in));
  }

  absl::Status CheckScalars(Type type) const {
    if (ScalarCount(type) > kMostScalars) {
      return absl::UnimplementedError(absl::StrCat("an input of over ", kMostScalars, " scalars"));
    }
    if (!table_ || HasOnlyWords(type)) return absl::OkStatus();
    return absl::UnimplementedError("an input that is not 32 bits wide");
  }

  void SetLevels(std::string_view built_in, uint32_t count) {
    const std::string type = writer_.ArrayOf("%float", count);
    const std::string variable = writer_.AddBuiltIn("Output", type, built_in);
    writer_.Decorate(variable, "Patch");
    std::string ones;
    while (count-- > 0) absl::StrAppend(&ones, " ", writer_.Declare("OpConstant %float 1"));
    writer_.Do("OpStore ", variable, " ", writer_.Declare("OpConstantComposite ", type, ones));
  }

  // A shader declares all of gl_PerVertex, but may read only what it has the capabilities for.
  bool PassesOn(BuiltIn built_in) {
    const auto shares = [&](Capability capability) {
      if (fed_.module->Has(capability)) writer_.AddCapability(capability);
      return fed_.module->Has(capability);
    };
    if (built_in == BuiltIn::ClipDistance) return shares(Capability::ClipDistance);
    if (built_in == BuiltIn::CullDistance) return shares(Capability::CullDistance);
    if (built_in != BuiltIn::PointSize) return built_in == BuiltIn::Position;
    return fed_.stage() == ExecutionModel::Geometry
               ? fed_.module->Has(Capability::GeometryPointSize)
               : shares(Capability::TessellationPointSize);
  }

  void AddBuiltInPart(const Part& part, std::optional<uint32_t> built_in,
                      std::vector<Part>& parts) {
    if (!built_in || !PassesOn(static_cast<BuiltIn>(*built_in))) return;
    parts.push_back(part);
    for (uint32_t i = 0; i < ScalarCount(part.type); ++i) {
      row_.push_back({FedWord::Kind::kBuiltIn, *built_in, i});
    }
  }

  // It also lists the words that they take from a row.
  absl::StatusOr<std::vector<Part>> ListParts() {
    std::vector<Part> parts;
    for (Inst variable : fed_.Variables(StorageClass::Input)) {
      if (IsBuiltIn(variable) && !IsArrayed(variable, fed_.stage())) continue;
      if (IsDecoratedWithin(variable, spv::Decoration::PerPrimitiveEXT)) {
        return absl::UnimplementedError("a fragment input that only a mesh shader can give");
      }
      const Type type = ElementOf(variable, fed_.stage());
      MORPH_RETURN_IF_ERROR(CheckScalars(type));
      AddBuiltInPart({variable, {}, type}, FindDecoration(variable, spv::Decoration::BuiltIn),
                     parts);
      for (uint32_t i = 0; type.is_struct() && i < type.component_count(); ++i) {
        AddBuiltInPart({variable, i, type.component(i)},
                       FindDecoration(type, spv::Decoration::BuiltIn, i), parts);
      }
      if (IsBuiltIn(variable)) continue;
      parts.push_back({variable, {}, type});
      const FedWord::Kind kind = IsDecoratedWithin(variable, spv::Decoration::Patch)
                                     ? FedWord::Kind::kPatchInput
                                     : FedWord::Kind::kInput;
      for (const Slot& slot : fed_.inputs) {
        for (uint32_t i = 0; slot.variable == variable && i < ScalarCount(slot.type); ++i) {
          row_.push_back({kind, slot.location, slot.first_component + i});
        }
      }
    }
    return parts;
  }

  // `vertex` picks the element of an output that has one for each vertex of a patch.
  absl::Status AddOutputs(const std::string& index, const std::string& vertex) {
    MORPH_ASSIGN_OR_RETURN(const std::vector<Part> parts, ListParts());
    base_ = writer_.Compute("OpIMul %uint ", index, " ", writer_.Uint(row_.size()));
    std::string output;
    for (size_t i = 0; i < parts.size(); ++i) {
      const auto& [variable, member, type] = parts[i];
      const bool is_arrayed = !vertex.empty() && IsArrayed(variable, fed_.stage());
      if (i == 0 || parts[i - 1].variable != variable) {
        const std::string element = writer_.Copy(ElementOf(variable, fed_.stage()));
        output = writer_.AddVariableLike(
            variable, "Output",
            is_arrayed ? writer_.ArrayOf(element, PrimitiveSize(fed_)) : element);
      }
      const std::string indices =
          absl::StrCat(is_arrayed ? vertex : "", member ? " " + writer_.Uint(*member) : "");
      const std::string value = Value(type);
      writer_.Do("OpStore ", writer_.PointerTo("Output", writer_.Copy(type), output, indices), " ",
                 value);
    }
    return absl::OkStatus();
  }

  std::string Value(Type type) {
    const std::string name = writer_.Copy(type);
    if (type.is_composite()) {
      std::string parts;
      for (uint32_t i = 0; i < type.component_count(); ++i) {
        absl::StrAppend(&parts, " ", Value(type.component(i)));
      }
      return writer_.Compute("OpCompositeConstruct ", name, parts);
    }
    std::string word = writer_.Compute("OpIAdd %uint ", base_, " ", writer_.Uint(words_++));
    if (table_) {
      word = writer_.Compute("OpLoad %uint ",
                             writer_.PointerTo("StorageBuffer", "%uint", buffer_,
                                               absl::StrCat(writer_.Uint(0), " ", word)));
    }
    if (name == "%uint") return word;
    if (type.is_bool())
      return writer_.Compute("OpINotEqual ", name, " ", word, " ", writer_.Uint(0));
    const std::string_view conversion = table_ || (type.is_int() && type.width() == 32)
                                            ? "OpBitcast "
                                        : type.is_int() ? "OpSConvert "
                                                        : "OpConvertUToF ";
    return writer_.Compute(conversion, name, " ", word);
  }

  NeighbourWriter writer_;
  const ShaderInterface& fed_;
  std::optional<Table> table_;
  std::vector<FedWord>& row_;
  std::string buffer_;
  // Where this invocation's row starts, and how much of it has been read.
  std::string base_;
  uint32_t words_ = 0;
};

void AddToSum(NeighbourWriter& writer, Type type, std::string value, std::string& sum) {
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    const Type part = type.component(i);
    AddToSum(writer, part,
             writer.Compute("OpCompositeExtract ", writer.Copy(part), " ", value, " ", i), sum);
  }
  if (!type.is_number()) return;
  if (type.is_int()) {
    value = writer.Compute("OpConvertUToF %float ", value);
  } else if (type.width() != 32) {
    value = writer.Compute("OpFConvert %float ", value);
  }
  sum = writer.Compute("OpFAdd %float ", sum, " ", value);
}

// The stage after the shader. It sums the outputs, so that a compiler cannot drop them.
absl::StatusOr<Shader> Consumer(ExecutionModel stage, const ShaderInterface& producer) {
  NeighbourWriter writer(stage);
  const bool is_fragment = stage == ExecutionModel::Fragment;
  std::string sum = writer.Declare("OpConstant %float 1");
  for (Inst variable : producer.Variables(StorageClass::Output)) {
    const Type type = ElementOf(variable, producer.stage());
    if (IsBuiltIn(variable) || ScalarCount(type) > kMostScalars ||
        FindDecoration(variable, spv::Decoration::Stream).value_or(0) != 0) {
      continue;
    }
    const bool is_arrayed = !is_fragment && IsArrayed(variable, producer.stage());
    const std::string input = writer.AddVariableLike(
        variable, "Input", writer.Copy(is_arrayed ? ContentsOf(variable) : type));
    if (is_fragment) writer.Decorate(input, "Flat");
    const std::string pointer =
        writer.PointerTo("Input", writer.Copy(type), input, is_arrayed ? writer.Uint(0) : "");
    AddToSum(writer, type, writer.Compute("OpLoad ", writer.Copy(type), " ", pointer), sum);
  }
  const std::string vector = writer.Declare("OpTypeVector %float 4");
  const std::string output = writer.AddVariable("Output", vector);
  writer.Decorate(output, is_fragment ? "Location 0" : "BuiltIn Position");
  writer.Do(
      "OpStore ", output, " ",
      writer.Compute("OpCompositeConstruct ", vector, " ", sum, " ", sum, " ", sum, " ", sum));
  if (is_fragment) {
    writer.AddMode("OriginUpperLeft");
  } else {
    AddMissingModes(producer, writer);
  }
  return writer.Finish();
}

absl::StatusOr<Shader> Empty(ExecutionModel stage) {
  NeighbourWriter writer(stage);
  if (stage == ExecutionModel::Fragment) writer.AddMode("OriginUpperLeft");
  if (stage == ExecutionModel::MeshEXT) {
    for (std::string_view mode :
         {"LocalSize 1 1 1", "OutputVertices 3", "OutputPrimitivesEXT 1", "OutputTrianglesEXT"}) {
      writer.AddMode(mode);
    }
    writer.Do("OpSetMeshOutputsEXT ", writer.Uint(0), " ", writer.Uint(0));
  }
  return writer.Finish();
}

absl::StatusOr<Neighbours> Make(const ShaderInterface& interface, std::optional<Table> table) {
  using enum ExecutionModel;
  Neighbours made;
  absl::Status status;
  const auto add = [&](std::vector<Shader>& side, absl::StatusOr<Shader> shader) {
    status.Update(shader.status());
    if (shader.ok()) side.push_back(*std::move(shader));
  };
  const auto feeder = [&](ExecutionModel stage) {
    return InputStage(stage, interface, table, made.row);
  };
  // What runs has its outputs captured, and so needs nothing to keep them.
  const auto add_fragment = [&] {
    add(made.later, table ? Empty(Fragment) : Consumer(Fragment, interface));
  };
  switch (interface.stage()) {
    case Vertex:
      add_fragment();
      break;
    case TessellationControl:
      add(made.earlier, feeder(Vertex).Vertices());
      add(made.later, Consumer(TessellationEvaluation, interface));
      add(made.later, Empty(Fragment));
      break;
    case TessellationEvaluation:
      add(made.earlier, Empty(Vertex));
      add(made.earlier, feeder(TessellationControl).Patches());
      add_fragment();
      break;
    case Geometry:
      add(made.earlier, feeder(Vertex).Vertices());
      add_fragment();
      break;
    case TaskEXT:
      add(made.later, Empty(MeshEXT));
      add(made.later, Empty(Fragment));
      break;
    case MeshEXT:
      for (Inst payload : interface.Variables(StorageClass::TaskPayloadWorkgroupEXT)) {
        add(made.earlier, feeder(TaskEXT).Tasks(payload));
      }
      add_fragment();
      break;
    case Fragment:
      add(made.earlier, feeder(Vertex).Vertices());
      break;
    case IntersectionKHR:
    case AnyHitKHR:
    case ClosestHitKHR:
    case MissKHR:
    case CallableKHR:
      add(made.earlier, Empty(RayGenerationKHR));
      break;
    case GLCompute:
    case RayGenerationKHR:
      break;
    default:
      return absl::UnimplementedError(
          absl::StrCat("a pipeline for the ", ExecutionModelToString(interface.stage()), " stage"));
  }
  MORPH_RETURN_IF_ERROR(status);
  return made;
}

}  // namespace

uint32_t PrimitiveSize(const ShaderInterface& interface) {
  if (interface.stage() == ExecutionModel::TessellationControl ||
      interface.stage() == ExecutionModel::TessellationEvaluation) {
    // Where both stages give the size of a patch, they must agree.
    const std::optional<uint32_t> declared = interface.Mode(Mode::OutputVertices);
    if (declared && interface.stage() == ExecutionModel::TessellationEvaluation) return *declared;
    uint32_t size = 1;
    for (Inst variable : interface.Variables(StorageClass::Input)) {
      if (!IsArrayed(variable, interface.stage())) continue;
      size = std::max(size, ContentsOf(variable).component_count());
    }
    return size;
  }
  if (interface.Mode(Mode::InputPoints)) return 1;
  if (interface.Mode(Mode::InputLines)) return 2;
  if (interface.Mode(Mode::InputLinesAdjacency)) return 4;
  return interface.Mode(Mode::InputTrianglesAdjacency) ? 6 : 3;
}

uint32_t LocationOfOrder(const ShaderInterface& interface) {
  uint32_t location = 0;
  while (std::ranges::count(interface.inputs, location, &Slot::location) != 0) ++location;
  return location;
}

absl::StatusOr<Neighbours> NeighboursToCompile(const ShaderInterface& interface) {
  return Make(interface, std::nullopt);
}

absl::StatusOr<Neighbours> NeighboursToRun(const ShaderInterface& interface, const LoneStage& work,
                                           uint32_t binding) {
  return Make(interface, Table{binding, work.instances});
}

}  // namespace morph::harness
