#ifndef CORE_ENGINE_PROFILE_FILTER_H_
#define CORE_ENGINE_PROFILE_FILTER_H_

#include <cstdint>

#include "core/context.h"
#include "core/profile/checker.h"
#include "core/registry.h"

namespace morph {

// Refuses the steps that add what a profile refuses. It judges a step's result and not its message,
// which covers every kind and donated code alike.
class ProfileFilter {
 public:
  ProfileFilter(const Context& context, const ProfileChecker& profile)
      : context_(context),
        profile_(profile),
        twin_(context),
        outside_(profile.CountOutside(context.module())) {}

  // The step must be applicable. If this takes it, it must be applied to the context.
  bool Takes(const Kind& kind, const Step& step) {
    kind.Apply(twin_, step);
    const uint32_t outside = profile_.CountOutside(twin_.module());
    if (outside > outside_) {
      twin_ = context_;
      return false;
    }
    outside_ = outside;
    return true;
  }

 private:
  const Context& context_;
  const ProfileChecker& profile_;
  // A step cannot be undone, so it is applied here first. Only a refused step costs a copy.
  Context twin_;
  // An original may be outside the profile already.
  uint32_t outside_;
};

}  // namespace morph

#endif  // CORE_ENGINE_PROFILE_FILTER_H_
