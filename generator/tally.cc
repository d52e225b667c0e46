#include "generator/tally.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_format.h"

namespace morph::generator {
namespace {

// Another release's table is another table, so its count starts again.
proto::GeneratorRecord& RecordOf(std::string_view name, uint32_t aims, Tally& tally) {
  const auto place =
      std::ranges::lower_bound(tally, name, {}, &proto::GeneratorRecord::name) - tally.begin();
  if (place == tally.size() || tally[static_cast<int>(place)].name() != name) {
    tally.Add()->set_name(name);
    std::rotate(tally.pointer_begin() + place, tally.pointer_end() - 1, tally.pointer_end());
  }
  proto::GeneratorRecord& record = tally[static_cast<int>(place)];
  if (record.aims() != aims) record.clear_aims_tried();
  record.set_aims(aims);
  record.mutable_aims_tried()->resize((size_t{aims} + 7) / 8);
  return record;
}

void SetBits(char& byte, int bits) { byte = static_cast<char>(byte | bits); }

}  // namespace

std::vector<ProbeNote> NotesOf(const Program& program) {
  std::vector<ProbeNote> notes;
  for (const Probe& probe : program.probes()) notes.push_back({probe.generator, probe.aim});
  return notes;
}

void Count(const std::vector<ProbeNote>& probes, Tally& tally) {
  for (const auto& [generator, aim] : probes) {
    proto::GeneratorRecord& record = RecordOf(generator->name, generator->count_aims(), tally);
    record.set_probes(record.probes() + 1);
    if (aim) SetBits((*record.mutable_aims_tried())[*aim / 8], 1 << *aim % 8);
  }
}

void Merge(const Tally& other, Tally& tally) {
  for (const proto::GeneratorRecord& part : other) {
    proto::GeneratorRecord& record = RecordOf(part.name(), part.aims(), tally);
    record.set_probes(record.probes() + part.probes());
    std::string& tried = *record.mutable_aims_tried();
    for (size_t i = 0; i < std::min(tried.size(), part.aims_tried().size()); ++i) {
      SetBits(tried[i], part.aims_tried()[i]);
    }
  }
}

std::string DescribeAims(const proto::GeneratorRecord& record) {
  if (record.aims() == 0) return "";
  uint32_t tried = 0;
  for (const uint8_t byte : record.aims_tried()) tried += std::popcount(byte);
  return absl::StrFormat("%s: tried %d of %d aims (%.1f%%)", record.name(), tried, record.aims(),
                         100.0 * tried / record.aims());
}

}  // namespace morph::generator
