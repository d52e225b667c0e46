#include "execution/inputs/tweaks.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "execution/format.h"

namespace morph {
namespace {

constexpr Format kWord = ScalarFormat(Format::Kind::kUint, 32);
constexpr size_t kBytesOfParameters = 256;
// A storage buffer often starts with its counts.
constexpr size_t kBytesOfHeader = 16;
constexpr uint64_t kLongestBuffer = 4 << 20;

uint64_t Tweaked(Random& random, uint64_t word) {
  switch (random.Below(4)) {
    case 0:
      return random.Below(2);
    case 1:
      return word >> (1 + random.Below(16));
    default:
      return word ^ uint64_t{1} << random.Below(32);
  }
}

}  // namespace

bool TweakParameters(Random& random, TestCase& test_case) {
  std::vector<std::pair<Bytes*, uint32_t>> words;
  const auto add = [&](Bytes& bytes, size_t most, const std::set<uint32_t>& addresses) {
    for (uint32_t offset = 0; offset + 4 <= std::min(bytes.size(), most); offset += 4) {
      if (addresses.contains(offset) || addresses.contains(offset - 4)) continue;
      words.emplace_back(&bytes, offset);
    }
  };
  add(test_case.push_constants, kBytesOfParameters, test_case.push_constant_address_offsets);
  for (const Descriptor& descriptor : test_case.descriptors) {
    const bool is_uniform = descriptor.kind == Descriptor::Kind::kUniformBuffer;
    if (!is_uniform && descriptor.kind != Descriptor::Kind::kStorageBuffer) continue;
    Resource& buffer = test_case.resources[descriptor.resource];
    add(buffer.bytes, is_uniform ? kBytesOfParameters : kBytesOfHeader, buffer.address_offsets);
  }
  if (words.empty()) return false;
  for (uint32_t count = 1 + random.Below(2); count > 0; --count) {
    const auto [bytes, offset] = random.Pick(words);
    StoreComponent(kWord, Tweaked(random, LoadComponent(kWord, *bytes, offset)), *bytes, offset);
  }
  return true;
}

bool Lengthen(const Overrun& overrun, TestCase& test_case) {
  const bool is_storage = std::ranges::any_of(test_case.descriptors, [&](const Descriptor& one) {
    return one.kind == Descriptor::Kind::kStorageBuffer && one.resource == overrun.resource;
  });
  if (!is_storage || overrun.size > kLongestBuffer) return false;
  Resource& buffer = test_case.resources[overrun.resource];
  // Copies of addresses would not be a driver's.
  if (!buffer.address_offsets.empty()) return false;
  const size_t period = buffer.bytes.size();
  // Later invocations tend to reach further still.
  buffer.bytes.resize((std::min(4 * overrun.size, kLongestBuffer) + 15) / 16 * 16);
  for (size_t i = period; i < buffer.bytes.size(); ++i) buffer.bytes[i] = buffer.bytes[i - period];
  return true;
}

}  // namespace morph
