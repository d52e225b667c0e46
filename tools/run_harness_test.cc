// Lone stages on drivers. Each shader agrees with the interpreter, which shows that the harness
// feeds and captures every word, since an output that it missed would keep its first value.

#include <string>
#include <string_view>

#include "execution/vulkan/manifests.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/run_pair.h"

namespace morph {
namespace {

class Harness : public RunPair {
 protected:
  void ExpectJudged(std::string_view from, std::string_view to, const std::string& place) const {
    EXPECT_THAT(Alone("--on=vulkan"), Agrees());
    EXPECT_THAT(Changing(from, to, "--on=vulkan"), Differs(place));
  }
  auto IsOnlyCompiled(const std::string& why) const {
    return testing::AllOf(Exits(4, why), testing::HasSubstr("The driver has compiled it"));
  }
};

TEST_F(Harness, RunsAVertexShader) {
  Given("vert", R"(
      layout(location = 0) in mat2 turn;
      layout(location = 2, component = 1) in ivec2 steps;
      layout(location = 0) out Block { vec2 turned; int sums[2]; };
      layout(binding = 0) uniform U { mat4 m; };
      void main() {
        turned = turn * vec2(1, 2);
        sums = int[](steps.x + gl_VertexIndex, steps.y + gl_InstanceIndex);
        gl_Position = m * vec4(turned, 0, 1);
      })");
  ExpectJudged("steps.y", "steps.x", "output location 2");
  if (vulkan::FindSwiftShader().ok()) EXPECT_THAT(Alone("--on=swiftshader"), Agrees());
}

TEST_F(Harness, IsWrittenAsAScriptThatCanFail) {
  Given("vert", R"(
      layout(location = 0) in float x;
      layout(location = 0) out float y;
      void main() { y = 3 * x; gl_Position = vec4(0, 0, 0, 1); })");
  const std::string script = testing::TempDir() + "/a.amber";
  ASSERT_THAT(Alone("--amber=" + script), Exits(0, "finished"));
  EXPECT_THAT(Tool({script, "--on=vulkan"}), Exits(0, "passed"));
  ASSERT_THAT(Changing("3 *", "4 *", "--amber=" + script), Differs());
  EXPECT_THAT(Tool({script, "--on=vulkan"}), Exits(1, "failed"));
}

TEST_F(Harness, RunsATessellationControlShaderWhosePatchesAreCulled) {
  Given("tesc", R"(
      layout(vertices = 3) out;
      layout(location = 0) in float given[];
      layout(location = 0) out float doubled[];
      layout(location = 1) patch out float sum;
      void main() {
        doubled[gl_InvocationID] = 2 * given[gl_InvocationID + 20];
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        barrier();
        if (gl_InvocationID == 2) { sum = doubled[0] + gl_PatchVerticesIn; gl_TessLevelOuter[0] = -1; }
      })");
  ExpectJudged("doubled[0]", "doubled[1]", "patch output location 1");
}

TEST_F(Harness, RunsATessellationEvaluationShaderAtItsCorners) {
  for (const char* shape :
       {"triangles", "quads, fractional_even_spacing", "isolines, point_mode"}) {
    Given("tese", absl::StrCat("layout(", shape, R"() in;
        layout(location = 0) patch in float scale;
        layout(location = 1) in vec3 colours[];
        layout(location = 0) out vec3 colour;
        void main() {
          colour = gl_TessCoord + colours[2];
          gl_Position = scale * gl_in[1].gl_Position;
        })"));
    ExpectJudged("gl_TessCoord", "gl_TessCoord.yxz", "output location 0");
  }
}

TEST_F(Harness, RunsAGeometryShader) {
  for (const char* input : {"points", "lines_adjacency", "triangles"}) {
    Given("geom", absl::StrCat("layout(", input, R"(, invocations = 2) in;
        layout(line_strip, max_vertices = 5) out;
        layout(location = 0) in int given[];
        layout(location = 0) out int tag;
        void main() {
          EndPrimitive();
          for (int i = 0; i < 3 + gl_InvocationID; i++) {
            tag = given[i % given.length()] + gl_PrimitiveIDIn;
            gl_Position = gl_in[0].gl_Position;
            EmitVertex();
            if (i == 1) EndPrimitive();
          }
        })"));
    ExpectJudged("i == 1", "i == 2", "strip[2]");
  }
}

TEST_F(Harness, RunsAMeshShader) {
  Given("mesh", R"(
      #extension GL_EXT_mesh_shader : require
      layout(local_size_x = 4) in;
      layout(triangles, max_vertices = 4, max_primitives = 2) out;
      taskPayloadSharedEXT vec2 shift;
      layout(location = 0) perprimitiveEXT out ivec2 tag[];
      void main() {
        uint i = gl_LocalInvocationIndex;
        SetMeshOutputsEXT(4, 1);
        gl_MeshVerticesEXT[i].gl_Position = vec4(shift.xy, i, gl_WorkGroupID.x);
        if (i < 2) tag[0][i] = 5 + int(i);
        if (i == 0) gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
      })");
  ExpectJudged("shift.xy", "shift.yx", "output Position");
}

TEST_F(Harness, RunsATaskShaderWithoutLaunchingItsWorkgroups) {
  Given("task", R"(
      #extension GL_EXT_mesh_shader : require
      layout(local_size_x = 2) in;
      taskPayloadSharedEXT uint ids[2];
      void main() {
        ids[gl_LocalInvocationIndex] = 1000 + gl_GlobalInvocationID.x;
        EmitMeshTasksEXT(3, 2000000000, 1);
      })");
  ExpectJudged("1000 +", "1001 +", "expected 1000, but got 1001");
}

TEST_F(Harness, CompilesWhatItCannotRun) {
  Given("vert", "layout(binding = 0) buffer B { int n; }; void main() { atomicAdd(n, 1); }");
  EXPECT_THAT(Alone("--on=vulkan"), IsOnlyCompiled("may run more than once"));
  Given("geom", R"(
      layout(points) in;
      layout(points, max_vertices = 1) out;
      layout(location = 0) in dvec4 wide[];
      layout(location = 0) out dvec4 same;
      void main() { same = wide[0]; EmitVertex(); })");
  EXPECT_THAT(Alone("--on=vulkan"), IsOnlyCompiled("not 32 bits wide"));
  Given("rchit", R"(
      #extension GL_EXT_ray_tracing : require
      layout(location = 0) rayPayloadInEXT float t;
      void main() { t = gl_HitTEXT; })");
  EXPECT_THAT(Alone("--on=vulkan"), IsOnlyCompiled("a ray-tracing stage"));
  Given("frag", R"(
      layout(binding = 0) uniform sampler2D many[300];
      layout(location = 0) flat in double d;
      layout(location = 0) out float c;
      void main() { c = texture(many[7], vec2(d)).r; })");
  EXPECT_THAT(Alone("--on=vulkan"), IsOnlyCompiled("an array of 300 descriptors"));
}

TEST_F(Harness, KeepsFromADriverWhatExceedsItsLimits) {
  Given("geom", R"(
      layout(points) in;
      layout(points, max_vertices = 256) out;
      layout(location = 0) out vec4 many[16];
      void main() { many[0] = vec4(1); EmitVertex(); })");
  const std::string printed = Alone("--on=vulkan");
  EXPECT_THAT(printed, Exits(4, "maxGeometryTotalOutputComponents"));
  EXPECT_THAT(printed, testing::Not(testing::HasSubstr("compiled")));
}

}  // namespace
}  // namespace morph
