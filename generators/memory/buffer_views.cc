// layout(binding = 2) buffer { uint a[8]; };  layout(binding = 2) buffer { uvec4 b[]; };
// old = a[5];  b[1].y = x;  use(old, a[5], b.length());
//
// Variables of different types on one binding. SPIR-V allows that they overlap if all are Aliased.

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/ir/decorations.h"
#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

using spv::Decoration;

constexpr uint32_t kWords = 8;

// A variable on the same binding, whose block ends in a runtime array that starts at `offset`.
Inst AddView(ProbeBuilder& b, Inst original, Type element, uint32_t stride, uint32_t offset) {
  const Inst array = b.AddGlobal(Op::OpTypeRuntimeArray, b.none(), {element});
  b.Decorate(array, Decoration::ArrayStride, {stride});
  const Type block =
      b.AddGlobal(Op::OpTypeStruct, b.none(), offset == 0 ? Args{array} : Args{b.Uint(), array})
          .AsType();
  const spv::StorageClass storage = original.type().storage_class();
  b.Decorate(block,
             storage == spv::StorageClass::Uniform ? Decoration::BufferBlock : Decoration::Block);
  b.DecorateMember(block, 0, Decoration::Offset, {0});
  if (offset != 0) b.DecorateMember(block, 1, Decoration::Offset, {offset});
  const Inst view = b.Variable(storage, block);
  b.Decorate(view, Decoration::DescriptorSet, {0});
  b.Decorate(view, Decoration::Binding, {*FindDecoration(original, Decoration::Binding)});
  b.Decorate(view, Decoration::Aliased);
  return view;
}

bool Generate(ProbeBuilder& b) {
  Memory m(b, Memory::Types::kForBuffers);
  Random& random = b.random();
  const std::optional<Place> words =
      m.CreateBuffer(spv::StorageClass::StorageBuffer, b.Array(b.Uint(), kWords));
  if (!words) return false;
  b.Decorate(words->base, Decoration::Aliased);
  const uint32_t lanes = random.Pick(std::array{1, 1, 2, 4});
  const Type scalar = b.Integer(32, random.Percent(30));
  const Inst view = AddView(b, words->base, b.Vector(scalar, lanes), 4 * lanes, 0);
  if (random.Percent(30)) {
    for (Inst variable : {words->base, view}) b.Decorate(variable, Decoration::Coherent);
  }

  for (uint32_t count = random.Between(1, 3); count > 0; --count) {
    const uint32_t word = random.Below(kWords);
    Inst index = b.U32(word / lanes);
    if (b.features().rows_are != Rows::kRuns) {
      const Inst row = b.Row();
      index = b.Binary(Op::OpIAdd, b.Binary(Op::OpIMul, row, b.U32(kWords / lanes)), index);
    }
    Place inner = Place::At(b.AccessChain(view, {b.U32(0), index}));
    if (lanes > 1 && random.Coin()) inner = m.Member(inner, word % lanes);
    Place outer = random.Percent(70) ? m.Member(*words, word) : m.Element(*words, word);
    if (random.Coin()) std::swap(inner, outer);

    const Inst old = random.Coin() ? m.Load(outer) : b.none();
    if (!old) m.Store(outer, m.Fresh(outer.type()));
    m.Somewhere([&] { old || random.Coin() ? m.Write(inner) : m.Read(inner); });
    if (old) m.Log(old);
    random.Percent(70) ? m.Read(outer) : m.Write(outer);
  }

  if (random.Coin()) m.Log(b.Emit(Op::OpArrayLength, b.Uint(), {view, Literal(0)}));
  if (random.Coin()) {
    const uint32_t stride = 4 * random.Between(1, 4), offset = 4 * random.Between(1, 4);
    const Inst tail = AddView(b, words->base, b.Uint(), stride, offset);
    m.Log(b.Emit(Op::OpArrayLength, b.Uint(), {tail, Literal(1)}));
  }
  return true;
}

const RegisterGenerator kGenerator({
    .name = "buffer_views",
    .summary = "Several Aliased variables on one binding, and the lengths of their arrays.",
    .family = "memory",
    .weight = 1,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
