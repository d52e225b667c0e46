// Tells whether a module keeps to some profiles.

#ifndef CORE_PROFILE_CHECKER_H_
#define CORE_PROFILE_CHECKER_H_

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/ir/module.h"
#include "core/profile/constructs.h"
#include "core/profile/names.h"

namespace morph {

namespace proto {
class Profile;
}

// Threads may share one.
class ProfileChecker {
 public:
  // It allows everything.
  ProfileChecker() = default;
  // It allows what all of them allow. The error names a field, and what is unknown in it.
  static absl::StatusOr<ProfileChecker> Create(absl::Span<const proto::Profile> profiles);
  // From now on it also refuses what the other does. Call it on a copy of what ForSeed() gives.
  void Add(const ProfileChecker& other);

  // What the test of that seed is to keep to. For most seeds it refuses the rare constructs too.
  const ProfileChecker& ForSeed(uint64_t seed) const;

  // Such as "the profile webgpu refuses OpIsNan". Empty if the module keeps to them all.
  std::string WhyOutside(const Module& module) const;
  // How many of its instructions are refused.
  uint32_t CountOutside(const Module& module) const;

  bool AllowsVersion(uint32_t version) const;
  bool Allows(spv::Capability capability) const;
  bool Allows(spv::ExecutionModel stage) const;
  // False if it limits only versions, capabilities, extensions and stages, which no step changes.
  bool limits_code() const { return limits_code_; }

 private:
  // A set of the values of one NameKind.
  struct Refused {
    bool Has(uint32_t value) const { return value < listed.size() ? listed[value] : others; }

    std::vector<bool> listed;
    // Those beyond the list, which the grammar does not know.
    bool others = false;
  };
  struct Rules {
    const Refused& operator[](NameKind kind) const { return refused[static_cast<size_t>(kind)]; }
    Refused& operator[](NameKind kind) { return refused[static_cast<size_t>(kind)]; }

    std::string name;
    uint32_t newest_version = ~uint32_t{0};
    std::array<Refused, static_cast<size_t>(NameKind::kExecutionMode) + 1> refused = {};
    std::vector<const Construct*> constructs = {};
  };
  class Reader;

  // What can refuse the instructions of one opcode.
  struct Checks {
    bool has_names = false;
    std::vector<const Construct*> constructs = {};
  };

  // Whether the rules refuse a name in it. If so and `what` is not null, that gets the name.
  static bool RefusesName(const Rules& rules, Inst inst, std::string* what);
  bool Refuses(Inst inst) const;
  Checks& ChecksFor(Op opcode);
  void AddRules(Rules rules);

  std::vector<Rules> rules_;
  // By opcode, an index into `checks_`. With 0 there are none, so a scan passes over it at once.
  std::vector<uint16_t> index_;
  std::vector<Checks> checks_{1};
  bool limits_code_ = false;
  // Null if no construct is rare.
  std::shared_ptr<const ProfileChecker> without_rare_;
};

// The same as ProfileChecker::WhyOutside, for a single module. Words that do not parse get no
// reason.
absl::StatusOr<std::string> WhyOutside(absl::Span<const proto::Profile> profiles,
                                       absl::Span<const uint32_t> words);

}  // namespace morph

#endif  // CORE_PROFILE_CHECKER_H_
