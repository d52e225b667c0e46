#include "generators/memory/layouts.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

namespace morph::generator {
namespace {

uint32_t RoundUp(uint32_t size, uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

}  // namespace

Bytes Layout::DrawBytes(Random& random) const {
  Bytes bytes(RoundUp(size, 16));
  for (uint8_t& byte : bytes) byte = random.Below(256);
  for (uint32_t offset : floats) {
    const auto value = static_cast<float>(random.Between(1, 2000));
    std::memcpy(&bytes[offset], &value, sizeof(value));
  }
  return bytes;
}

bool Layouts::Fits(Type type) {
  if (type.is_scalar()) return type.is_number() && type.width() == 32;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    if (!Fits(type.component(i))) return false;
  }
  return !type.Is(Op::OpTypeMatrix);
}

Layout Layouts::Of(Type type, bool is_std140) {
  if (type.is_scalar() || type.is_vector()) {
    const uint32_t lanes = LanesOf(type);
    Layout layout = {type, 4 * lanes, lanes == 3 ? 16 : 4 * lanes};
    for (uint32_t i = 0; i < lanes && type.scalar().is_float(); ++i) layout.floats.push_back(4 * i);
    return layout;
  }
  Layout layout = {type, 0, is_std140 ? 16u : 4u};
  std::vector<Type> parts;
  std::vector<uint32_t> offsets;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    const Layout part = Of(type.component(i), is_std140);
    layout.alignment = std::max(layout.alignment, part.alignment);
    const uint32_t offset =
        RoundUp(layout.size, type.is_struct() ? part.alignment : layout.alignment);
    for (uint32_t inner : part.floats) layout.floats.push_back(offset + inner);
    parts.push_back(part.type);
    offsets.push_back(offset);
    layout.size = offset + part.size;
  }
  layout.size = RoundUp(layout.size, layout.alignment);
  if (!type.is_struct()) offsets = {layout.size / type.component_count()};
  layout.type = Declare(type, parts, offsets);
  return layout;
}

// An array has its stride in place of offsets.
Type Layouts::Declare(Type plain, const std::vector<Type>& parts,
                      const std::vector<uint32_t>& offsets) {
  std::vector<uint32_t> key = offsets;
  key.push_back(plain.id());
  for (Type part : parts) key.push_back(part.id());
  if (known_.contains(key)) return known_.at(key);

  const Args operands = plain.is_struct() ? Args(parts.begin(), parts.end())
                                          : Args{parts[0], builder_.U32(parts.size())};
  const Type type = builder_.AddGlobal(plain.opcode(), builder_.none(), operands).AsType();
  if (!plain.is_struct()) builder_.Decorate(type, spv::Decoration::ArrayStride, offsets);
  for (uint32_t i = 0; i < parts.size() && plain.is_struct(); ++i) {
    builder_.DecorateMember(type, i, spv::Decoration::Offset, {offsets[i]});
  }
  known_.emplace(key, type);
  return type;
}

}  // namespace morph::generator
