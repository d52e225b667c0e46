#ifndef EXECUTION_PLACES_H_
#define EXECUTION_PLACES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "execution/shader_interface.h"
#include "execution/test_case.h"

namespace morph {

// A scalar of a buffer, or a component of a texel.
struct Place {
  // Such as "set 0, binding 2, offset 12 (dst.data[3])".
  std::string description;
  uint64_t offset;
  // One component. Bytes that no shader declares are taken as unsigned words.
  Format format;
};

// Names the bytes of a case's resources as its shaders do.
class Places {
 public:
  // The case outlives this.
  explicit Places(const TestCase& test_case);

  // The place that holds the byte, which must lie inside the resource.
  Place At(uint32_t resource, uint64_t offset) const;

 private:
  std::optional<Place> MemberAt(const Descriptor& descriptor, uint64_t offset) const;

  const TestCase& test_case_;
  std::vector<ShaderInterface> interfaces_;
};

// Such as "set 0, binding 2" or "colour attachment 0". Empty if it is neither bound nor drawn to.
std::string RoleOf(const TestCase& test_case, uint32_t resource);

// Whether a shader can change it.
bool IsWritable(const TestCase& test_case, uint32_t resource);

}  // namespace morph

#endif  // EXECUTION_PLACES_H_
