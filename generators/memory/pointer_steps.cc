// p = &a[i];  q = p + 2;  r = q - j;  r->m = x;  use(a[1].m, r - p);
//
// OpPtrAccessChain from one element of an array to another, by steps that a compiler would like to
// add up.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/ir/decorations.h"
#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

using spv::StorageClass;

// A pointer to an element, and its index on each row.
struct Cursor {
  Inst pointer;
  std::vector<uint32_t> at;
};

// Moves to other elements, and gives the distance.
Inst DrawStep(ProbeBuilder& b, std::vector<uint32_t>& at, uint32_t length) {
  Random& random = b.random();
  const bool is_wide = b.features().Has(spv::Capability::Int64) && random.Percent(15);
  // Whatever its type, a step counts as signed, but negative ones are kept to signed types.
  const bool is_signed = random.Percent(65);
  const Type type = b.Integer(is_wide ? 64 : 32, is_signed);
  const auto [least, most] = std::ranges::minmax(at);
  if (random.Percent(60)) {
    const uint32_t back = is_signed ? least : 0;
    const int64_t step = int64_t{random.Below(back + length - most)} - back;
    for (uint32_t& index : at) index += step;
    return b.Constant(type, step);
  }
  return b.Hidden(type, [&](uint32_t row, uint32_t) {
    const int64_t from = at[row];
    at[row] = random.Between(is_signed ? 0 : at[row], length - 1);
    return static_cast<uint64_t>(at[row] - from);
  });
}

bool Generate(ProbeBuilder& b) {
  Memory m(b, Memory::Types::kForBuffers);
  Random& random = b.random();
  const bool is_shared = b.features().Has(spv::Capability::VariablePointers) &&
                         b.features().is_compute() && random.Coin();
  const StorageClass storage = is_shared ? StorageClass::Workgroup : StorageClass::StorageBuffer;
  const uint32_t length = random.Between(3, 5);
  const Place object = m.Create(storage, b.Array(random.Coin() ? b.Uint() : m.DrawType(3), length));
  const bool is_slots = object.route == Place::Route::kSlots;
  // Where a slot has a word for each row, its neighbour is in another array.
  if (object.storage() != storage || (is_slots && b.features().rows_are != Rows::kRuns))
    return false;

  const Type element = object.type().component(0);
  Type pointer_type = b.Pointer(storage, element);
  if (!is_shared) {
    pointer_type = b.AddGlobal(Op::OpTypePointer, b.none(), {Literal(storage), element}).AsType();
    b.Decorate(pointer_type, spv::Decoration::ArrayStride,
               {FindDecoration(object.type(), spv::Decoration::ArrayStride).value_or(4)});
  }
  const uint32_t start = random.Below(length);
  const Inst array = is_slots ? b.AccessChain(object.base, {b.U32(0)}) : m.Pointer(object);
  const uint32_t offset = object.first_slot + start;
  const Inst index = random.Coin() ? b.U32(offset)
                                   : b.Hidden(b.Uint(), [&](uint32_t, uint32_t) { return offset; });
  const Inst first = b.Emit(Op::OpAccessChain, pointer_type, {array, index});
  Cursor cursor = {first, std::vector(b.features().rows, start)};

  for (uint32_t count = random.Between(1, 3); count > 0; --count) {
    const Inst step = DrawStep(b, cursor.at, length);
    const Place direct = m.Member(object, cursor.at[0]);
    const Inst old = random.Percent(40) ? m.Load(direct) : b.none();
    const Inst from = cursor.pointer;
    cursor.pointer = b.Emit(Op::OpPtrAccessChain, pointer_type, {from, step});
    Place place = Place::At(cursor.pointer);
    if (element.is_composite() && random.Coin()) {
      const uint32_t member = random.Below(element.component_count());
      place = Place::At(b.Emit(Op::OpPtrAccessChain, b.Pointer(storage, element.component(member)),
                               {from, step, b.U32(member)}));
    }
    random.Percent(65) ? m.Write(m.Within(place)) : m.Read(m.Within(place));
    if (!old) continue;
    m.Log(old);
    m.Log(m.Load(direct));
  }
  if (b.features().version >= Version(1, 4) && random.Coin()) {
    m.Log(random.Coin() ? b.Emit(Op::OpPtrDiff, b.Int(), {cursor.pointer, first})
                        : b.Emit(Op::OpPtrEqual, b.Bool(), {cursor.pointer, first}));
  }
  if (is_shared) m.ReadAll(object);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "pointer_steps",
    .summary = "OpPtrAccessChain forwards and backwards through an array.",
    .family = "memory",
    .weight = 2,
    .suits =
        [](const Features& features) {
          return features.Has(spv::Capability::VariablePointersStorageBuffer);
        },
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
