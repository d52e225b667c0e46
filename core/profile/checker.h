// Tells whether a module keeps to some profiles.

#ifndef CORE_PROFILE_CHECKER_H_
#define CORE_PROFILE_CHECKER_H_

#include <array>
#include <cstdint>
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
  // From now on it also refuses what the other does.
  void Add(const ProfileChecker& other);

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

  // Whether the rules refuse it. If so and `what` is not null, that gets the name of the cause.
  static bool Refuses(const Rules& rules, Inst inst, std::string* what);
  bool MayRefuse(Op opcode) const {
    const auto index = static_cast<size_t>(opcode);
    return index >= may_refuse_.size() || may_refuse_[index];
  }
  void NoteOpcodes(const Rules& rules);

  std::vector<Rules> rules_;
  // By opcode, so that a scan passes over most instructions at once.
  std::vector<uint8_t> may_refuse_;
  bool limits_code_ = false;
};

}  // namespace morph

#endif  // CORE_PROFILE_CHECKER_H_
