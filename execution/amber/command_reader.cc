// RUN, EXPECT, CLEAR, CLEAR_COLOR, COPY and REPEAT.

#include <array>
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
constexpr double kFullChannel = 255;

// Two triangles, whose corners are the only vertex data.
Draw ReadRectangle(Reading& reading, Draw draw) {
  Tokens& tokens = reading.tokens;
  tokens.Expect("POS");
  const long double x = tokens.Number("a position");
  const long double y = tokens.Number("a position");
  tokens.Expect("SIZE");
  const long double width = tokens.Number("a width");
  const long double height = tokens.Number("a height");
  const Format format = {Format::Kind::kFloat, 2, 32};
  Buffer corners = {"rectangle corners", ElementTypeOf(format), Bytes(size_t{6} * format.size())};
  size_t offset = 0;
  for (const auto& [across, down] : {std::pair(0, 0), {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}}) {
    for (long double share :
         {(x + across * width) / draw.width, (y + down * height) / draw.height}) {
      StoreComponent(format, BitsOf(format, 2 * share - 1), corners.bytes, offset);
      offset += ComponentSize(format);
    }
  }
  draw.attributes = {{0, AddBuffer(reading, std::move(corners)), format, 0, format.size()}};
  draw.vertex_count = 6;
  return draw;
}

Draw ReadTriangles(Reading& reading, Draw draw) {
  Tokens& tokens = reading.tokens;
  tokens.Expect("AS");
  if (const std::string_view topology = tokens.Word("a topology"); topology != "TRIANGLE_LIST") {
    tokens.Unsupported("the topology ", topology);
  }
  std::optional<uint32_t> count;
  while (!tokens.AtLineEnd()) {
    if (tokens.Accept("START_IDX")) {
      draw.first_vertex = tokens.Uint("a vertex");
    } else if (tokens.Accept("COUNT")) {
      count = tokens.Uint("a count");
    } else {
      tokens.Refuse("START_IDX or COUNT", {"INDEXED", "START_INSTANCE", "INSTANCE_COUNT"});
    }
  }
  if (count) {
    draw.vertex_count = *count;
  } else if (draw.attributes.empty()) {
    tokens.Fail("DRAW_ARRAY needs a COUNT when there is no VERTEX_DATA");
  } else {
    const Buffer& buffer = reading.script.buffers[draw.attributes[0].resource];
    const uint32_t vertices = buffer.bytes.size() / buffer.type.size();
    if (draw.first_vertex > vertices) tokens.Fail("START_IDX is past the end of the vertex data");
    draw.vertex_count = vertices - draw.first_vertex;
  }
  return draw;
}

Action ReadRun(Reading& reading) {
  Tokens& tokens = reading.tokens;
  tokens.Accept("TIMED_EXECUTION");
  const uint32_t* index = reading.Find(reading.pipelines, "pipeline");
  if (index == nullptr) return std::nullopt;
  const Pipeline& pipeline = reading.script.pipelines[*index];
  if (pipeline.is_compute) {
    Dispatch dispatch;
    for (uint32_t& count : dispatch.workgroups) count = tokens.Uint("a count of workgroups");
    return Run{*index, dispatch};
  }
  if (tokens.Accept("DRAW_RECT")) return Run{*index, ReadRectangle(reading, pipeline.draw)};
  if (tokens.Accept("DRAW_ARRAY")) return Run{*index, ReadTriangles(reading, pipeline.draw)};
  tokens.Refuse("DRAW_RECT or DRAW_ARRAY", {"DRAW_GRID"});
  return std::nullopt;
}

std::vector<Allowance> ReadTolerances(Tokens& tokens) {
  std::vector<Allowance> tolerances;
  if (!tokens.Accept("TOLERANCE")) return tolerances;
  do {
    Allowance& allowance = tolerances.emplace_back();
    allowance.amount = tokens.Number("a tolerance", &allowance.is_percentage);
    if (!(allowance.amount >= 0)) tokens.Fail("a tolerance cannot be negative");
  } while (tokens.AtNumber());
  return tolerances;
}

Action ReadExpectedColor(Tokens& tokens, ExpectColor expect) {
  tokens.Expect("SIZE");
  expect.width = tokens.Uint("a width");
  expect.height = tokens.Uint("a height");
  if (expect.width == 0 || expect.height == 0) tokens.Fail("the rectangle is empty");
  expect.channels.resize(tokens.OneOf<int>("EQ_RGB or EQ_RGBA", {{"EQ_RGB", 3}, {"EQ_RGBA", 4}}));
  for (double& channel : expect.channels) {
    channel = tokens.Uint("a colour") / kFullChannel;
    if (channel > 1) tokens.Fail("a colour runs from 0 to 255");
  }
  expect.tolerances = ReadTolerances(tokens);
  return expect;
}

Action ReadExpect(Reading& reading) {
  using Relation = ExpectValues::Relation;
  Tokens& tokens = reading.tokens;
  const uint32_t* buffer = reading.Find(reading.buffers, "buffer");
  if (buffer == nullptr) return std::nullopt;
  if (const bool is_rms = tokens.Accept("RMSE_BUFFER"); is_rms || tokens.Accept("EQ_BUFFER")) {
    const uint32_t* expected = reading.Find(reading.buffers, "buffer");
    if (expected == nullptr) return std::nullopt;
    if (!is_rms) return ExpectBuffer{*buffer, *expected};
    tokens.Expect("TOLERANCE");
    return ExpectBuffer{*buffer, *expected, tokens.Number("a tolerance")};
  }
  if (!tokens.Accept("IDX")) {
    tokens.Refuse("IDX, EQ_BUFFER or RMSE_BUFFER", {"EQ_HISTOGRAM_EMD_BUFFER"});
  }
  const uint32_t offset = tokens.Uint("an offset");
  if (tokens.AtNumber()) return ReadExpectedColor(tokens, {*buffer, offset, tokens.Uint("a row")});

  ExpectValues expect = {*buffer, offset};
  expect.tolerances = ReadTolerances(tokens);
  expect.relation = tokens.OneOf<Relation>("EQ, NE, LT, LE, GT or GE", {{"EQ", Relation::kEq},
                                                                        {"NE", Relation::kNe},
                                                                        {"LT", Relation::kLt},
                                                                        {"LE", Relation::kLe},
                                                                        {"GT", Relation::kGt},
                                                                        {"GE", Relation::kGe}});
  if (!expect.tolerances.empty() && expect.relation != Relation::kEq) {
    tokens.Fail("TOLERANCE goes only with EQ");
  }
  do {
    expect.values.push_back(tokens.Value(reading.script.buffers[*buffer].type.column));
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
  if (const uint32_t* pipeline = FindGraphicsPipeline(reading)) {
    for (double& channel : reading.clear_colors[*pipeline]) {
      channel = static_cast<double>(reading.tokens.Number("a colour")) / kFullChannel;
    }
  }
  return std::nullopt;
}

Action ReadClear(Reading& reading) {
  const uint32_t* pipeline = FindGraphicsPipeline(reading);
  if (pipeline == nullptr) return std::nullopt;
  return Clear{*pipeline, reading.clear_colors[*pipeline]};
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

bool ReadCommand(Reading& reading) {
  static constexpr std::pair<std::string_view, Action (*)(Reading&)> kCommands[] = {
      {"RUN", ReadRun},   {"EXPECT", ReadExpect}, {"CLEAR", ReadClear},
      {"COPY", ReadCopy}, {"REPEAT", ReadRepeat}, {"CLEAR_COLOR", ReadClearColor},
  };
  Tokens& tokens = reading.tokens;
  const uint32_t line = tokens.line();
  for (const auto& [keyword, read] : kCommands) {
    if (!tokens.Accept(keyword)) continue;
    if (Action action = read(reading))
      reading.script.commands.push_back({line, *std::move(action)});
    return true;
  }
  if (tokens.Peek() == "CLEAR_DEPTH" || tokens.Peek() == "CLEAR_STENCIL") {
    tokens.Unsupported(tokens.Peek());
  }
  return false;
}

}  // namespace morph::amber
