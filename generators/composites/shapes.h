// Composite types, and paths into them.

#ifndef GENERATORS_COMPOSITES_SHAPES_H_
#define GENERATORS_COMPOSITES_SHAPES_H_

#include <cstdint>
#include <vector>

#include "generator/generator.h"

namespace morph::generator::composites {

using Path = SmallVector<uint32_t>;

inline bool IsMatrix(Type type) { return type.Is(Op::OpTypeMatrix); }
uint32_t CountScalars(Type type);
// The type of the first scalar in it.
Type FirstScalar(Type type);

// An integer, a float or a bool of any width that the program has.
Type DrawScalar(ProbeBuilder& b);
Type DrawFloat(ProbeBuilder& b);
// A composite of at most that many levels and scalars, both above 0. Members often share a type,
// so that a compiler's mistake with an index is a wrong result and not an invalid module.
Type DrawComposite(ProbeBuilder& b, absl::Span<const Type> scalars, uint32_t levels,
                   uint32_t most_scalars);
// The same, of one or two scalar types.
Type DrawComposite(ProbeBuilder& b, uint32_t levels, uint32_t most_scalars);

Path Joined(Path path, absl::Span<const uint32_t> rest);
// Every path but the empty one.
std::vector<Path> AllPaths(Type type);
// Those at which it has that part.
std::vector<Path> PathsTo(Type type, Type part);
// The same path, a shorter or a longer one, or one that differs in one index or in their order.
Path DrawNearPath(Random& random, Type type, const Path& path);

}  // namespace morph::generator::composites

#endif  // GENERATORS_COMPOSITES_SHAPES_H_
