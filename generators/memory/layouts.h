// The std430 and std140 twins of types that are made of 32-bit numbers, vectors, arrays and
// structs.

#ifndef GENERATORS_MEMORY_LAYOUTS_H_
#define GENERATORS_MEMORY_LAYOUTS_H_

#include <cstdint>
#include <map>
#include <vector>

#include "generator/generator.h"

namespace morph::generator {

struct Layout {
  // Random contents, in which floats are positive whole numbers.
  Bytes DrawBytes(Random& random) const;

  Type type;
  uint32_t size = 0;
  uint32_t alignment = 0;
  // The offsets of its floats.
  std::vector<uint32_t> floats = {};
};

class Layouts {
 public:
  explicit Layouts(Builder& builder) : builder_(builder) {}

  static bool Fits(Type type);
  Layout Of(Type type, bool is_std140);

 private:
  Type Declare(Type plain, const std::vector<Type>& parts, const std::vector<uint32_t>& offsets);

  Builder& builder_;
  // Linking merges equal types, which OpCopyLogical must not be given. So they are merged here too.
  std::map<std::vector<uint32_t>, Type> known_;
};

}  // namespace morph::generator

#endif  // GENERATORS_MEMORY_LAYOUTS_H_
