// Flags as spirv-fuzz and spirv-val spell them. abseil's flags cannot have dashes in their names,
// and exit with 1 on bad usage.

#ifndef TOOLS_COMMAND_LINE_H_
#define TOOLS_COMMAND_LINE_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "tools/console.h"  // IWYU pragma: export

namespace morph {

inline constexpr int kExitBadInput = 2;

struct Flag {
  using Setter = std::function<absl::Status(std::string_view)>;

  // With its dashes.
  std::string_view name;
  // What the help calls its value, given as NAME=VALUE or NAME VALUE. Empty if it takes none.
  std::string_view value;
  std::string_view help;
  Setter set;
  // Whether the value may follow the name at once, as in -DSIZE=4.
  bool joins_value = false;
};

Flag::Setter SetTrue(bool& target);
template <typename Text>
Flag::Setter SetText(Text& target) {
  return [&target](std::string_view text) {
    target = text;
    return absl::OkStatus();
  };
}
Flag::Setter SetDuration(absl::Duration& target);

// `target` is a T or an optional T.
template <typename T, typename Target>
Flag::Setter SetNumber(Target& target, T least, T most) {
  return [&target, least, most](std::string_view text) {
    T number = 0;
    if (!absl::SimpleAtoi(text, &number) || number < least || number > most) {
      return absl::InvalidArgumentError(
          absl::StrCat("'", text, "' is not a whole number from ", least, " to ", most));
    }
    target = number;
    return absl::OkStatus();
  };
}

// The end of an error about usage. `program` is the name under which it is installed, if it is.
std::string SeeHelp(std::string_view program);

// Returns the arguments that are not flags, which include all after "--".
absl::StatusOr<std::vector<std::string>> ParseFlags(absl::Span<const Flag> flags,
                                                    absl::Span<const std::string> arguments,
                                                    std::string_view program = "");

std::string DescribeFlags(absl::Span<const Flag> flags);

}  // namespace morph

#endif  // TOOLS_COMMAND_LINE_H_
