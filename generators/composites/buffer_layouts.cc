// buffer B { vec3 v; float f; layout(row_major) mat2x3 m[2]; S s; } b;
// x = b.m[i][1]; b.v = y; b.m[0] = b.m[1]; observe(x, b.f, b.s.second);
//
// A buffer or the push constants hold a struct with any layout. Its parts are loaded, stored and
// copied at every level, and some are never used. A storage buffer is compared whole, padding too.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/ir/decorations.h"
#include "generator/generator.h"
#include "generators/composites/composer.h"
#include "generators/composites/layout.h"

namespace morph::generator::composites {
namespace {

using spv::Capability;
using spv::MemoryAccessMask;
using spv::StorageClass;

constexpr uint32_t kMostScalars = 64;
constexpr uint32_t kBlockAlignment = 16;

std::vector<Type> DrawScalars(ProbeBuilder& b, StorageClass storage) {
  std::vector<Type> scalars = {b.Float()};
  while (scalars.size() < 4) {
    const Type scalar = DrawScalar(b);
    if (scalar.is_bool()) continue;
    const Capability narrow = scalar.width() == 8 ? Capability::StorageBuffer8BitAccess
                                                  : Capability::StorageBuffer16BitAccess;
    if (scalar.width() >= 32 ||
        (storage == StorageClass::StorageBuffer && b.features().Has(narrow))) {
      scalars.push_back(scalar);
    }
  }
  return scalars;
}

// A matrix by itself, in an array or in a struct, or in both.
Type DrawMatrixMember(ProbeBuilder& b, Type scalar) {
  Random& random = b.random();
  const Type column = b.Vector(scalar, random.Between(2, 4));
  Type type = b.Matrix(column, random.Percent(40) ? LanesOf(column) : random.Between(2, 4));
  while (random.Percent(40)) {
    if (random.Coin()) {
      type = b.Array(type, random.Percent(85) ? 2 : 1);
    } else {
      type = random.Coin() ? b.Struct({scalar, type}) : b.Struct({type, column});
    }
  }
  return type;
}

Type DrawContents(ProbeBuilder& b, StorageClass storage) {
  Random& random = b.random();
  const std::vector<Type> scalars = DrawScalars(b, storage);
  const uint32_t most = storage == StorageClass::PushConstant ? 18 : kMostScalars;
  std::vector<Type> members = {random.Pick(scalars)};
  uint32_t total = 1;
  for (uint32_t count = random.Between(3, 6); count > 0; --count) {
    const Type scalar = random.Pick(scalars);
    std::vector<Type> more;
    if (const uint32_t draw = random.Below(100); draw < 40) {
      more = {DrawMatrixMember(b, scalar.is_float() ? scalar : b.Float())};
    } else if (draw < 58) {
      more = {b.Vector(scalar, 3), scalar};
    } else if (draw < 70) {
      more = {random.Pick(members)};
    } else {
      more = {DrawComposite(b, scalars, random.Between(1, 3), 10)};
    }
    const uint32_t added = CountScalars(more[0]) + more.size() - 1;
    if (total + added > most) continue;
    total += added;
    members.insert(random.Percent(25) ? members.begin() : members.end(), more.begin(), more.end());
  }
  return b.Struct(members);
}

// Whole numbers that all differ. The padding reads as a plausible number of any type.
Bytes DrawBytes(Random& random, const Layout& layout, uint32_t size) {
  Bytes bytes(size, 0x45);
  std::vector<int> numbers;
  for (size_t i = 1; i <= layout.scalars.size(); ++i) {
    numbers.push_back(static_cast<int>(random.Coin() ? i : -i));
  }
  random.Shuffle(numbers);
  for (const auto& [type, offset] : layout.scalars) {
    const uint64_t bits = type.is_float() ? FloatBits(numbers.back(), type.width()) : random.Bits();
    numbers.pop_back();
    for (uint32_t i = 0; i < type.width() / 8; ++i) bytes[offset + i] = bits >> 8 * i;
  }
  return bytes;
}

// Makes the struct the block itself, where it was the block's only member, and gives the variable.
Inst Unwrap(ProbeBuilder& b, Inst pointer) {
  const Inst variable = pointer.operand(at::OpAccessChain::kBase);
  const Type type = pointer.type().pointee();
  const bool is_buffer_block =
      HasDecoration(variable.type().pointee(), spv::Decoration::BufferBlock);
  b.Decorate(type, is_buffer_block ? spv::Decoration::BufferBlock : spv::Decoration::Block);
  const Inst unwrapped = b.Variable(pointer.type().storage_class(), type);
  for (const Decoration& decoration : DecorationsOf(variable)) {
    b.Decorate(unwrapped, decoration.kind, {decoration.argument});
  }
  // No block may hold another, even if it is unused.
  const std::array<Inst, 4> wrapping = {pointer, variable, variable.type(),
                                        variable.type().pointee()};
  for (Inst inst : wrapping) b.editor().Remove(inst);
  return unwrapped;
}

class Accesses {
 public:
  Accesses(ProbeBuilder& b, Type plain, Inst root)
      : b_(b), random_(b.random()), composer_(b), plain_(plain), root_(root) {}

  void Run(bool may_store) {
    std::vector<Inst> pending;
    Path path = DrawPath();
    for (uint32_t count = random_.Between(5, 9); count > 0; --count) {
      path = random_.Percent(30) ? DrawNearPath(random_, type(), path) : DrawPath();
      if (may_store && random_.Percent(45)) {
        Store(path);
      } else if (const Inst value = Load(random_.Percent(10) ? Path() : path);
                 random_.Percent(30)) {
        pending.push_back(value);
      } else {
        Use(value);
      }
    }
    for (Inst value : pending) {
      if (random_.Percent(70)) {
        Use(value);
      } else {
        b_.If(b_.HiddenBelow(b_.Bool(), 2), [&] { Use(value); });
      }
    }
  }

 private:
  Type type() const { return root_.type().pointee(); }

  // Each level is about as likely, though most paths lead to scalars.
  Path DrawPath() {
    Path path;
    for (Type part = type(); part.is_composite(); part = part.component(path.back())) {
      if (!path.empty() && random_.Percent(part.is_vector() ? 55 : IsMatrix(part) ? 40 : 22)) break;
      path.push_back(random_.Below(part.component_count()));
    }
    return path;
  }

  Inst Pointer(const Path& path) {
    const Op opcode = random_.Percent(15) ? Op::OpInBoundsAccessChain : Op::OpAccessChain;
    const Type index_type = b_.Integer(32, random_.Coin());
    Inst pointer = root_;
    std::vector<Inst> indices;
    Type part = type();
    for (uint32_t index : path) {
      if (!indices.empty() && random_.Percent(15)) {
        pointer = b_.AccessChain(pointer, indices, opcode);
        indices.clear();
      }
      const bool is_dynamic = !part.is_struct() && random_.Percent(25);
      indices.push_back(is_dynamic ? b_.HiddenBelow(index_type, part.component_count())
                                   : b_.Constant(index_type, index));
      part = part.component(index);
    }
    return indices.empty() ? pointer : b_.AccessChain(pointer, indices, opcode);
  }

  Inst Load(const Path& path) {
    const Inst pointer = Pointer(path);
    const Type loaded = pointer.type().pointee();
    Args operands = {pointer};
    if (random_.Percent(loaded.is_struct() ? 35 : 10)) {
      operands.emplace_back(Literal(MemoryAccessMask::Aligned));
      operands.emplace_back(
          Literal(path.empty() ? kBlockAlignment : FirstScalar(loaded).width() / 8));
    } else if (random_.Percent(5)) {
      operands.emplace_back(Literal(MemoryAccessMask::Volatile));
    }
    const Inst value = b_.Emit(Op::OpLoad, loaded, operands);
    const Type plain = plain_.ComponentAt(path);
    return CanCopy(plain, loaded) && random_.Percent(25)
               ? b_.Emit(Op::OpCopyLogical, plain, {value})
               : value;
  }

  bool CanCopy(Type plain, Type laid_out) const {
    return plain != laid_out && b_.features().version >= Version(1, 4) &&
           b_.ProgramRandom(2).Coin();
  }

  void Use(Inst value) {
    const Type type = value.type();
    if (IsMatrix(type) && random_.Percent(60)) return b_.Observe(Product(value));
    if (CountScalars(type) <= 12 &&
        (type.is_scalar() || random_.Percent(type.is_vector() ? 85 : 50))) {
      return b_.Observe(value);
    }
    const std::vector<Path> paths = AllPaths(type);
    for (uint32_t count = random_.Between(1, 3); count > 0; --count) {
      Use(b_.Extract(value, random_.Pick(paths)));
    }
  }

  // A compiler may leave a row-major matrix as it is, and turn the product round.
  Inst Product(Inst matrix) {
    const Type type = matrix.type(), column = type.component(0), scalar = column.scalar();
    const Type row = b_.Vector(scalar, type.component_count());
    const Type transposed = b_.Matrix(row, LanesOf(column));
    switch (random_.Below(scalar.width() == 16 ? 4 : 5)) {
      case 0:
        return b_.Emit(Op::OpMatrixTimesVector, column, {matrix, composer_.Fresh(row).inst});
      case 1:
        return b_.Emit(Op::OpVectorTimesMatrix, row, {composer_.Fresh(column).inst, matrix});
      case 2:
        return b_.Emit(Op::OpMatrixTimesScalar, type, {matrix, composer_.Fresh(scalar).inst});
      case 3:
        return b_.Emit(Op::OpTranspose, transposed, {matrix});
      default:
        return random_.Coin()
                   ? b_.Emit(Op::OpMatrixTimesMatrix, b_.Matrix(column, 2),
                             {matrix, composer_.Fresh(b_.Matrix(row, 2)).inst})
                   : b_.Emit(Op::OpMatrixTimesMatrix, b_.Matrix(row, row.component_count()),
                             {composer_.Fresh(transposed).inst, matrix});
    }
  }

  void Store(const Path& path) {
    const Inst pointer = Pointer(path);
    const Type stored = pointer.type().pointee(), plain = plain_.ComponentAt(path);
    const Path from = random_.Pick(PathsTo(type(), stored));
    if (from != path && random_.Coin()) {
      const Inst source = Pointer(from);
      // The places that OpCopyMemory names must not overlap.
      if (from[0] != path[0] && random_.Percent(35)) {
        b_.Emit(Op::OpCopyMemory, {pointer, source});
      } else {
        b_.Store(pointer, b_.Load(source));
      }
    } else if (stored.is_composite() && random_.Percent(CountScalars(stored) > 12 ? 60 : 20)) {
      const Path part = random_.Pick(AllPaths(stored));
      const Value old = {b_.Load(pointer)};
      b_.Store(pointer,
               composer_.Insert(composer_.Fresh(stored.ComponentAt(part)), old, part).inst);
    } else if (CanCopy(plain, stored) && random_.Coin()) {
      b_.Store(pointer, b_.Emit(Op::OpCopyLogical, stored, {composer_.Fresh(plain).inst}));
    } else {
      b_.Store(pointer, composer_.Fresh(stored).inst);
    }
  }

  ProbeBuilder& b_;
  Random& random_;
  Composer composer_;
  Type plain_;
  Inst root_;
};

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const StorageClass storage = random.Pick(std::array{
      StorageClass::StorageBuffer, StorageClass::StorageBuffer, StorageClass::StorageBuffer,
      StorageClass::Uniform, StorageClass::Uniform, StorageClass::PushConstant});
  // A translator refuses a whole program for one layout that its language cannot express.
  Random program = b.ProgramRandom(3);
  const bool is_loose = program.Coin(), mixes_orders = program.Coin();
  const LayoutRules rules = {.is_extended = storage == StorageClass::Uniform || random.Percent(15),
                             .loose_percent = is_loose ? 35u : 0u,
                             .row_major_percent = mixes_orders         ? 55u
                                                  : random.Percent(60) ? 100u
                                                                       : 0u};
  const Type plain = DrawContents(b, storage);
  const Layout layout = LayOut(b, plain, rules);
  const uint32_t size = RoundUp(layout.size, kBlockAlignment);
  Inst root = b.Buffer(storage, layout.type, size,
                       [&](uint32_t) { return DrawBytes(random, layout, size); });
  if (!root) return false;
  if (b.features().rows_are == Rows::kRuns && random.Percent(75)) root = Unwrap(b, root);
  Accesses(b, plain, root).Run(storage == StorageClass::StorageBuffer);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "buffer_layouts",
    .summary = "Loads and stores of row-major, strided and padded members of buffers.",
    .family = "composites",
    .weight = 8,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::composites
