#include "execution/inputs/uniform_facts.h"

#include <cstdint>
#include <optional>

#include "absl/types/span.h"
#include "execution/block_layout.h"
#include "execution/format.h"

namespace morph {
namespace {

bool ApplyTo(const Binding& binding, const proto::FactConstantUniform& fact, TestCase& test_case) {
  absl::Span<const uint32_t> path = fact.uniform_buffer_element_descriptor().index();
  uint32_t element = 0;
  if (binding.is_array) {
    if (path.empty()) return false;
    element = path[0];
    path.remove_prefix(1);
  }
  const std::optional<BlockPart> part = BlockPart(binding.type, 0).At(path);
  const std::optional<Format> format = part ? FormatOf(part->type()) : std::nullopt;
  const absl::Span<const uint32_t> words = fact.constant_word();
  if (!format || words.size() != (format->component_bits + 31) / 32) return false;
  const uint64_t bits = words[0] | (words.size() > 1 ? uint64_t{words[1]} << 32 : 0);
  for (const Descriptor& descriptor : test_case.descriptors) {
    if (descriptor.set != binding.set || descriptor.binding != binding.binding ||
        descriptor.array_element != element || descriptor.kind != binding.kind) {
      continue;
    }
    Bytes& bytes = test_case.resources[descriptor.resource].bytes;
    if (part->End() > bytes.size()) return false;
    StoreComponent(*format, bits, bytes, part->offset());
    return true;
  }
  return false;
}

}  // namespace

bool ApplyFact(const proto::FactConstantUniform& fact, const ShaderInterface& interface,
               TestCase& test_case) {
  const proto::UniformBufferElementDescriptor& place = fact.uniform_buffer_element_descriptor();
  bool fits = false;
  for (const Binding& binding : interface.bindings) {
    if (binding.set == place.descriptor_set() && binding.binding == place.binding() &&
        binding.variable.type().storage_class() == spv::StorageClass::Uniform) {
      fits |= ApplyTo(binding, fact, test_case);
    }
  }
  return fits;
}

}  // namespace morph
