#include "generators/memory/objects.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace morph::generator {
namespace {

using spv::Decoration;
using spv::StorageClass;
using Route = Place::Route;

bool IsArray(Type type) { return type.Is(Op::OpTypeArray); }

// Whether they differ at most in layout.
bool HaveSameShape(Type a, Type b) {
  if (a == b) return true;
  if (!a.Is(Op::OpTypeArray, Op::OpTypeStruct) || a.opcode() != b.opcode() ||
      a.component_count() != b.component_count()) {
    return false;
  }
  for (uint32_t i = 0; i < a.component_count(); ++i) {
    if (!HaveSameShape(a.component(i), b.component(i))) return false;
  }
  return true;
}

Type WithoutLayout(Builder& b, Type type) {
  if (IsArray(type)) return b.Array(WithoutLayout(b, type.component(0)), type.component_count());
  if (!type.is_struct()) return type;
  SmallVector<Type> members;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    members.push_back(WithoutLayout(b, type.component(i)));
  }
  return b.Struct(members);
}

}  // namespace

Type Place::type() const {
  Type type = object_type;
  for (const Index& index : path) type = type.component(index.usual);
  return type;
}

Place Place::Through(Inst parameter) const {
  Place place = *this;
  place.base = parameter;
  return place;
}

Memory::Memory(ProbeBuilder& builder, Types types)
    : b_(builder),
      random_(builder.random()),
      layouts_(builder),
      index_type_(builder.Uint()),
      salt_(builder.none()) {
  has_odd_types_ = Allows(Oddity::kTypes) && random_.Percent(30);
  has_odd_indices_ = Allows(Oddity::kIndices) && random_.Percent(35);
  has_odd_chains_ = Allows(Oddity::kChains) && random_.Percent(35);
  has_memory_operands_ = Allows(Oddity::kMemoryOperands) && random_.Percent(35);
  has_odd_types_ &= types == Types::kAny;
  has_mixed_scalars_ = random_.Percent(40);
  dynamic_percent_ = random_.Pick(std::array{0, 0, 30, 30, 70});
  constant_percent_ = random_.Pick(std::array{10, 50, 50, 90});
  split_percent_ = random_.Pick(std::array{0, 0, 30, 100});
  in_bounds_percent_ = random_.Pick(std::array{0, 0, 0, 0, 40, 100});
  index_type_ = b_.Integer(32, random_.Percent(40));
  count_ = random_.Between(1, 200);
  if (random_.Coin()) multiplier_ = random_.Bits() | 1;
}

bool Memory::Allows(Oddity oddity) const {
  return b_.ProgramRandom(static_cast<uint32_t>(oddity)).Coin();
}

// Types and values.

Type Memory::DrawScalar() {
  if (has_odd_types_ && random_.Percent(60)) {
    if (random_.Percent(20)) return b_.Bool();
    if (random_.Percent(30)) return b_.Float(random_.Pick(b_.features().float_widths));
    const uint32_t width = random_.Pick(b_.features().int_widths);
    return b_.Integer(width, random_.Coin());
  }
  if (!has_mixed_scalars_) return b_.Uint();
  return random_.Percent(35) ? b_.Float() : b_.Integer(32, random_.Coin());
}

Type Memory::DrawType(uint32_t scalars) {
  if (scalars < 2 || random_.Percent(scalars < 5 ? 40 : 15)) return DrawScalar();
  if (has_odd_types_ && scalars >= 4 && random_.Percent(25)) {
    const uint32_t rows = scalars >= 6 ? random_.Between(2, 3) : 2;
    return b_.Matrix(b_.Vector(b_.Float(), rows), scalars / rows > 2 ? random_.Between(2, 3) : 2);
  }
  if (random_.Percent(scalars < 5 ? 35 : 15)) {
    const Type scalar = DrawScalar();
    return b_.Vector(scalar, random_.Between(2, std::min(scalars, 4u)));
  }
  return random_.Percent(55) ? DrawArray(scalars) : DrawStruct(scalars);
}

Type Memory::DrawArray(uint32_t scalars) {
  const uint32_t length = random_.Percent(4) ? 1 : random_.Between(2, std::min(scalars, 5u));
  return b_.Array(DrawType(scalars / std::max(length, 2u)), length);
}

Type Memory::DrawStruct(uint32_t scalars) {
  const uint32_t count = random_.Percent(6) ? 1 : random_.Between(2, std::min(scalars, 4u));
  std::vector<Type> members;
  while (members.size() < count) {
    // Members of one type can be mistaken for each other without making the module invalid.
    const bool repeats = !members.empty() && random_.Percent(35);
    members.push_back(repeats ? members.back() : DrawType((scalars + 1) / std::max(count, 2u)));
  }
  return b_.Struct(members);
}

Inst Memory::Distinct(Type type) {
  if (type.is_bool()) return b_.Number(type, random_.Coin());
  if (type.is_float()) return b_.Number(type, static_cast<double>(++count_ % 2000 + 1));
  if (type.is_int()) return b_.Constant(type, ++count_ * multiplier_);
  SmallVector<Inst> parts;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    parts.push_back(Distinct(type.component(i)));
  }
  return b_.Composite(type, parts);
}

Inst Memory::Fresh(Type type) {
  if (salt_ && type.is_int() && type.width() == 32 && random_.Percent(70)) {
    return b_.Emit(Op::OpIAdd, type, {salt_, Distinct(type)});
  }
  if (random_.Percent(salt_ ? constant_percent_ / 3 : constant_percent_)) return Distinct(type);
  if (type.is_scalar()) {
    return b_.Hidden(type, [&](uint32_t, uint32_t) {
      if (type.is_float()) return FloatBits(random_.Between(1, 2000), type.width());
      return type.is_bool() ? random_.Below(2) : random_.Bits() >> (64 - type.width());
    });
  }
  Args parts;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    parts.emplace_back(Fresh(type.component(i)));
  }
  return b_.Emit(Op::OpCompositeConstruct, type, parts);
}

Inst Memory::Convert(Inst value, Type type) {
  if (value.type() == type) return value;
  if (b_.features().version >= Version(1, 4) && random_.Percent(70)) {
    return b_.Emit(Op::OpCopyLogical, type, {value});
  }
  Args parts;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    parts.emplace_back(Convert(b_.Extract(value, {i}), type.component(i)));
  }
  return b_.Emit(Op::OpCompositeConstruct, type, parts);
}

Inst Memory::Mix(Inst hash, Inst value) {
  const Type type = value.type();
  for (uint32_t i = 0; i < type.component_count(); ++i) hash = Mix(hash, b_.Extract(value, {i}));
  if (!type.is_scalar()) return hash;
  if (type.is_float()) value = b_.Emit(Op::OpConvertFToU, b_.Uint(), {value});
  for (Inst word : b_.ToWords(value)) {
    hash = hash ? b_.Binary(Op::OpIAdd, b_.Binary(Op::OpIMul, hash, b_.U32(31)), word) : word;
  }
  return hash;
}

void Memory::Log(Inst value) {
  if (!is_repeated_) return b_.Observe(value);
  const Inst word = b_.OutputWord();
  b_.Store(word, Mix(b_.Load(word), value));
}

// Objects.

StorageClass Memory::DrawStorage() {
  const uint32_t draw = random_.Below(100);
  if (draw < 40) return StorageClass::Function;
  if (draw < 58) return StorageClass::Private;
  return draw < 73 ? StorageClass::Workgroup : StorageClass::StorageBuffer;
}

std::optional<Place> Memory::CreateBuffer(StorageClass storage, Type type) {
  if (!Layouts::Fits(type)) return std::nullopt;
  const Layout layout = layouts_.Of(type, storage == StorageClass::Uniform);
  const Inst chain = b_.Buffer(storage, layout.type, (layout.size + 15) / 16 * 16,
                               [&](uint32_t) { return layout.DrawBytes(random_); });
  if (!chain) return std::nullopt;
  const Inst variable = chain.operand(at::OpAccessChain::kBase);
  b_.editor().Remove(chain);
  return Place{variable, layout.type, Route::kBlock};
}

Place Memory::Allocate(StorageClass storage, Type type) {
  if (storage == StorageClass::StorageBuffer) {
    if (IsArray(type) && type.component(0) == b_.Uint() && random_.Percent(85)) {
      Place place = {b_.none(), type, Route::kSlots};
      for (uint32_t i = 0; i < type.component_count(); ++i) {
        const Inst word = b_.OutputWord();
        place.base = word.operand(at::OpAccessChain::kBase);
        if (i == 0) place.first_slot = word.operand(at::OpAccessChain::kBase + 2).ConstantBits();
        b_.editor().Remove(word);
      }
      return place;
    }
    if (const std::optional<Place> place = CreateBuffer(storage, type)) {
      const Decoration decoration = random_.Pick(std::array{
          Decoration::Coherent, Decoration::Volatile, Decoration::Restrict, Decoration::Aliased});
      if (random_.Coin()) return *place;
      const bool suits_member =
          decoration == Decoration::Coherent || decoration == Decoration::Volatile;
      if (suits_member && random_.Coin()) {
        b_.DecorateMember(place->base.type().pointee(), 0, decoration);
      } else {
        b_.Decorate(place->base, decoration);
      }
      return *place;
    }
  }
  if (storage == StorageClass::Workgroup && b_.features().is_compute()) {
    const uint32_t size = b_.features().workgroup_size;
    if (size == 1) return Place::At(b_.Variable(storage, type));
    return {b_.Variable(storage, b_.Array(type, size)), type, Route::kInvocation};
  }
  return Place::At(
      b_.Variable(storage == StorageClass::Function ? storage : StorageClass::Private, type));
}

Place Memory::Create(StorageClass storage, Type type) {
  const bool takes_initializer =
      storage == StorageClass::Function || storage == StorageClass::Private;
  if (takes_initializer && random_.Percent(35)) {
    return Place::At(
        b_.Variable(storage, type, random_.Percent(20) ? b_.Null(type) : Distinct(type)));
  }
  Place place = Allocate(storage, type);
  if (place.route == Route::kBlock) return place;
  if (type.is_scalar() || random_.Percent(70)) {
    Store(place, Fresh(type));
    return place;
  }
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    const Inst part = Fresh(type.component(i));
    Store(Member(place, i), part);
  }
  return place;
}

Place Memory::CreateReadOnly(Type type) {
  const StorageClass storage =
      random_.Pick(std::array{StorageClass::Uniform, StorageClass::Uniform,
                              StorageClass::PushConstant, StorageClass::StorageBuffer});
  if (const std::optional<Place> place = CreateBuffer(storage, type)) {
    if (storage == StorageClass::StorageBuffer && random_.Coin()) {
      b_.Decorate(place->base, Decoration::NonWritable);
    }
    return *place;
  }
  const StorageClass own = random_.Coin() ? StorageClass::Private : StorageClass::Function;
  const Inst variable = b_.Variable(own, type, Distinct(type));
  if (b_.features().version >= Version(1, 4) && random_.Percent(30)) {
    b_.Decorate(variable, Decoration::NonWritable);
  }
  return Place::At(variable);
}

// Places.

Type Memory::DrawIndexType(const Place& place) {
  if (!has_odd_indices_) return index_type_;
  const bool is_signed = random_.Coin();
  if (place.type().is_struct() || place.route == Route::kSlots) return b_.Integer(32, is_signed);
  const bool is_wide = b_.features().Has(spv::Capability::Int64) && random_.Coin();
  return b_.Integer(is_wide ? 64 : random_.Pick(b_.features().int_widths), is_signed);
}

Place Memory::Member(Place place, uint32_t index) {
  const Type type = DrawIndexType(place);
  Inst value = b_.Constant(type, index);
  if (has_odd_indices_ && !place.type().is_struct() && random_.Percent(20)) {
    if (index == 0) {
      value = b_.Null(type);
    } else if (type.width() == 32) {
      value = b_.Specialized(type, index, index);
    }
  }
  place.path.push_back({value, index});
  return place;
}

Place Memory::Element(Place place, uint32_t usual, uint32_t percent) {
  const uint32_t bound = place.type().component_count();
  const uint32_t sure_row = random_.Below(b_.features().rows);
  const Inst value = b_.Hidden(DrawIndexType(place), [&](uint32_t row, uint32_t) {
    if (row == sure_row || random_.Percent(percent)) return usual;
    return (usual + 1 + random_.Below(bound - 1)) % bound;
  });
  place.path.push_back({value, usual});
  return place;
}

Place Memory::Step(const Place& place, uint32_t index) {
  if (place.type().is_struct() || !random_.Percent(dynamic_percent_)) return Member(place, index);
  if (!salt_ || random_.Coin()) return Element(place, index, 35);
  Place element = place;
  const Inst bound = b_.U32(place.type().component_count());
  element.path.push_back({b_.Binary(Op::OpUMod, salt_, bound), index});
  return element;
}

Place Memory::Child(const Place& place) {
  return Step(place, random_.Below(place.type().component_count()));
}

Place Memory::Within(Place place) {
  while (place.type().is_composite() && random_.Percent(75)) place = Child(place);
  return place;
}

Place Memory::ScalarWithin(Place place) {
  while (place.type().is_composite()) place = Child(place);
  return place;
}

Place Memory::Near(const Place& place) {
  Place near = place;
  near.path.clear();
  for (const Place::Index& index : place.path) {
    const Type outer = near.type();
    if (random_.Percent(15)) return near;
    if (random_.Percent(8)) return Within(Child(near));
    const bool is_dynamic = index.value.function() == b_.function();
    if (!is_dynamic || random_.Percent(45)) {
      near = Step(near, index.usual);
    } else if (random_.Percent(75)) {
      near.path.push_back(index);
    } else {
      // It meets the other index where the length divides the step.
      const Type type = index.value.type();
      const Inst sum = b_.Binary(Op::OpIAdd, index.value, b_.Constant(type, random_.Between(1, 3)));
      const Inst bound = b_.Constant(type, outer.component_count());
      near.path.push_back(
          {b_.Binary(type.is_signed() ? Op::OpSMod : Op::OpUMod, sum, bound), index.usual});
    }
  }
  return random_.Coin() ? Within(near) : near;
}

// Accesses.

Inst Memory::Pointer(const Place& place) {
  SmallVector<Inst> indices;
  if (place.route == Route::kBlock || place.route == Route::kSlots) {
    indices.push_back(b_.Constant(index_type_, 0));
    if (place.route == Route::kSlots) {
      const auto [value, usual] = place.path[0];
      indices.push_back(
          value.IsFixedConstant()
              ? b_.Constant(value.type(), place.first_slot + usual)
              : b_.Binary(Op::OpIAdd, value, b_.Constant(value.type(), place.first_slot)));
    }
    if (b_.features().rows_are != Rows::kRuns) indices.push_back(b_.Row());
  } else if (place.route == Route::kInvocation) {
    indices.push_back(b_.Load(b_.BuiltIn(spv::BuiltIn::LocalInvocationIndex, b_.Uint())));
  }
  if (place.route != Route::kSlots) {
    for (const Place::Index& index : place.path) indices.push_back(index.value);
  }

  Inst pointer = place.base;
  for (absl::Span<const Inst> rest = indices;;) {
    const Op opcode =
        random_.Percent(in_bounds_percent_) ? Op::OpInBoundsAccessChain : Op::OpAccessChain;
    if (has_odd_chains_ && random_.Percent(25)) {
      pointer = random_.Percent(65) ? b_.Emit(Op::OpCopyObject, pointer.type(), {pointer})
                                    : b_.AccessChain(pointer, {}, opcode);
    }
    if (rest.empty()) return pointer;
    const size_t count =
        random_.Percent(split_percent_) ? random_.Between(1, (rest.size() + 1) / 2) : rest.size();
    pointer = b_.AccessChain(pointer, rest.first(count), opcode);
    rest.remove_prefix(count);
  }
}

void Memory::AddMemoryOperands(Args& operands) {
  using Mask = spv::MemoryAccessMask;
  Mask mask = Mask::MaskNone;
  if (random_.Coin()) mask = mask | Mask::Volatile;
  if (random_.Percent(30)) mask = mask | Mask::Nontemporal;
  const bool is_aligned = !has_odd_types_ && random_.Percent(35);
  operands.emplace_back(Literal(is_aligned ? mask | Mask::Aligned : mask));
  if (is_aligned) operands.emplace_back(Literal(4));
}

Inst Memory::Load(const Place& place) {
  Args operands;
  if (!place.has_pointer()) {
    for (uint32_t i = 0; i < place.type().component_count(); ++i) {
      operands.emplace_back(Load(Member(place, i)));
    }
    return b_.Emit(Op::OpCompositeConstruct, place.type(), operands);
  }
  operands.emplace_back(Pointer(place));
  if (has_memory_operands_ && random_.Coin()) AddMemoryOperands(operands);
  return b_.Emit(Op::OpLoad, place.type(), operands);
}

void Memory::Store(const Place& place, Inst value) {
  if (!place.has_pointer()) {
    for (uint32_t i = 0; i < place.type().component_count(); ++i) {
      const Inst part = value.Is(Op::OpConstantComposite, Op::OpCompositeConstruct)
                            ? value.operand(i)
                            : b_.Extract(value, {i});
      Store(Member(place, i), part);
    }
    return;
  }
  Args operands = {Pointer(place), Convert(value, place.type())};
  if (has_memory_operands_ && random_.Coin()) AddMemoryOperands(operands);
  b_.Emit(Op::OpStore, operands);
}

void Memory::Copy(const Place& to, const Place& from) {
  const Type type = to.type();
  if (type == from.type() && to.has_pointer() && from.has_pointer() && random_.Coin()) {
    Args operands = {Pointer(to), Pointer(from)};
    if (has_memory_operands_) {
      AddMemoryOperands(operands);
      if (b_.features().version >= Version(1, 4) && random_.Coin()) AddMemoryOperands(operands);
    }
    b_.Emit(Op::OpCopyMemory, operands);
  } else if (type.is_scalar() || random_.Percent(60)) {
    Store(to, Load(from));
  } else if (IsArray(type) && random_.Percent(30)) {
    b_.Repeat(b_.U32(type.component_count()), [&](Inst i) {
      Place target = to, source = from;
      target.path.push_back({i, 0});
      source.path.push_back({i, 0});
      Store(target, Load(source));
    });
  } else {
    for (uint32_t i = 0; i < type.component_count(); ++i) {
      const Inst part = Load(Member(from, i));
      Store(Member(to, i), part);
    }
  }
}

bool Memory::TakesAtomics(const Place& place) const {
  return place.type().is_int() && place.type().width() == 32 &&
         place.storage() != StorageClass::Function && place.storage() != StorageClass::Private;
}

Inst Memory::Atomic(Op opcode, const Place& place, const Args& values) {
  const spv::Scope scope =
      place.storage() == StorageClass::Workgroup ? spv::Scope::Workgroup : spv::Scope::Device;
  Args operands = {Pointer(place), b_.U32(static_cast<uint32_t>(scope)), b_.U32(0)};
  operands.insert(operands.end(), values.begin(), values.end());
  return opcode == Op::OpAtomicStore ? b_.Emit(opcode, operands)
                                     : b_.Emit(opcode, place.type(), operands);
}

void Memory::Update(const Place& place) {
  const Inst old = Load(place);
  const Type type = old.type();
  if (type.scalar().is_int()) {
    const Inst step = Fresh(type);
    return Store(place, b_.Binary(Op::OpIAdd, old, step));
  }
  if (type.is_scalar()) return Store(place, Fresh(type));
  const uint32_t index = random_.Below(type.component_count());
  Store(place,
        b_.Emit(Op::OpCompositeInsert, type, {Fresh(type.component(index)), old, Literal(index)}));
}

void Memory::Write(const Place& place) {
  const Type type = place.type();
  if (TakesAtomics(place) && random_.Percent(30)) {
    const Op opcode = random_.Pick(
        std::array{Op::OpAtomicIAdd, Op::OpAtomicIAdd, Op::OpAtomicExchange, Op::OpAtomicXor,
                   Op::OpAtomicStore, Op::OpAtomicIIncrement, Op::OpAtomicCompareExchange});
    Args values;
    if (opcode == Op::OpAtomicCompareExchange) {
      values = {b_.U32(0), Fresh(type), Load(place)};
    } else if (opcode != Op::OpAtomicIIncrement) {
      values = {Fresh(type)};
    }
    const Inst old = Atomic(opcode, place, values);
    if (old.IsValue() && random_.Coin()) Log(old);
    return;
  }
  const uint32_t draw = random_.Below(100);
  if (draw < 18) return Update(place);
  if (draw < 36) return Copy(place, Create(StorageClass::Function, WithoutLayout(b_, type)));
  Store(place, draw < 40 ? b_.Null(type) : Fresh(type));
}

void Memory::Read(const Place& place) {
  if (TakesAtomics(place) && random_.Percent(15)) return Log(Atomic(Op::OpAtomicLoad, place, {}));
  if (random_.Percent(85)) return Log(Load(place));
  const Place copy = Allocate(StorageClass::Function, WithoutLayout(b_, place.type()));
  Copy(copy, place);
  Log(Load(copy));
}

void Memory::ReadAll(const Place& place) {
  if (place.type().is_scalar() || random_.Percent(60)) return Log(Load(place));
  for (uint32_t i = 0; i < place.type().component_count(); ++i) ReadAll(Member(place, i));
}

void Memory::Access(absl::Span<const Place> objects) {
  const Place place = Within(random_.Pick(objects));
  const uint32_t draw = random_.Below(100);
  if (draw < 30) return Read(random_.Coin() ? ScalarWithin(place) : place);
  if (draw < 65) return Write(place);
  // Looks for something of the same shape on a walk down from an object.
  for (Place from = random_.Pick(objects);; from = Child(from)) {
    if (HaveSameShape(from.type(), place.type())) return Copy(place, from);
    if (from.type().is_scalar()) return Write(place);
  }
}

}  // namespace morph::generator
