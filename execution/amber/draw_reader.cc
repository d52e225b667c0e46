// DRAW_RECT, DRAW_GRID and DRAW_ARRAY.

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/strings/strip.h"
#include "execution/amber/reading.h"
#include "execution/format.h"

namespace morph::amber {
namespace {

// Which corner of a cell: 0 or 1 across, and 0 or 1 down.
using Corner = std::pair<uint32_t, uint32_t>;

Rectangle ReadRectangle(Tokens& tokens, const Draw& draw) {
  const auto pixels = [&] { return static_cast<float>(tokens.Number("a number of pixels")); };
  tokens.Expect("POS");
  const float left = pixels();
  const float top = pixels();
  tokens.Expect("SIZE");
  return InClipSpace({left, top, pixels(), pixels()}, draw);
}

// Makes these corners of each cell the only vertex data.
void SetCorners(Reading& reading, const Rectangle& area, uint32_t columns, uint32_t rows,
                std::initializer_list<Corner> corners, Draw& draw) {
  constexpr Format kPoint = {Format::Kind::kFloat, 2, 32};
  Buffer buffer = {"rectangle corners", ElementTypeOf(kPoint)};
  const uint64_t cells = std::min(uint64_t{columns} * rows, kMaxBufferBytes);
  Resize(reading, buffer, cells * corners.size());
  if (!reading.tokens.ok()) return;
  size_t offset = 0;
  const auto add = [&](float start, float length, uint32_t parts, uint64_t index) {
    const float distance = length / static_cast<float>(parts) * static_cast<float>(index);
    StoreComponent(kPoint, BitsOf(kPoint, start + distance), buffer.bytes, offset);
    offset += ComponentSize(kPoint);
  };
  for (uint64_t cell = 0; cell < cells; ++cell) {
    for (const auto& [across, down] : corners) {
      add(area.left, area.width, columns, cell % columns + across);
      add(area.top, area.height, rows, cell / columns + down);
    }
  }
  draw.vertex_count = cells * corners.size();
  draw.attributes = {{0, AddBuffer(reading, std::move(buffer)), kPoint, 0, kPoint.size()}};
}

void ReadArray(Reading& reading, Run& run) {
  Tokens& tokens = reading.tokens;
  Draw& draw = std::get<Draw>(run.work);
  const std::optional<uint32_t> indices = reading.script.pipelines[run.pipeline].indices;
  tokens.Expect("AS");
  draw.topology = ReadTopology(tokens);
  std::optional<uint32_t> count;
  while (!tokens.AtLineEnd()) {
    if (tokens.Accept("INDEXED")) {
      if (!indices) return tokens.Fail("the pipeline has no INDEX_DATA");
      run.is_indexed = true;
    } else if (tokens.Accept("START_IDX")) {
      draw.first_vertex = tokens.Uint("a vertex");
    } else if (tokens.Accept("COUNT")) {
      count = tokens.Uint("a count");
    } else if (tokens.Accept("START_INSTANCE")) {
      if (const uint32_t first = tokens.Uint("an instance"); first != 0) {
        tokens.Unsupported("START_INSTANCE ", first);
      }
    } else if (!tokens.AcceptSingle("INSTANCE_COUNT")) {
      tokens.Expected("INDEXED, START_IDX or COUNT");
    }
  }
  if (count) {
    draw.vertex_count = *count;
  } else if (!run.is_indexed && draw.attributes.empty()) {
    tokens.Fail("DRAW_ARRAY needs a COUNT when there is no VERTEX_DATA");
  } else {
    const Buffer& buffer =
        reading.script.buffers[run.is_indexed ? *indices : draw.attributes[0].resource];
    const uint32_t vertices = buffer.bytes.size() / buffer.type.size();
    if (draw.first_vertex > vertices) tokens.Fail("START_IDX is past the end of the vertex data");
    draw.vertex_count = vertices - draw.first_vertex;
  }
}

}  // namespace

Rectangle InClipSpace(const Rectangle& area, const Draw& draw) {
  const auto share = [](float length, uint32_t whole) {
    return length / static_cast<float>(whole) * 2;
  };
  return {share(area.left, draw.width) - 1, share(area.top, draw.height) - 1,
          share(area.width, draw.width), share(area.height, draw.height)};
}

// The order of the corners is Amber's, here and in a grid. It decides the facing, the diagonal and
// gl_VertexIndex.
void SetRectangle(Reading& reading, const Rectangle& area, Draw& draw) {
  draw.topology = Draw::Topology::kTriangleStrip;
  SetCorners(reading, area, 1, 1, {{0, 1}, {0, 0}, {1, 1}, {1, 0}}, draw);
}

Draw::Topology ReadTopology(Tokens& tokens) {
  const std::string_view name = tokens.Peek();
  const std::string_view kind = absl::StripPrefix(name, "GL_");
  if (kind.starts_with("POINT") || kind.starts_with("LINE") || kind.starts_with("PATCH") ||
      kind.ends_with("_ADJACENCY")) {
    tokens.Unsupported("the topology ", name);
  }
  if (tokens.Accept("GL_TRIANGLES")) return Draw::Topology::kTriangleList;
  if (tokens.Accept("GL_TRIANGLE_STRIP")) return Draw::Topology::kTriangleStrip;
  if (tokens.Accept("GL_TRIANGLE_FAN")) return Draw::Topology::kTriangleFan;
  return tokens.OneOf<Draw::Topology>("a topology such as TRIANGLE_LIST", kTopologies);
}

Run ReadDraw(Reading& reading, uint32_t pipeline) {
  Tokens& tokens = reading.tokens;
  Run run = {pipeline, reading.script.pipelines[pipeline].draw};
  Draw& draw = std::get<Draw>(run.work);
  if (!reading.script.pipelines[pipeline].attachment_levels.empty()) {
    tokens.Unsupported("drawing to a BASE_MIP_LEVEL");
  }
  if (tokens.Accept("DRAW_RECT")) {
    SetRectangle(reading, ReadRectangle(tokens, draw), draw);
  } else if (tokens.Accept("DRAW_GRID")) {
    const Rectangle area = ReadRectangle(tokens, draw);
    const uint32_t columns = tokens.UintAfter("CELLS");
    SetCorners(reading, area, columns, tokens.Uint("a count of rows"),
               {{1, 1}, {0, 1}, {0, 0}, {1, 1}, {0, 0}, {1, 0}}, draw);
  } else if (tokens.Accept("DRAW_ARRAY")) {
    ReadArray(reading, run);
  } else {
    tokens.Expected("DRAW_RECT, DRAW_GRID or DRAW_ARRAY");
  }
  return run;
}

}  // namespace morph::amber
