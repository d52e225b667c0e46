#include "campaign/report/values.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <variant>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "campaign/text.h"
#include "execution/comparison.h"
#include "execution/format.h"
#include "execution/places.h"

namespace morph::campaign {
namespace {

constexpr size_t kValuesListed = 16;
constexpr Format kWord = ScalarFormat(Format::Kind::kUint, 32);

// Such as " (0xffffff80)" for an integer that is not small.
std::string InHexadecimal(const Place& place, const Bytes& bytes) {
  const uint64_t bits = LoadComponent(place.format, bytes, place.offset);
  if (place.format.kind == Format::Kind::kFloat || IsNormalised(place.format) || bits < 16)
    return "";
  return absl::StrFormat(" (0x%0*x)", static_cast<int>(place.format.component_bits / 4), bits);
}

// The bytes as little-endian words.
std::string WordsText(const Bytes& bytes) {
  std::string text;
  for (size_t start = 0; start < bytes.size(); start += 4) {
    text += " 0x";
    for (size_t i = std::min(start + 4, bytes.size()); i > start; --i) {
      absl::StrAppendFormat(&text, "%02x", bytes[i - 1]);
    }
  }
  return text;
}

// The word that fills most of a buffer, as a rule 0.
uint32_t CommonestWord(const Bytes& bytes) {
  std::map<uint32_t, size_t> counts = {{0, 0}};
  for (size_t offset = 0; offset + 4 <= bytes.size(); offset += 4)
    ++counts[LoadComponent(kWord, bytes, offset)];
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

std::string DescribeResource(const TestCase& test_case, uint32_t index, const Places& places) {
  const Resource& resource = test_case.resources[index];
  const std::string role = RoleOf(test_case, index);
  std::string text = absl::StrCat(role.empty() ? resource.name : role, ": ");
  if (resource.format && resource.width != 0) {
    absl::StrAppend(&text, resource.width, " by ", resource.height, " ", NameOf(*resource.format));
  } else {
    text += Counted(resource.bytes.size(), "byte");
  }
  const uint32_t filler = CommonestWord(resource.bytes);
  const std::string filling = filler == 0 ? "zero" : absl::StrFormat("words of 0x%08x", filler);
  const auto is_filler = [&](size_t offset) {
    return resource.bytes[offset] == (filler >> offset % 4 * 8 & 0xFF);
  };
  const bool is_uniform =
      std::ranges::all_of(std::views::iota(size_t{0}, resource.bytes.size()), is_filler);
  if (is_uniform && (filler == 0 || resource.bytes.size() > 8))
    return absl::StrCat(text, ", all ", filling, "\n");
  text += '\n';
  const bool is_short = resource.bytes.size() <= 4 * kValuesListed;
  size_t listed = 0;
  for (uint64_t offset = 0; offset < resource.bytes.size(); ++offset) {
    if (!is_short && is_filler(offset)) continue;
    if (!is_short && ++listed > kValuesListed) return text + "  and more, as in the script\n";
    const Place place = places.At(index, offset);
    absl::StrAppend(
        &text, "  ", absl::StripPrefix(place.description, role + ", "), " = ",
        NumberText(place.format, LoadComponent(place.format, resource.bytes, place.offset)),
        InHexadecimal(place, resource.bytes), "\n");
    offset = place.offset + place.format.size() - 1;
  }
  return is_short ? text : absl::StrCat(text, "  and the rest is ", filling, "\n");
}

}  // namespace

std::string DescribeInputs(const TestCase& test_case, const Disassembly& code) {
  std::string text;
  if (const Draw* draw = std::get_if<Draw>(&test_case.work)) {
    text = absl::StrFormat("draw: %d vertices on %d by %d pixels\n", draw->vertex_count,
                           draw->width, draw->height);
  } else {
    text = absl::StrCat(
        "workgroups: ", absl::StrJoin(std::get<Dispatch>(test_case.work).workgroups, " by "), "\n");
  }
  for (const auto& [id, bytes] : test_case.shaders.back().specialization) {
    absl::StrAppend(&text, "specialization constant ", id, ":", WordsText(bytes), "\n");
  }
  if (!test_case.push_constants.empty()) {
    absl::StrAppend(&text, "push constants:", WordsText(test_case.push_constants), "\n");
  }
  const Places places(test_case);
  for (uint32_t i = 0; i < test_case.resources.size(); ++i)
    text += DescribeResource(test_case, i, places);
  return code.WithNames(text);
}

std::string DescribeWrongValues(const TestCase& test_case, const Disassembly& code,
                                const Outcome& expected, const Outcome& actual) {
  constexpr size_t kMostListed = 6;
  const Places places(test_case);
  OutputComparison comparison = Compare(test_case, expected, actual);
  if (comparison.mismatches.size() > kMostListed) comparison.mismatches.resize(kMostListed);
  std::string text;
  for (const Mismatch& mismatch : comparison.mismatches) {
    const Place place = places.At(mismatch.resource, mismatch.offset);
    const auto shown = [&](const std::string& value, const Outcome& outcome) {
      const bool is_bare_number = value.find(' ') == std::string::npos;
      return is_bare_number ? value + InHexadecimal(place, outcome.outputs[mismatch.resource].bytes)
                            : value;
    };
    absl::StrAppend(&text, code.WithNames(mismatch.place), "\n  expected  ",
                    shown(mismatch.expected, expected), "\n  got       ",
                    shown(mismatch.actual, actual), "\n");
  }
  if (const uint64_t rest = comparison.mismatch_count - comparison.mismatches.size()) {
    absl::StrAppend(&text, "and ", rest, " more\n");
  }
  return text;
}

}  // namespace morph::campaign
