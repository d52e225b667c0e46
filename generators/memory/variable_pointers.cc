// p = c ? &a[0] : &a[i];  old = a[0];  *p = x;  use(old, a[0], p == &a[0]);
//
// A pointer that is one of two, by way of a select, a phi, a variable or a call. Accesses through
// it alternate with direct ones.

#include <array>
#include <cstdint>
#include <utility>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

using spv::StorageClass;

Inst BySelect(Memory& m, Inst p, Inst q) {
  return m.builder().Emit(Op::OpSelect, p.type(), {m.Condition(), p, q});
}

Inst ByPhi(Memory& m, Inst p, Inst q) {
  ProbeBuilder& b = m.builder();
  Label yes, no;
  b.If(m.Condition(), [&] { yes = b.block(); }, [&] { no = b.block(); });
  return b.Emit(Op::OpPhi, p.type(), {p, yes, q, no});
}

// The two change places on every iteration.
Inst ByLoopPhi(Memory& m, Inst p, Inst q) {
  ProbeBuilder& b = m.builder();
  Inst first = b.none(), second = b.none();
  Label latch;
  m.Loop([&] { m.Write(m.Within(Place::At(first))); },
         [&] {
           const Block header = b.module().block(b.block().id);
           const Id before = header.Predecessors()[0].id();
           const auto phi = [&](Inst start) {
             return b.editor().InsertAfter(
                 header.label(), {Op::OpPhi, p.type_id(), b.NewId(), {start.id(), before}});
           };
           first = phi(p);
           second = phi(q);
         },
         [&] { latch = b.block(); });
  b.editor().AppendOperands(first, {second.id(), latch.id});
  b.editor().AppendOperands(second, {first.id(), latch.id});
  return first;
}

Inst ByVariable(Memory& m, Inst p, Inst q) {
  ProbeBuilder& b = m.builder();
  Random& random = m.random();
  const Inst variable =
      b.Variable(random.Percent(70) ? StorageClass::Function : StorageClass::Private, p.type());
  b.Store(variable, p);
  if (random.Percent(30)) m.Read(Place::At(b.Load(variable)));
  if (random.Percent(80)) m.Somewhere([&] { b.Store(variable, q); });
  const Inst chosen = b.Load(variable);
  // What was loaded stays as it is.
  if (random.Percent(30)) b.Store(variable, p);
  return chosen;
}

Inst ByCall(Memory& m, Inst p, Inst q) {
  ProbeBuilder& b = m.builder();
  const Inst callee = m.Define(p.type(), {p.type(), p.type()}, [&](auto parameters) {
    if (m.random().Coin()) {
      b.Emit(Op::OpReturnValue, {BySelect(m, parameters[0], parameters[1])});
      return;
    }
    m.Sometimes([&] { b.Emit(Op::OpReturnValue, {parameters[0]}); });
    b.Emit(Op::OpReturnValue, {parameters[1]});
  });
  return b.Call(callee, {p, q});
}

constexpr std::array kChoices = {BySelect,   BySelect,   ByPhi, ByLoopPhi,
                                 ByVariable, ByVariable, ByCall};

bool Generate(ProbeBuilder& b) {
  Memory m(b, Memory::Types::kForBuffers);
  Random& random = b.random();
  const bool is_general = b.features().Has(spv::Capability::VariablePointers);
  const StorageClass storage = is_general && b.features().is_compute() && random.Coin()
                                   ? StorageClass::Workgroup
                                   : StorageClass::StorageBuffer;
  const Type element = random.Coin() ? b.Uint() : m.DrawType(3);
  const Type type = b.Array(element, random.Between(2, 3));
  const Place one = m.Create(storage, type);
  // Without the general capability, both must point into one buffer.
  const bool has_two = is_general && random.Percent(40);
  const Place two = has_two ? m.Create(storage, type) : one;
  if (one.storage() != storage || two.storage() != storage) return false;

  const Place direct = m.Child(one);
  const Place other = m.Child(two);
  const Inst p = m.Pointer(direct), q = m.Pointer(other);
  if (p.type() != q.type()) return false;
  Inst chosen = random.Pick(kChoices)(m, p, q);
  // spirv-val takes what is stored through a loaded pointer for another source of that pointer.
  // A result becomes such a pointer when its call is inlined.
  const auto may_choose = [&] { return is_general || !chosen.Is(Op::OpLoad, Op::OpFunctionCall); };
  if (may_choose() && random.Percent(20)) chosen = random.Pick(kChoices)(m, q, chosen);
  if (b.features().version >= Version(1, 4) && !has_two && random.Coin()) {
    m.Log(b.Emit(random.Coin() ? Op::OpPtrEqual : Op::OpPtrNotEqual, b.Bool(), {chosen, p}));
  }

  Place outer = random.Coin() ? direct : Place::At(q), inner = Place::At(chosen);
  if (random.Percent(35)) std::swap(outer, inner);
  const Inst old = random.Coin() ? m.Load(outer) : b.none();
  if (!old) m.Store(outer, m.Fresh(outer.type()));
  const auto write = [&](const Place& place) { m.Write(m.Within(place)); };
  if (inner.path.empty() && random.Percent(25)) {
    m.InCallee(inner, write);
  } else if (may_choose() && random.Percent(12)) {
    const Inst is_set = m.Condition();
    const Inst pointer = b.Emit(Op::OpSelect, p.type(), {is_set, chosen, b.Null(p.type())});
    b.If(is_set, [&] { write(Place::At(pointer)); });
  } else {
    m.Somewhere([&] { write(inner); });
  }
  if (old) m.Log(old);
  m.Log(m.Load(outer));
  if (storage == StorageClass::Workgroup) m.ReadAll(one);
  if (storage == StorageClass::Workgroup && has_two) m.ReadAll(two);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "variable_pointers",
    .summary = "Pointers in selects, phis, variables, parameters and results.",
    .family = "memory",
    .weight = 4,
    .suits =
        [](const Features& features) {
          return features.Has(spv::Capability::VariablePointersStorageBuffer);
        },
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
