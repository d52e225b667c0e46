// RUN, EXPECT, CLEAR, CLEAR_COLOR, CLEAR_DEPTH, COPY and REPEAT.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "execution/amber/reading.h"
#include "execution/format.h"

namespace morph::amber {
namespace {

using Action = std::optional<Command::Action>;

constexpr uint64_t kMaxCommands = 1 << 18;
constexpr float kFullChannel = 255;

Action ReadRun(Reading& reading) {
  Tokens& tokens = reading.tokens;
  tokens.Accept("TIMED_EXECUTION");
  const uint32_t* index = reading.Find(reading.pipelines, "pipeline");
  if (index == nullptr) return std::nullopt;
  if (reading.script.pipelines[*index].is_compute) return Run{*index, ReadDispatch(tokens)};
  return ReadDraw(reading, *index);
}

ExpectTolerance OnlyTolerance(Tokens& tokens, const std::vector<ExpectTolerance>& tolerances) {
  if (std::ranges::count(tolerances, tolerances[0]) != std::ssize(tolerances)) {
    tokens.Warn("the first TOLERANCE applies to every value, as in Amber");
  }
  return tolerances[0];
}

Action ReadExpectedColor(Tokens& tokens, ExpectColor expect) {
  tokens.Expect("SIZE");
  expect.width = tokens.Uint("a width");
  expect.height = tokens.Uint("a height");
  if (expect.width == 0 || expect.height == 0) tokens.Fail("the rectangle is empty");
  expect.channels.resize(tokens.OneOf<int>("EQ_RGB or EQ_RGBA", {{"EQ_RGB", 3}, {"EQ_RGBA", 4}}));
  for (double& channel : expect.channels) {
    channel = static_cast<float>(tokens.Uint("a colour")) / kFullChannel;
    if (channel > 1) tokens.Fail("a colour runs from 0 to 255");
  }
  if (tokens.Accept("TOLERANCE")) SetTolerances(tokens, ReadTolerances(tokens), expect);
  return expect;
}

Action ReadExpectedBuffer(Reading& reading, uint32_t buffer) {
  using Measure = ExpectBuffer::Measure;
  Tokens& tokens = reading.tokens;
  const auto measure =
      tokens.OneOf<Measure>("IDX, EQ_BUFFER, RMSE_BUFFER or EQ_HISTOGRAM_EMD_BUFFER",
                            {{"EQ_BUFFER", Measure::kEqual},
                             {"RMSE_BUFFER", Measure::kRootMeanSquare},
                             {"EQ_HISTOGRAM_EMD_BUFFER", Measure::kHistogram}});
  const uint32_t* expected = reading.Find(reading.buffers, "buffer");
  if (expected == nullptr) return std::nullopt;
  if (measure == Measure::kEqual) return ExpectBuffer{buffer, *expected};
  tokens.Expect("TOLERANCE");
  return ExpectBuffer{buffer, *expected, measure, static_cast<float>(tokens.Number("a tolerance"))};
}

Action ReadExpect(Reading& reading) {
  using Relation = ExpectValues::Relation;
  Tokens& tokens = reading.tokens;
  const uint32_t* buffer = reading.Find(reading.buffers, "buffer");
  if (buffer == nullptr) return std::nullopt;
  if (!tokens.Accept("IDX")) return ReadExpectedBuffer(reading, *buffer);
  const uint32_t offset = tokens.Uint("an offset");
  // Amber does not read these as the channels that they hold.
  if (const Format& format = reading.script.buffers[*buffer].type.column;
      IsPacked(format) && (format.is_depth || tokens.AtNumber())) {
    tokens.Unsupported("expecting the channels of ", NameOf(format));
  }
  if (tokens.AtNumber()) return ReadExpectedColor(tokens, {*buffer, offset, tokens.Uint("a row")});

  const ElementType& type = reading.script.buffers[*buffer].type;
  ExpectValues expect = {*buffer, offset, type};
  if (offset % type.size() != 0) {
    tokens.Warn("Amber itself would refuse an EXPECT that starts inside an element");
  }
  expect.format = IsHalf(type.column) ? ScalarFormat(Format::Kind::kFloat, 32) : type.column;
  if (tokens.Accept("TOLERANCE")) SetTolerances(tokens, ReadTolerances(tokens), expect);
  expect.relation = tokens.OneOf<Relation>("EQ, NE, LT, LE, GT or GE", {{"EQ", Relation::kEq},
                                                                        {"NE", Relation::kNe},
                                                                        {"LT", Relation::kLt},
                                                                        {"LE", Relation::kLe},
                                                                        {"GT", Relation::kGt},
                                                                        {"GE", Relation::kGe}});
  if (expect.tolerance && expect.relation != Relation::kEq) {
    tokens.Fail("TOLERANCE goes only with EQ");
  }
  do {
    expect.values.push_back(tokens.Value(expect.format));
  } while (!tokens.AtLineEnd());
  return expect;
}

const uint32_t* FindGraphicsPipeline(Reading& reading) {
  const uint32_t* pipeline = reading.Find(reading.pipelines, "pipeline");
  if (pipeline != nullptr && reading.script.pipelines[*pipeline].is_compute) {
    reading.tokens.Fail("a compute pipeline has nothing to clear");
  }
  return pipeline;
}

Action ReadClearColor(Reading& reading) {
  const uint32_t* pipeline = FindGraphicsPipeline(reading);
  if (pipeline == nullptr) return std::nullopt;
  ClearColor command = {*pipeline};
  for (float& channel : command.color) {
    channel = static_cast<float>(reading.tokens.Number("a colour")) / kFullChannel;
  }
  return command;
}

Action ReadClearDepth(Reading& reading) {
  const uint32_t* pipeline = FindGraphicsPipeline(reading);
  if (pipeline == nullptr) return std::nullopt;
  const auto depth = static_cast<float>(reading.tokens.Number("a depth"));
  if (!(depth >= 0 && depth <= 1)) reading.tokens.Unsupported("a CLEAR_DEPTH outside 0 to 1");
  return ClearDepth{*pipeline, depth};
}

Action ReadClear(Reading& reading) {
  const uint32_t* pipeline = FindGraphicsPipeline(reading);
  if (pipeline == nullptr) return std::nullopt;
  return Clear{*pipeline};
}

Action ReadCopy(Reading& reading) {
  const uint32_t* from = reading.Find(reading.buffers, "buffer");
  reading.tokens.Expect("TO");
  const uint32_t* to = reading.Find(reading.buffers, "buffer");
  if (from == nullptr || to == nullptr) return std::nullopt;
  return Copy{*from, *to};
}

Action ReadRepeat(Reading& reading) {
  Tokens& tokens = reading.tokens;
  std::vector<Command>& commands = reading.script.commands;
  const uint32_t first_line = tokens.line();
  const uint32_t count = tokens.Uint("a count");
  if (count == 0) tokens.Fail("REPEAT needs a count of at least 1");
  const size_t first = commands.size();
  while (tokens.ContinuesBlock("REPEAT", first_line)) {
    if (tokens.Peek() == "REPEAT" || !ReadCommand(reading)) {
      tokens.Expected("RUN, EXPECT, CLEAR, CLEAR_COLOR, COPY or END");
    }
    tokens.EndLine();
  }
  const uint64_t length = commands.size() - first;
  if (first + length * count > kMaxCommands) {
    tokens.Unsupported("more than ", kMaxCommands, " commands after repeating");
  }
  for (uint64_t i = length; tokens.ok() && i < length * count; ++i) {
    commands.push_back(commands[first + i - length]);
  }
  return std::nullopt;
}

}  // namespace

Dispatch ReadDispatch(Tokens& tokens) {
  Dispatch dispatch;
  for (uint32_t& count : dispatch.workgroups) count = tokens.Uint("a count of workgroups");
  return dispatch;
}

std::vector<ExpectTolerance> ReadTolerances(Tokens& tokens) {
  std::vector<ExpectTolerance> tolerances;
  do {
    ExpectTolerance& allowance = tolerances.emplace_back();
    allowance.amount = tokens.Number("a tolerance", &allowance.is_percentage);
    if (!(allowance.amount >= 0)) tokens.Fail("a tolerance cannot be negative");
  } while (tokens.Accept(",") || tokens.AtNumber());
  return tolerances;
}

void SetTolerances(Tokens& tokens, const std::vector<ExpectTolerance>& tolerances,
                   ExpectValues& expect) {
  if (!tolerances.empty()) expect.tolerance = OnlyTolerance(tokens, tolerances);
}

// Amber gives each channel its own only if there are four.
void SetTolerances(Tokens& tokens, const std::vector<ExpectTolerance>& tolerances,
                   ExpectColor& expect) {
  if (tolerances.size() == expect.tolerances.size()) {
    std::ranges::copy(tolerances, expect.tolerances.begin());
  } else if (!tolerances.empty()) {
    expect.tolerances.fill(OnlyTolerance(tokens, tolerances));
  }
}

bool ReadCommand(Reading& reading) {
  static constexpr std::pair<std::string_view, Action (*)(Reading&)> kCommands[] = {
      {"RUN", ReadRun},
      {"EXPECT", ReadExpect},
      {"CLEAR", ReadClear},
      {"COPY", ReadCopy},
      {"REPEAT", ReadRepeat},
      {"CLEAR_COLOR", ReadClearColor},
      {"CLEAR_DEPTH", ReadClearDepth},
  };
  Tokens& tokens = reading.tokens;
  const uint32_t line = tokens.line();
  for (const auto& [keyword, read] : kCommands) {
    if (!tokens.Accept(keyword)) continue;
    if (Action action = read(reading))
      reading.script.commands.push_back({line, *std::move(action)});
    return true;
  }
  if (tokens.Peek() == "CLEAR_STENCIL") tokens.Unsupported(tokens.Peek());
  return false;
}

}  // namespace morph::amber
