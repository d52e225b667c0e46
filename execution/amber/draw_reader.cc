// DRAW_RECT, DRAW_GRID and DRAW_ARRAY.

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

#include "execution/amber/reading.h"
#include "execution/format.h"

namespace morph::amber {
namespace {

// In clip space, and in floats, so that the corners are rounded as Amber's are.
struct Rectangle {
  float left;
  float top;
  float width;
  float height;
};

// Which corner of a cell: 0 or 1 across, and 0 or 1 down.
using Corner = std::pair<uint32_t, uint32_t>;

Rectangle ReadRectangle(Tokens& tokens, const Draw& draw) {
  const auto share = [&](uint32_t pixels) {
    return static_cast<float>(tokens.Number("a number of pixels")) / static_cast<float>(pixels) * 2;
  };
  tokens.Expect("POS");
  const float left = share(draw.width) - 1;
  const float top = share(draw.height) - 1;
  tokens.Expect("SIZE");
  return {left, top, share(draw.width), share(draw.height)};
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

void ReadArray(Reading& reading, Draw& draw) {
  Tokens& tokens = reading.tokens;
  tokens.Expect("AS");
  const std::string_view name = tokens.Peek();
  if (name.starts_with("POINT_") || name.starts_with("LINE_") || name.starts_with("PATCH_") ||
      name.ends_with("_WITH_ADJACENCY")) {
    tokens.Unsupported("the topology ", name);
  }
  draw.topology = tokens.OneOf<Draw::Topology>("a topology such as TRIANGLE_LIST", kTopologies);
  std::optional<uint32_t> count;
  while (!tokens.AtLineEnd()) {
    if (tokens.Accept("START_IDX")) {
      draw.first_vertex = tokens.Uint("a vertex");
    } else if (tokens.Accept("COUNT")) {
      count = tokens.Uint("a count");
    } else if (tokens.Accept("START_INSTANCE")) {
      if (const uint32_t first = tokens.Uint("an instance"); first != 0) {
        tokens.Unsupported("START_INSTANCE ", first);
      }
    } else if (!tokens.AcceptSingle("INSTANCE_COUNT")) {
      tokens.Refuse("START_IDX or COUNT", {"INDEXED"});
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
}

}  // namespace

Draw ReadDraw(Reading& reading, const Pipeline& pipeline) {
  Tokens& tokens = reading.tokens;
  Draw draw = pipeline.draw;
  // The order of the corners is Amber's. It decides the facing, the diagonal and gl_VertexIndex.
  if (tokens.Accept("DRAW_RECT")) {
    draw.topology = Draw::Topology::kTriangleStrip;
    SetCorners(reading, ReadRectangle(tokens, draw), 1, 1, {{0, 1}, {0, 0}, {1, 1}, {1, 0}}, draw);
  } else if (tokens.Accept("DRAW_GRID")) {
    const Rectangle area = ReadRectangle(tokens, draw);
    const uint32_t columns = tokens.UintAfter("CELLS");
    SetCorners(reading, area, columns, tokens.Uint("a count of rows"),
               {{1, 1}, {0, 1}, {0, 0}, {1, 1}, {0, 0}, {1, 0}}, draw);
  } else if (tokens.Accept("DRAW_ARRAY")) {
    ReadArray(reading, draw);
  } else {
    tokens.Expected("DRAW_RECT, DRAW_GRID or DRAW_ARRAY");
  }
  if (pipeline.shaders.size() == 1 && pipeline.shaders[0].stage == spv::ExecutionModel::Vertex) {
    tokens.Unsupported("a draw without a fragment shader");
  }
  return draw;
}

}  // namespace morph::amber
