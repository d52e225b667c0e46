#ifndef CAMPAIGN_REDUCTION_RENAMING_H_
#define CAMPAIGN_REDUCTION_RENAMING_H_

#include "campaign/sources/test.h"

namespace morph::campaign {

// The same test with other letters in every name, the entry point's too. Whatever then changes in a
// target's message came from the shader, and not from the bug.
Test Renamed(const Test& test);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_RENAMING_H_
