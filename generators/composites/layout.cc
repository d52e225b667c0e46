#include "generators/composites/layout.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

#include "generators/composites/shapes.h"

namespace morph::generator::composites {
namespace {

using spv::Decoration;

constexpr uint32_t kExtendedAlignment = 16;

uint32_t AlignmentOf(uint32_t alignment, const LayoutRules& rules) {
  return rules.is_extended ? std::max(alignment, kExtendedAlignment) : alignment;
}

// In units of an alignment.
uint32_t DrawPadding(Random& random, const LayoutRules& rules) {
  return random.Percent(rules.loose_percent) ? random.Between(1, 2) : 0;
}

LayoutRules Inner(LayoutRules rules) {
  rules.gap = 0;
  return rules;
}

void Place(const Layout& part, uint32_t offset, Layout& whole) {
  for (const Layout::Scalar& scalar : part.scalars) {
    whole.scalars.push_back({scalar.type, offset + scalar.offset});
  }
}

Layout OfVector(Type type) {
  const uint32_t bytes = type.scalar().width() / 8, lanes = LanesOf(type);
  Layout layout = {type, lanes * bytes, std::bit_ceil(lanes) * bytes};
  for (uint32_t i = 0; i < lanes; ++i) layout.scalars.push_back({type.scalar(), i * bytes});
  return layout;
}

Layout OfMatrix(ProbeBuilder& b, Type type, const LayoutRules& rules) {
  const bool is_row_major = b.random().Percent(rules.row_major_percent);
  const uint32_t rows = LanesOf(type.component(0)), columns = type.component_count();
  const Layout line = OfVector(b.Vector(FirstScalar(type), is_row_major ? columns : rows));
  const uint32_t alignment = AlignmentOf(line.alignment, rules),
                 lines = is_row_major ? rows : columns;
  const uint32_t stride = alignment * (1 + DrawPadding(b.random(), rules));
  Layout layout = {type, lines * stride, alignment, {}, stride, is_row_major};
  for (uint32_t i = 0; i < lines; ++i) Place(line, i * stride, layout);
  return layout;
}

Layout OfArray(ProbeBuilder& b, Type plain, const LayoutRules& rules) {
  const Layout element = LayOut(b, plain.component(0), Inner(rules));
  const uint32_t alignment = AlignmentOf(element.alignment, rules), count = plain.component_count();
  const uint32_t stride =
      RoundUp(element.size, alignment) + alignment * (rules.gap + DrawPadding(b.random(), rules));
  const Type type = b.AddGlobal(Op::OpTypeArray, b.none(), {element.type, b.U32(count)}).AsType();
  b.Decorate(type, Decoration::ArrayStride, {stride});
  Layout layout = {type, count * stride,        alignment,
                   {},   element.matrix_stride, element.is_row_major};
  for (uint32_t i = 0; i < count; ++i) Place(element, i * stride, layout);
  return layout;
}

// From Vulkan 1.1 a vector is aligned as its scalar is, if it does not straddle 16 bytes.
bool FitsRelaxed(const Layout& vector, uint32_t offset) {
  return vector.type.is_vector() && offset % kExtendedAlignment + vector.size <= kExtendedAlignment;
}

Layout OfStruct(ProbeBuilder& b, Type plain, const LayoutRules& rules) {
  Random& random = b.random();
  std::vector<Layout> members;
  Args types;
  uint32_t alignment = AlignmentOf(1, rules);
  for (uint32_t i = 0; i < plain.component_count(); ++i) {
    const bool repeats = i > 0 && plain.component(i) == plain.component(i - 1) && random.Coin();
    members.push_back(repeats ? members.back() : LayOut(b, plain.component(i), Inner(rules)));
    types.emplace_back(members.back().type);
    alignment = std::max(alignment, members.back().alignment);
  }
  Layout layout = {b.AddGlobal(Op::OpTypeStruct, b.none(), types).AsType(), rules.gap * alignment,
                   alignment};
  std::vector<uint32_t> order(members.size()), offsets(members.size());
  std::iota(order.begin(), order.end(), 0);
  if (random.Percent(rules.loose_percent)) random.Shuffle(order);
  // Only then is it known where the struct lies within 16 bytes.
  const bool may_relax = alignment >= kExtendedAlignment && b.features().version >= Version(1, 3);
  for (uint32_t i : order) {
    const Layout& member = members[i];
    offsets[i] = RoundUp(layout.size, member.scalars[0].type.width() / 8);
    if (!may_relax || !FitsRelaxed(member, offsets[i]) ||
        !random.Percent(2 * rules.loose_percent)) {
      offsets[i] =
          RoundUp(layout.size, member.alignment) + member.alignment * DrawPadding(random, rules);
    }
    layout.size = offsets[i] + member.size;
  }
  layout.size = RoundUp(layout.size, alignment);
  for (uint32_t i = 0; i < members.size(); ++i) {
    Place(members[i], offsets[i], layout);
    b.DecorateMember(layout.type, i, Decoration::Offset, {offsets[i]});
    if (members[i].matrix_stride == 0) continue;
    b.DecorateMember(layout.type, i,
                     members[i].is_row_major ? Decoration::RowMajor : Decoration::ColMajor);
    b.DecorateMember(layout.type, i, Decoration::MatrixStride, {members[i].matrix_stride});
  }
  return layout;
}

}  // namespace

Layout LayOut(ProbeBuilder& b, Type plain, const LayoutRules& rules) {
  if (plain.is_struct()) return OfStruct(b, plain, rules);
  if (plain.Is(Op::OpTypeArray)) return OfArray(b, plain, rules);
  return IsMatrix(plain) ? OfMatrix(b, plain, rules) : OfVector(plain);
}

}  // namespace morph::generator::composites
