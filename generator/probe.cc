#include "generator/probe.h"

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/ir/decorations.h"
#include "core/semantics/real.h"
#include "generator/edge_values.h"

namespace morph::generator {
namespace {

using spv::Decoration;
using spv::StorageClass;

// Within what every desktop and most mobile devices have.
constexpr uint32_t kMostBindings = 12;
constexpr uint32_t kMostPushConstantBytes = 128;
constexpr uint32_t kMostWorkgroupScalars = 2000;
constexpr uint32_t kMostInvocationScalars = 8000;

uint32_t ScalarsIn(Type type) {
  if (!type.is_composite()) return 1;
  // The length of an array may be a specialization constant.
  uint32_t count = type.component_count() == 0 ? 8 * ScalarsIn(type.component(0)) : 0;
  for (uint32_t i = 0; i < type.component_count(); ++i) count += ScalarsIn(type.component(i));
  return count;
}

SmallVector<uint32_t> WordsOf(Type scalar, uint64_t bits) {
  if (scalar.is_float() && scalar.width() == 16) {
    return {std::bit_cast<uint32_t>(static_cast<float>(semantics::FloatFromBits(bits, 16)))};
  }
  if (scalar.width() < 64) return {static_cast<uint32_t>(bits)};
  return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
}

}  // namespace

ProbeBuilder::ProbeBuilder(const Module& empty_shader, const Features& features,
                           const UsedSlots& used, Random& random, uint64_t seed, uint32_t attempt)
    : Builder(empty_shader),
      features_(features),
      before_(used),
      used_(used),
      random_(random),
      seed_(seed),
      attempt_(attempt),
      in_(none()),
      out_(none()),
      row_(none()) {
  for (Inst global : module().globals()) {
    const std::optional<uint32_t> binding = FindDecoration(global, Decoration::Binding);
    if (binding) (binding == kInputBinding ? in_ : out_) = global;
  }
}

Inst ProbeBuilder::BuiltIn(spv::BuiltIn built_in, Type type) {
  if (!built_ins_.contains(built_in)) {
    const Inst variable = Variable(StorageClass::Input, type);
    Decorate(variable, Decoration::BuiltIn, {static_cast<uint32_t>(built_in)});
    if (features_.version < Version(1, 4)) {
      editor().AppendOperands(module().EntryPoints()[0], {variable.id()});
    }
    built_ins_.emplace(built_in, variable);
  }
  return built_ins_.at(built_in);
}

Inst ProbeBuilder::Row() {
  if (features_.rows_are == Rows::kRuns) return U32(0);
  if (row_ && (row_.block().id() == block().id || row_.block() == function().entry())) return row_;
  if (!features_.is_flat()) return row_ = Load(BuiltIn(spv::BuiltIn::LocalInvocationIndex, Uint()));
  if (features_.rows_are == Rows::kInvocations) {
    const Inst id = BuiltIn(spv::BuiltIn::GlobalInvocationId, Vector(Uint(), 3));
    return row_ = Load(AccessChain(id, {U32(0)}));
  }
  const Inst position = BuiltIn(spv::BuiltIn::FragCoord, Vector(Float(), 4));
  const Inst x = Load(AccessChain(position, {U32(0)}));
  return row_ = Emit(Op::OpConvertFToU, Uint(), {x});
}

Inst ProbeBuilder::Word(Inst buffer, uint32_t slot) {
  SmallVector<Inst> indices = {U32(0), U32(slot)};
  if (features_.rows_are != Rows::kRuns) indices.push_back(Row());
  return AccessChain(buffer, indices);
}

Inst ProbeBuilder::FromWords(Type scalar, absl::FunctionRef<Inst()> next_word) {
  const Inst word = next_word();
  if (scalar.is_bool()) return Compare(Op::OpINotEqual, word, U32(0));
  if (scalar.width() == 32) return Bitcast(scalar, word);
  if (scalar.width() == 64) {
    const Inst high = next_word();
    return Bitcast(scalar, Emit(Op::OpCompositeConstruct, Vector(Uint(), 2), {word, high}));
  }
  if (scalar.is_float()) return Emit(Op::OpFConvert, scalar, {Bitcast(Float(), word)});
  return Emit(scalar.is_signed() ? Op::OpSConvert : Op::OpUConvert, scalar, {word});
}

Inst ProbeBuilder::LoadInput(Type type) {
  const size_t first_slot = inputs_.size();
  Args lanes;
  Inst value = none();
  for (uint32_t i = 0; i < LanesOf(type); ++i) {
    value = FromWords(type.scalar(), [&] {
      inputs_.emplace_back(features_.rows);
      return Load(Word(in_, used_.inputs++));
    });
    lanes.emplace_back(value);
  }
  if (type.is_vector()) value = Emit(Op::OpCompositeConstruct, type, lanes);
  first_slots_[value.id()] = first_slot;
  return value;
}

void ProbeBuilder::SetInput(Inst loaded, absl::FunctionRef<uint64_t(uint32_t, uint32_t)> bits) {
  const Type type = loaded.type();
  for (uint32_t row = 0; row < features_.rows; ++row) {
    size_t slot = first_slots_.at(loaded.id());
    for (uint32_t lane = 0; lane < LanesOf(type); ++lane) {
      for (uint32_t word : WordsOf(type.scalar(), bits(row, lane))) inputs_[slot++][row] = word;
    }
  }
}

Inst ProbeBuilder::Hidden(Type type, absl::FunctionRef<uint64_t(uint32_t, uint32_t)> bits) {
  const Inst value = LoadInput(type);
  SetInput(value, bits);
  return value;
}

Inst ProbeBuilder::Hidden(Type type) {
  const Type scalar = type.scalar();
  if (!scalar.is_scalar()) {
    Args parts;
    for (uint32_t i = 0; i < type.component_count(); ++i) {
      parts.emplace_back(Hidden(type.component(i)));
    }
    return Emit(Op::OpCompositeConstruct, type, parts);
  }
  return Hidden(type, [&](uint32_t, uint32_t) {
    return scalar.is_float() ? FloatBits(random_.Below(17) - 8.0, scalar.width())
                             : DrawInput(random_, scalar);
  });
}

Inst ProbeBuilder::HiddenBelow(Type type, uint32_t bound) {
  // Rows differ as far as they can, so that both sides of a branch are taken.
  std::vector<uint32_t> values(features_.rows);
  const uint32_t start = random_.Below(bound);
  for (uint32_t row = 0; row < features_.rows; ++row) {
    values[row] = bound <= 2 * features_.rows ? start + row : random_.Below(bound);
  }
  random_.Shuffle(values);
  return Hidden(type, [&](uint32_t row, uint32_t lane) { return (values[row] + lane) % bound; });
}

SmallVector<Inst> ProbeBuilder::ToWords(Inst scalar) {
  const Type type = scalar.type();
  if (type.is_bool()) return {Emit(Op::OpSelect, Uint(), {scalar, U32(1), U32(0)})};
  if (type.width() == 32) return {Bitcast(Uint(), scalar)};
  // A float keeps its tolerance only in a word of its own.
  if (type.is_float()) return ToWords(Emit(Op::OpFConvert, Float(), {scalar}));
  if (type.width() < 32) {
    return {Emit(type.is_signed() ? Op::OpSConvert : Op::OpUConvert, Uint(), {scalar})};
  }
  const Inst pair = Bitcast(Vector(Uint(), 2), scalar);
  return {Extract(pair, {0}), Extract(pair, {1})};
}

Inst ProbeBuilder::OutputWord() { return Word(out_, used_.outputs++); }

void ProbeBuilder::Observe(Inst value) {
  for (uint32_t i = 0; i < value.type().component_count(); ++i) Observe(Extract(value, {i}));
  if (!value.type().is_scalar()) return;
  for (Inst word : ToWords(value)) Store(OutputWord(), word);
}

Inst ProbeBuilder::Buffer(StorageClass storage, Type type, uint32_t size,
                          absl::FunctionRef<Bytes(uint32_t)> contents) {
  const bool has_rows = features_.rows_are != Rows::kRuns;
  const bool is_push = storage == StorageClass::PushConstant;
  if (is_push ? has_rows || used_.has_push_constants || size > kMostPushConstantBytes
              : used_.bindings == kMostBindings) {
    return none();
  }
  used_.has_push_constants |= is_push;
  OwnBuffer& buffer = buffers_.emplace_back(storage, is_push ? 0 : used_.bindings++);
  for (uint32_t row = 0; row < features_.rows; ++row) {
    buffer.contents.emplace_back(contents(row)).resize(size);
  }

  Inst member = type;
  if (has_rows) {
    member = AddGlobal(Op::OpTypeArray, none(), {type, U32(features_.rows)});
    Decorate(member, Decoration::ArrayStride, {size});
  }
  const Type block = AddGlobal(Op::OpTypeStruct, none(), {member}).AsType();
  // Until SPIR-V 1.3 there was only this way to declare one, and front ends still use it.
  const bool is_buffer_block =
      storage == StorageClass::StorageBuffer && in_.type().storage_class() == StorageClass::Uniform;
  Decorate(block, is_buffer_block ? Decoration::BufferBlock : Decoration::Block);
  DecorateMember(block, 0, Decoration::Offset, {0});
  const Inst variable = Variable(is_buffer_block ? StorageClass::Uniform : storage, block);
  if (!is_push) {
    Decorate(variable, Decoration::DescriptorSet, {0});
    Decorate(variable, Decoration::Binding, {buffer.binding});
  }
  SmallVector<Inst> indices = {U32(0)};
  if (has_rows) indices.push_back(Row());
  return AccessChain(variable, indices);
}

Inst ProbeBuilder::Specialized(Type type, uint32_t default_value, uint32_t value) {
  const Inst constant =
      type.is_bool()
          ? AddGlobal(default_value ? Op::OpSpecConstantTrue : Op::OpSpecConstantFalse, type)
          : AddGlobal(Op::OpSpecConstant, type, {Literal(default_value)});
  Decorate(constant, Decoration::SpecId, {used_.spec_ids});
  const auto bytes = std::bit_cast<std::array<uint8_t, 4>>(value);
  specialization_[used_.spec_ids++].assign(bytes.begin(), bytes.end());
  return constant;
}

std::optional<Probe> ProbeBuilder::Finish(const Generator& generator, UsedSlots& used) && {
  for (Inst inst : module().instructions()) {
    if (!inst.IsVariable()) continue;
    const StorageClass storage = inst.type().storage_class();
    if (storage == StorageClass::Workgroup) {
      used_.workgroup_memory += ScalarsIn(inst.type().pointee());
    } else if (storage == StorageClass::Function || storage == StorageClass::Private) {
      used_.invocation_memory += ScalarsIn(inst.type().pointee());
    }
  }
  if (used_.workgroup_memory > kMostWorkgroupScalars ||
      used_.invocation_memory > kMostInvocationScalars) {
    return std::nullopt;
  }
  used = used_;
  return Probe{&generator,
               std::move(*this).Take(),
               before_.inputs,
               std::move(inputs_),
               before_.outputs,
               used.outputs - before_.outputs,
               std::move(buffers_),
               std::move(specialization_),
               aim_};
}

}  // namespace morph::generator
