// The reader of VkScript, which is Amber's older language. It fills the same Script as AmberScript.

#ifndef EXECUTION_AMBER_VKSCRIPT_H_
#define EXECUTION_AMBER_VKSCRIPT_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "execution/amber/reading.h"

namespace morph::amber {

// `text` is the whole file.
void ReadVkScript(Reading& reading, std::string_view text);

struct SectionText {
  std::string_view text;
  uint32_t first_line;
};

// The [test] sections. `declared` holds what the others have declared, with every shader.
void ReadVkScriptTests(Reading& reading, const std::vector<SectionText>& tests, Pipeline declared);

// The bits that the format stores for the next number.
uint64_t ReadVkScriptValue(Tokens& tokens, const Format& format);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_VKSCRIPT_H_
