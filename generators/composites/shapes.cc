#include "generators/composites/shapes.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace morph::generator::composites {
namespace {

Type DrawPart(ProbeBuilder& b, absl::Span<const Type> scalars, uint32_t levels, uint32_t room) {
  if (levels == 0 || b.random().Percent(room == 1 ? 90 : 15)) return b.random().Pick(scalars);
  return DrawComposite(b, scalars, levels, room);
}

}  // namespace

uint32_t CountScalars(Type type) {
  uint32_t count = type.is_scalar();
  for (uint32_t i = 0; i < type.component_count(); ++i) count += CountScalars(type.component(i));
  return count;
}

Type FirstScalar(Type type) { return type.is_scalar() ? type : FirstScalar(type.component(0)); }

Type DrawFloat(ProbeBuilder& b) { return b.Float(b.random().Pick(b.features().float_widths)); }

Type DrawScalar(ProbeBuilder& b) {
  Random& random = b.random();
  if (random.Percent(7)) return b.Bool();
  if (random.Percent(40)) return DrawFloat(b);
  const uint32_t width = random.Percent(30) ? 32 : random.Pick(b.features().int_widths);
  return b.Integer(width, random.Coin());
}

Type DrawComposite(ProbeBuilder& b, absl::Span<const Type> scalars, uint32_t levels,
                   uint32_t most_scalars) {
  Random& random = b.random();
  const Type scalar = random.Pick(scalars);
  if (most_scalars >= 2 && random.Percent(levels == 1 ? 60 : 8)) {
    return b.Vector(scalar, random.Between(2, std::min(4u, most_scalars)));
  }
  if (most_scalars >= 4 && levels >= 2 && scalar.is_float() && random.Percent(40)) {
    const uint32_t rows = random.Between(2, std::min(4u, most_scalars / 2));
    const uint32_t columns = random.Between(2, std::min(4u, most_scalars / rows));
    return b.Matrix(b.Vector(scalar, rows), columns);
  }
  const uint32_t most = std::min(most_scalars, levels == 1 ? 5 : levels == 2 ? 3u : 2u);
  const uint32_t count = most == 1 || random.Percent(8) ? 1 : random.Between(2, most);
  std::vector<Type> parts = {DrawPart(b, scalars, levels - 1, most_scalars / count)};
  if (random.Percent(45)) return b.Array(parts[0], count);
  while (parts.size() < count) {
    parts.push_back(random.Coin() ? random.Pick(parts)
                                  : DrawPart(b, scalars, levels - 1, most_scalars / count));
  }
  return b.Struct(parts);
}

Type DrawComposite(ProbeBuilder& b, uint32_t levels, uint32_t most_scalars) {
  std::vector<Type> scalars = {DrawScalar(b)};
  if (b.random().Percent(35)) scalars.push_back(DrawScalar(b));
  return DrawComposite(b, scalars, levels, most_scalars);
}

Path Joined(Path path, absl::Span<const uint32_t> rest) {
  path.insert(path.end(), rest.begin(), rest.end());
  return path;
}

std::vector<Path> AllPaths(Type type) {
  std::vector<Path> paths;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    paths.push_back({i});
    for (const Path& rest : AllPaths(type.component(i))) paths.push_back(Joined({i}, rest));
  }
  return paths;
}

std::vector<Path> PathsTo(Type type, Type part) {
  std::vector<Path> paths = AllPaths(type);
  std::erase_if(paths, [&](const Path& path) { return type.ComponentAt(path) != part; });
  return paths;
}

Path DrawNearPath(Random& random, Type type, const Path& path) {
  Path near = path;
  const uint32_t level = random.Below(path.size());
  switch (random.Below(8)) {
    case 0:
    case 1:
      near.resize(std::max(level, 1u));
      break;
    case 2:
    case 3:
      do {
        near.push_back(random.Below(type.ComponentAt(near).component_count()));
      } while (type.ComponentAt(near).is_composite() && random.Coin());
      break;
    case 4:
    case 5:
      near[level] = random.Below(type.ComponentAt({path.data(), level}).component_count());
      break;
    case 6:
      std::ranges::reverse(near);
      break;
    default:
      break;
  }
  while (!near.empty() && !type.ComponentAt(near)) near.pop_back();
  return near.empty() ? path : near;
}

}  // namespace morph::generator::composites
