// What a small module has in it, in enough detail to guess whether it meets a bug that is known:
// its operations, their types, what feeds them, the kinds of their constants, and its branches.

#ifndef CAMPAIGN_SYMPTOMS_TRAITS_H_
#define CAMPAIGN_SYMPTOMS_TRAITS_H_

#include <string>
#include <string_view>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph::campaign {

// A set, as a fixed number of bits of which each trait sets one. It leaves out how a generated
// program reaches its slots. `passes` are those of the target that the module is given to.
std::string TraitsOf(const Module& module, absl::Span<const std::string> passes);

bool AreTraits(std::string_view bytes);
bool HasAllTraits(std::string_view traits, std::string_view of);
std::string CommonTraits(std::string_view a, std::string_view b);

}  // namespace morph::campaign

#endif  // CAMPAIGN_SYMPTOMS_TRAITS_H_
