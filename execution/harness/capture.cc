#include "execution/harness/capture.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

#include "core/io/status_macros.h"
#include "core/ir/decorations.h"
#include "execution/harness/code_inserter.h"
#include "execution/harness/neighbours.h"

namespace morph::harness {
namespace {

using Mode = spv::ExecutionMode;
using Semantics = spv::MemorySemanticsMask;
using spv::BuiltIn;
using spv::ExecutionModel;
using spv::StorageClass;

// Of a struct's member, among its scalars.
uint32_t OffsetOfMember(Type type, uint32_t member) {
  uint32_t offset = 0;
  for (uint32_t i = 0; i < member; ++i) offset += ScalarCount(type.component(i));
  return offset;
}

// The interface shows the module after specialization, which has the same ids as this one.
class Capturer {
 public:
  Capturer(Module& module, const ShaderInterface& interface, const CaptureLayout& layout,
           const CaptureBuffer& buffer)
      : module_(module),
        code_(module),
        interface_(interface),
        stage_(interface.stage()),
        layout_(layout),
        buffer_(buffer),
        entry_point_(module.EntryPoints()[std::ranges::find(entry_points_, interface.entry_point) -
                                          entry_points_.begin()]) {}

  absl::Status Run() && {
    // Its barriers order only the accesses that are marked for it.
    if (module_.Has(spv::Capability::VulkanMemoryModel) &&
        (stage_ == ExecutionModel::TessellationControl || stage_ == ExecutionModel::TaskEXT)) {
      return absl::UnimplementedError("shared outputs in the Vulkan memory model");
    }
    AddPut();
    if (stage_ == ExecutionModel::MeshEXT) return CaptureMesh();
    if (stage_ == ExecutionModel::TaskEXT) {
      CaptureTasks();
      return absl::OkStatus();
    }
    if (stage_ == ExecutionModel::Geometry) CaptureEmissions();
    WrapEntryPoint();
    return absl::OkStatus();
  }

 private:
  std::vector<Inst> All(std::initializer_list<Op> opcodes) const {
    std::vector<Inst> found;
    for (Inst inst : module_.instructions()) {
      if (std::ranges::count(opcodes, inst.opcode()) != 0) found.push_back(inst);
    }
    return found;
  }

  template <typename Enum>
  Id Constant(Enum value) {
    return code_.Uint(static_cast<uint32_t>(value));
  }

  Inst AddInput(Id type) {
    const Inst variable = code_.AddVariable(StorageClass::Input, type);
    if (module_.version() < Version(1, 4)) {
      code_.editor().AppendOperands(entry_point_, {variable.id()});
    }
    return variable;
  }

  // `type` is for a variable that has to be added.
  Id LoadBuiltIn(BuiltIn built_in, Id type) {
    Inst variable = module_.none();
    for (uint32_t i = at::OpEntryPoint::kName; i < entry_point_.word_count(); ++i) {
      const Inst each = entry_point_.operand(i);
      if (each.type().storage_class() == StorageClass::Input &&
          FindDecoration(each, spv::Decoration::BuiltIn) == static_cast<uint32_t>(built_in)) {
        variable = each;
      }
    }
    if (!variable) {
      variable = AddInput(type);
      code_.Decorate(variable.id(), spv::Decoration::BuiltIn, {Literal(built_in)});
    }
    return code_.Compute(Op::OpLoad, ContentsOf(variable).id(), {variable.id()});
  }

  Id Index(BuiltIn built_in) { return code_.AsWord(LoadBuiltIn(built_in, code_.UintType())); }

  Id Extract(Id composite, uint32_t index) {
    return code_.Compute(Op::OpCompositeExtract,
                         module_.def(composite).type().component(index).id(),
                         {composite, Literal(index)});
  }

  uint32_t invocations() const {
    return std::max(interface_.Mode(Mode::Invocations).value_or(1), 1U);
  }

  Id Instance() {
    switch (stage_) {
      case ExecutionModel::Vertex:
        return Index(BuiltIn::VertexIndex);
      case ExecutionModel::Geometry: {
        const Id first = code_.Product(Index(BuiltIn::PrimitiveId), invocations());
        return code_.Sum(first, Index(BuiltIn::InvocationId));
      }
      case ExecutionModel::TaskEXT:
      case ExecutionModel::MeshEXT: {
        const Id vector = code_.TypeOf(Op::OpTypeVector, {code_.UintType(), Literal(3)});
        return code_.AsWord(Extract(LoadBuiltIn(BuiltIn::WorkgroupId, vector), 0));
      }
      default:
        return Index(BuiltIn::PrimitiveId);
    }
  }

  Inst AddBuffer() {
    const bool is_old = module_.version() < Version(1, 3);
    const Id words = code_.NewType(Op::OpTypeRuntimeArray, {code_.UintType()});
    const Id block = code_.NewType(Op::OpTypeStruct, {words});
    const Inst buffer =
        code_.AddVariable(is_old ? StorageClass::Uniform : StorageClass::StorageBuffer, block);
    code_.Decorate(words, spv::Decoration::ArrayStride, {Literal(sizeof(uint32_t))});
    code_.Decorate(block, is_old ? spv::Decoration::BufferBlock : spv::Decoration::Block);
    code_.editor().AddDecoration(
        {Op::OpMemberDecorate,
         0,
         0,
         {block, Literal(0), Literal(spv::Decoration::Offset), Literal(0)}});
    code_.Decorate(buffer.id(), spv::Decoration::DescriptorSet, {Literal(0)});
    code_.Decorate(buffer.id(), spv::Decoration::Binding, {Literal(buffer_.binding)});
    return buffer;
  }

  // put(offset, word) sets one of this instance's words. It is atomic, since several invocations
  // may set the same word, and one may run twice.
  void AddPut() {
    const Inst buffer = AddBuffer();
    const Function put = code_.BeginFunction(2);
    const Id offset = put.definition().next().id(), word = put.definition().next().next().id();
    const Id part = code_.Product(Instance(), layout_.words.size());
    const Id index = code_.Sum(code_.Sum(part, code_.Uint(buffer_.first_word)), offset);
    const Id pointer = code_.Compute(
        Op::OpAccessChain, code_.PointerType(buffer.type().storage_class(), code_.UintType()),
        {buffer.id(), code_.Uint(0), index});
    const spv::Scope scope = module_.Has(spv::Capability::VulkanMemoryModel)
                                 ? spv::Scope::QueueFamily
                                 : spv::Scope::Device;
    code_.Do(Op::OpAtomicStore, {pointer, Constant(scope), Constant(Semantics::MaskNone), word});
    code_.EndFunction();
    put_ = put.id();
  }

  // Its scalars go to the words from base + offset. `type` has every length.
  void Put(Id base, uint32_t offset, Id value, Type type) {
    if (!type.is_composite()) {
      const Id word = code_.AsWord(value);
      return code_.Call(put_, {code_.Sum(base, code_.Uint(offset)), word});
    }
    for (uint32_t i = 0; i < type.component_count(); ++i) {
      Put(base, offset, Extract(value, i), type.component(i));
      offset += ScalarCount(type.component(i));
    }
  }

  void PutWord(uint32_t offset, Id word) { code_.Call(put_, {code_.Uint(offset), word}); }

  // `row` is the vertex that is emitted, or an invocation's own in a patch.
  void PutOutputs(Id row) {
    for (const auto& [id, first] : layout_.variables) {
      const Inst variable = interface_.module->def(id);
      const bool is_arrayed = IsArrayed(variable, stage_);
      const Type type = is_arrayed ? ContentsOf(variable).component(0) : ContentsOf(variable);
      const Id base = is_arrayed || stage_ == ExecutionModel::Geometry
                          ? code_.Product(row, ScalarCount(type))
                          : code_.Uint(0);
      const auto put = [&](Type part, std::optional<uint32_t> member) {
        const uint32_t offset = first + OffsetOfMember(type, member.value_or(0));
        // To read a built-in that the shader leaves alone might take a capability.
        if (ScalarCount(part) == 0 || layout_.words[offset].port == nullptr) return;
        CodeInserter::Operands path = {id};
        if (is_arrayed) path.push_back(row);
        if (member) path.push_back(code_.Uint(*member));
        const Id pointer_type = code_.PointerType(variable.type().storage_class(), part.id());
        const Id pointer =
            path.size() == 1 ? id : code_.Compute(Op::OpAccessChain, pointer_type, path);
        Put(base, offset, code_.Compute(Op::OpLoad, part.id(), {pointer}), part);
      };
      if (!type.is_struct()) put(type, std::nullopt);
      for (uint32_t i = 0; type.is_struct() && i < type.component_count(); ++i) {
        put(type.component(i), i);
      }
    }
  }

  void CaptureEmissions() {
    const auto counter = [&] {
      return code_.AddVariable(StorageClass::Private, code_.UintType(), code_.Uint(0)).id();
    };
    const auto load = [&](Id variable) {
      return code_.Compute(Op::OpLoad, code_.UintType(), {variable});
    };
    const Id emitted = counter(), this_strip = counter(), next_strip = counter();
    const Id emit = code_.BeginFunction().id();
    const Id row = load(emitted), strip = load(this_strip);
    const Id count = code_.Sum(row, code_.Uint(1));
    PutOutputs(row);
    code_.Call(put_, {code_.Sum(row, code_.Uint(layout_.strips)), strip});
    PutWord(layout_.counts, count);
    code_.Do(Op::OpStore, {emitted, count});
    code_.Do(Op::OpStore, {next_strip, code_.Sum(strip, code_.Uint(1))});
    code_.EndFunction();
    for (Inst inst : All({Op::OpEmitVertex, Op::OpEmitStreamVertex})) {
      code_.InsertBefore(inst);
      code_.Call(emit);
    }
    if (interface_.Mode(Mode::OutputPoints)) return;
    for (Inst inst : All({Op::OpEndPrimitive, Op::OpEndStreamPrimitive})) {
      code_.InsertBefore(inst);
      code_.Do(Op::OpStore, {this_strip, load(next_strip)});
    }
  }

  void PutOrder() {
    const Id type = code_.UintType();
    const Inst order =
        AddInput(code_.NewType(Op::OpTypeArray, {type, code_.Uint(PrimitiveSize(interface_))}));
    code_.Decorate(order.id(), spv::Decoration::Location, {Literal(LocationOfOrder(interface_))});
    const Id first = code_.Compute(Op::OpAccessChain, code_.PointerType(StorageClass::Input, type),
                                   {order.id(), code_.Uint(0)});
    PutWord(layout_.order, code_.Compute(Op::OpLoad, type, {first}));
  }

  // A draw has whole primitives, and a patch gives several vertices, of which one is wanted.
  Id IsInstance() {
    const Id boolean = code_.TypeOf(Op::OpTypeBool);
    const Id instance = Instance();
    if (stage_ != ExecutionModel::TessellationEvaluation) {
      return code_.Compute(Op::OpULessThan, boolean, {instance, code_.Uint(buffer_.instances)});
    }
    const Id real = code_.TypeOf(Op::OpTypeFloat, {Literal(32)});
    const Id place =
        LoadBuiltIn(BuiltIn::TessCoord, code_.TypeOf(Op::OpTypeVector, {real, Literal(3)}));
    const Id corner = code_.Compute(
        Op::OpUMod, code_.UintType(),
        {instance, code_.Uint(CornersTried(interface_.Mode(Mode::Isolines).has_value()))});
    const auto matches = [&](uint32_t axis) {
      const Id bit = code_.Compute(Op::OpBitFieldUExtract, code_.UintType(),
                                   {corner, code_.Uint(axis), code_.Uint(1)});
      const Id wanted = code_.Compute(Op::OpConvertUToF, real, {bit});
      return code_.Compute(Op::OpFOrdEqual, boolean, {Extract(place, axis), wanted});
    };
    return code_.Compute(Op::OpLogicalAnd, boolean, {matches(0), matches(1)});
  }

  void WrapEntryPoint() {
    const Inst shader = entry_point_.operand(at::OpEntryPoint::kEntryPoint);
    const Id wrapper = code_.BeginFunction().id();
    if (stage_ == ExecutionModel::TessellationControl) {
      code_.Call(shader.id());
      code_.Do(Op::OpControlBarrier,
               {Constant(spv::Scope::Workgroup), Constant(spv::Scope::Invocation),
                Constant(Semantics::MaskNone)});
      PutOutputs(Index(BuiltIn::InvocationId));
    } else {
      const Id is_instance = IsInstance(), run = code_.NewId(), end = code_.NewId();
      code_.Do(Op::OpSelectionMerge, {end, Literal(0)});
      code_.Do(Op::OpBranchConditional, {is_instance, run, end});
      code_.Label(run);
      if (stage_ == ExecutionModel::Geometry) PutOrder();
      code_.Call(shader.id());
      if (stage_ != ExecutionModel::Geometry) PutOutputs(code_.Uint(0));
      code_.Do(Op::OpBranch, {end});
      code_.Label(end);
    }
    code_.EndFunction();
    std::vector<Use> mentions;
    for (Use use : shader.annotations()) {
      if (use.user().Is(Op::OpEntryPoint, Op::OpExecutionMode, Op::OpExecutionModeId)) {
        mentions.push_back(use);
      }
    }
    for (Use use : mentions) code_.editor().SetOperand(use, wrapper);
  }

  void PutCounts(Inst inst, uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) PutWord(layout_.counts + i, code_.AsWord(inst.word(i)));
  }

  void CaptureTasks() {
    for (Inst inst : All({Op::OpEmitMeshTasksEXT})) {
      code_.InsertBefore(inst);
      code_.Do(Op::OpControlBarrier,
               {Constant(spv::Scope::Workgroup), Constant(spv::Scope::Workgroup),
                Constant(Semantics::AcquireRelease | Semantics::WorkgroupMemory)});
      PutOutputs(code_.Uint(0));
      PutCounts(inst, 3);
      // It may ask for more workgroups than a device can launch.
      for (uint32_t i = 0; i < 3; ++i) code_.editor().SetOperand(inst.use(i), code_.Uint(0));
    }
  }

  // A mesh shader may not read its outputs, so each store to one is made to the buffer too.
  // `base` is an id, and the pointer is to a `type` whose scalars start that far into the words.
  absl::Status RepeatStores(Inst pointer, Id base, Type type) {
    std::vector<Use> uses;
    for (Use use : pointer.uses()) uses.push_back(use);
    for (Use use : uses) {
      const Inst user = use.user();
      if (user.IsDebugInfo()) continue;
      code_.InsertBefore(user);
      if (user.Is(Op::OpStore) && use.position() == at::OpStore::kPointer) {
        Put(base, 0, user.word(at::OpStore::kObject), type);
        continue;
      }
      if (!user.IsAccessChain() && !user.Is(Op::OpCopyObject)) {
        return absl::UnimplementedError("a mesh output that is not written by OpStore");
      }
      Id start = base;
      Type part = type;
      for (uint32_t i = at::OpAccessChain::kIndexes; i < user.word_count(); ++i) {
        const Inst index = user.operand(i);
        const uint32_t member = part.is_struct() ? index.ConstantBits() : 0;
        if (index.type().width() != 32) return absl::UnimplementedError("a narrow or wide index");
        start = code_.Sum(start, part.is_struct() ? code_.Uint(OffsetOfMember(part, member))
                                                  : code_.Product(code_.AsWord(index.id()),
                                                                  ScalarCount(part.component(0))));
        part = part.component(member);
      }
      MORPH_RETURN_IF_ERROR(RepeatStores(user, start, part));
    }
    return absl::OkStatus();
  }

  absl::Status CaptureMesh() {
    for (const auto& [id, first] : layout_.variables) {
      if (module_.def(id).operand(at::OpVariable::kInitializer)) {
        return absl::UnimplementedError("a mesh output with an initializer");
      }
      MORPH_RETURN_IF_ERROR(
          RepeatStores(module_.def(id), code_.Uint(first), ContentsOf(interface_.module->def(id))));
    }
    for (Inst inst : All({Op::OpSetMeshOutputsEXT})) {
      code_.InsertBefore(inst);
      PutCounts(inst, 2);
    }
    // What orders two stores to an output must order their repeats too.
    for (Inst barrier : All({Op::OpControlBarrier})) {
      for (Inst point : {barrier.next(), barrier}) {
        code_.InsertBefore(point);
        code_.Do(Op::OpMemoryBarrier,
                 {Constant(spv::Scope::Workgroup),
                  Constant(Semantics::AcquireRelease | Semantics::UniformMemory)});
      }
    }
    return absl::OkStatus();
  }

  Module& module_;
  CodeInserter code_;
  const ShaderInterface& interface_;
  const ExecutionModel stage_;
  const CaptureLayout& layout_;
  const CaptureBuffer buffer_;
  const std::vector<Inst> entry_points_ = interface_.module->EntryPoints();
  const Inst entry_point_;
  Id put_ = 0;
};

}  // namespace

absl::StatusOr<Shader> WithCapture(Shader shader, const ShaderInterface& interface,
                                   const CaptureLayout& layout, const CaptureBuffer& buffer) {
  MORPH_ASSIGN_OR_RETURN(Module module, Module::Parse(shader.words));
  MORPH_RETURN_IF_ERROR(Capturer(module, interface, layout, buffer).Run());
  shader.words = module.Write();
  return shader;
}

}  // namespace morph::harness
