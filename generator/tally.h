// How many probes each generator has made, and how much of its table of aims those have covered.

#ifndef GENERATOR_TALLY_H_
#define GENERATOR_TALLY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "generator/program.h"
#include "proto/programs.pb.h"

namespace morph::generator {

// In order of name.
using Tally = google::protobuf::RepeatedPtrField<proto::GeneratorRecord>;

// All that a tally needs of a probe.
struct ProbeNote {
  const Generator* generator;
  std::optional<uint32_t> aim;
};
std::vector<ProbeNote> NotesOf(const Program& program);

void Count(const std::vector<ProbeNote>& probes, Tally& tally);
void Merge(const Tally& other, Tally& tally);

// Such as "pairs: tried 1200 of 40000 aims (3.0%)". Empty if it has no table.
std::string DescribeAims(const proto::GeneratorRecord& record);

}  // namespace morph::generator

#endif  // GENERATOR_TALLY_H_
