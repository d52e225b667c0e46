#include "tools/command_line.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"

namespace morph {

Flag::Setter SetTrue(bool& target) {
  return [&target](std::string_view) {
    target = true;
    return absl::OkStatus();
  };
}

Flag::Setter SetDuration(absl::Duration& target) {
  return [&target](std::string_view text) {
    if (absl::ParseDuration(text, &target) && target > absl::ZeroDuration())
      return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat("'", text, "' is not a time such as 30s or 2m"));
  };
}

std::string SeeHelp(std::string_view program) {
  return absl::StrCat("see ", program, program.empty() ? "" : " ", "--help");
}

absl::StatusOr<std::vector<std::string>> ParseFlags(absl::Span<const Flag> flags,
                                                    absl::Span<const std::string> arguments,
                                                    std::string_view program) {
  std::vector<std::string> others;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string_view argument = *next++;
    if (argument == "--") {
      others.insert(others.end(), next, arguments.end());
      break;
    }
    if (!argument.starts_with('-')) {
      others.emplace_back(argument);
      continue;
    }
    const auto joined = std::ranges::find_if(flags, [&](const Flag& flag) {
      return flag.joins_value && argument.starts_with(flag.name);
    });
    const std::string_view name =
        joined != flags.end() ? joined->name : argument.substr(0, argument.find('='));
    const auto fail = [name](std::string_view cause) {
      return absl::InvalidArgumentError(absl::StrCat(name, ": ", cause));
    };
    const auto flag = std::ranges::find(flags, name, &Flag::name);
    if (flag == flags.end()) return fail("unknown flag; " + SeeHelp(program));
    std::string_view value;
    if (name != argument) {
      if (flag->value.empty()) return fail("takes no value");
      value = absl::StripPrefix(argument.substr(name.size()), "=");
    } else if (!flag->value.empty() && next != arguments.end() && !next->starts_with("--")) {
      value = *next++;
    }
    if (value.empty() && !flag->value.empty()) {
      return fail(absl::StrCat("needs a value (", flag->value, ")"));
    }
    if (const absl::Status status = flag->set(value); !status.ok()) return fail(status.message());
  }
  return others;
}

std::string DescribeFlags(absl::Span<const Flag> flags) {
  constexpr size_t kColumn = 26;
  std::string text;
  for (const Flag& flag : flags) {
    std::string usage(flag.name);
    if (!flag.value.empty()) {
      absl::StrAppend(&usage, flag.name.starts_with("--") ? "=" : " ", flag.value);
    }
    if (usage.size() > kColumn) absl::StrAppend(&usage, "\n", std::string(kColumn + 2, ' '));
    absl::StrAppendFormat(&text, "  %-*s  %s\n", kColumn, usage, flag.help);
  }
  return text;
}

}  // namespace morph
