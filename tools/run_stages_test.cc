// Stages with no pipeline, and the resources that only the interpreter has.

#include <string>
#include <variant>

#include "execution/inputs/generator.h"
#include "execution/stored_case.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/run_pair.h"

namespace morph {
namespace {

using Stages = RunPair;

constexpr char kVertexShader[] = R"(
    layout(location = 0) in vec2 unused;
    layout(location = 1) in vec3 place;
    layout(location = 2) out int tag;
    layout(location = 3) out vec3 colour;
    layout(binding = 0) uniform U { mat4 m; };
    void main() {
      tag = 10 + gl_VertexIndex;
      colour = place * 0.5;
      gl_Position = m * vec4(place, 1);
    })";

TEST_F(Stages, VertexOutputsAreMatchedByLocationAndBuiltIn) {
  Given("vert", kVertexShader);
  EXPECT_THAT(Alone(), Exits(0, "output location 2, offset 32 (tag[0] of vertex 2): 12\n"));
  EXPECT_THAT(Changing("layout(location = 0) in vec2 unused;", ""), Agrees());
  EXPECT_THAT(Changing("tag = 10 + gl_VertexIndex;", ""),
              Differs("(tag[0] of vertex 0): expected 10, but got"));
  EXPECT_THAT(Changing("m * vec4(place, 1)", "vec4(place, 1) * m"), Differs("output Position"));
  EXPECT_THAT(Changing("place * 0.5", "place.yxz * 0.5"), Differs("output location 3"));
  EXPECT_THAT(Changing("location = 1", "location = 5"), Exits(2, "no input for location 5"));
}

TEST_F(Stages, AreStoredAndChecked) {
  Given("vert", kVertexShader);
  TestCase test_case = GenerateTestCase(Compile(source_), {}, 7).value();
  const TestCase parsed = ParseCase(SerializeCase(test_case)).value();
  EXPECT_EQ(std::get<LoneStage>(parsed.work).seed, 7);
  EXPECT_EQ(std::get<LoneStage>(parsed.work).ports.size(), 5);
  EXPECT_EQ(SerializeCase(parsed), SerializeCase(test_case));
  ++std::get<LoneStage>(test_case.work).instances;
  EXPECT_THAT(ParseCase(SerializeCase(test_case)).status().message(),
              testing::HasSubstr("is not a table for 4 instances"));
}

TEST_F(Stages, APatchSharesItsOutputs) {
  Given("tesc", R"(
      layout(vertices = 3) out;
      layout(location = 0) in float given[];
      layout(location = 0) out int number[];
      layout(location = 1) patch out int sum;
      void main() {
        number[gl_InvocationID] = 1 << gl_InvocationID;
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        barrier();
        if (gl_InvocationID == 0) {
          sum = number[0] + number[1] + number[2];
          gl_TessLevelOuter[1] = given[2];
        }
      })");
  EXPECT_THAT(Alone(), Exits(0, "(sum[0] of patch 0): 7\n"));
  EXPECT_THAT(Changing("barrier();", ""), Exits(3, "a data race"));
  EXPECT_THAT(Changing("given[2]", "given[1]"), Differs("TessLevelOuter[1] of patch"));
  EXPECT_THAT(Changing("gl_in[gl_InvocationID]", "gl_in[0]"), Differs("Position[1][0] of patch"));
}

TEST_F(Stages, TessellationCoordinatesSumToOne) {
  Given("tese", R"(
      layout(triangles) in;
      layout(location = 0) patch in float scale;
      layout(location = 0) out float sum;
      void main() {
        sum = gl_TessCoord.x + gl_TessCoord.y + gl_TessCoord.z;
        gl_Position = scale * gl_TessCoord.x * gl_in[1].gl_Position;
      })");
  EXPECT_THAT(Changing("gl_TessCoord.x + gl_TessCoord.y + gl_TessCoord.z", "1"), Agrees());
  EXPECT_THAT(Changing("* gl_TessCoord.x", "* gl_TessCoord.y"), Differs());
  EXPECT_THAT(Changing("scale *", ""), Differs());
}

TEST_F(Stages, EmittedVerticesAndTheirStripsAreObserved) {
  Given("geom", R"(
      layout(points) in;
      layout(line_strip, max_vertices = 4) out;
      layout(location = 0) out int tag;
      void main() {
        for (int i = 0; i < 4; i++) {
          tag = i;
          EmitVertex();
          if (i == 1) EndPrimitive();
        }
        /* last */
      })");
  EXPECT_THAT(Changing("/* last */", "EndPrimitive(); tag = 9;"), Agrees());
  EXPECT_THAT(Changing("i == 1", "i == 2"), Differs("(strip[2] of invocation 0): expected 1"));
  EXPECT_THAT(Changing("i < 4", "i < 3"), Differs("(tag[3][0] of invocation 0): expected 3"));
  EXPECT_THAT(Changing("tag = i;", "if (i != 3) tag = i;"), Differs("got an undefined value"));
  EXPECT_THAT(Changing("i < 4", "i < 5"), Exits(3, "more vertices"));
}

TEST_F(Stages, WhatAFragileBranchMayEmitIsExcused) {
  Given("geom", R"(
      layout(points) in;
      layout(points, max_vertices = 1) out;
      layout(location = 0) out int tag;
      void main() {
        tag = 1;
        if (exp(float(gl_PrimitiveIDIn * 0)) >= 1) EmitVertex();
      })");
  EXPECT_THAT(Changing(">= 1", "> 1"), Exits(0, "the comparison showed nothing"));
}

TEST_F(Stages, AMeshIsObservedAsFarAsItsCounts) {
  Given("mesh", R"(
      #extension GL_EXT_mesh_shader : require
      layout(local_size_x = 4) in;
      layout(triangles, max_vertices = 4, max_primitives = 2) out;
      taskPayloadSharedEXT vec2 shift;
      layout(location = 0) perprimitiveEXT out int tag[];
      void main() {
        uint i = gl_LocalInvocationIndex;
        SetMeshOutputsEXT(4, 1);
        gl_MeshVerticesEXT[i].gl_Position = vec4(shift.xy, i, 1);
        if (i == 0) { gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2); tag[0] = 5; }
      })");
  EXPECT_THAT(Changing("(4, 1)", "(4, 2)"), Differs("(count[1] of workgroup 0): expected 1"));
  EXPECT_THAT(Changing("(4, 1)", "(5 + gl_WorkGroupID.x, 1)"),
              Exits(3, "more vertices or primitives"));
  EXPECT_THAT(Changing("0, 1, 2", "0, 2, 1"), Differs("PrimitiveTriangleIndicesEXT[0][1]"));
  EXPECT_THAT(Changing("shift.xy", "shift.yx"), Differs("output Position"));
  EXPECT_THAT(Changing("tag[0] = 5", "tag[0] = 6"), Differs("expected 5, but got 6"));
}

TEST_F(Stages, ATaskGivesItsPayloadAndWorkgroups) {
  Given("task", R"(
      #extension GL_EXT_mesh_shader : require
      layout(local_size_x = 2) in;
      taskPayloadSharedEXT uint ids[2];
      void main() {
        ids[gl_LocalInvocationIndex] = 1000 + gl_GlobalInvocationID.x;
        EmitMeshTasksEXT(3, 2, 1);
      })");
  EXPECT_THAT(Alone(), Exits(0, "(ids[1] of workgroup 1): 1003\n"));
  EXPECT_THAT(Changing("3, 2, 1", "3, 1, 2"), Differs("expected 2, but got 1"));
}

TEST_F(Stages, ATracedRayIsRecordedAndAnswered) {
  Given("rgen", R"(
      #extension GL_EXT_ray_tracing : require
      layout(binding = 0) uniform accelerationStructureEXT scene;
      layout(binding = 1) buffer B { float found[]; };
      layout(shaderRecordEXT) buffer R { float reach; };
      layout(location = 0) rayPayloadEXT vec2 payload;
      void main() {
        payload = vec2(7);
        traceRayEXT(scene, 0, 0xFF, 0, 0, 1, vec3(0), 0.5, vec3(0, 0, 1), reach + 1, 0);
        found[gl_LaunchIDEXT.y * gl_LaunchSizeEXT.x + gl_LaunchIDEXT.x] = payload.y;
      })");
  EXPECT_THAT(Changing("0xFF", "0xFFF"), Agrees());
  EXPECT_THAT(Changing("0.5", "0.25"), Differs("expected 0.5, but got 0.25"));
  EXPECT_THAT(Changing("reach + 1", "reach + 2"), Differs("(call[0][15] of invocation 0)"));
  EXPECT_THAT(Changing("payload = vec2(7);", ""), Differs("(call[0][16] of invocation 0)"));
  EXPECT_THAT(Changing("payload.y", "7"), Differs("set 0, binding 1"));
}

TEST_F(Stages, AHitChangesItsPayloadAndMayBeIgnored) {
  Given("rahit", R"(
      #extension GL_EXT_ray_tracing : require
      layout(location = 0) rayPayloadInEXT vec2 payload;
      hitAttributeEXT vec2 weights;
      void main() {
        payload.x += weights.y * gl_HitTEXT;
        if (gl_PrimitiveID == 1) ignoreIntersectionEXT;
      })");
  EXPECT_THAT(Changing("weights.y", "weights.x"), Differs("(payload[0] of ray"));
  EXPECT_THAT(Changing("ignoreIntersectionEXT", "terminateRayEXT"), Differs("call[0][0] of ray 1"));
}

TEST_F(Stages, AnIntersectionReportsItsAttributes) {
  Given("rint", R"(
      #extension GL_EXT_ray_tracing : require
      hitAttributeEXT int face;
      void main() { face = 3; if (!reportIntersectionEXT(1, 0)) reportIntersectionEXT(2, 0); })");
  EXPECT_THAT(Changing("face = 3", "face = 4"), Differs("expected 3, but got 4"));
  EXPECT_THAT(Changing("!report", "report"), Differs());
}

TEST_F(Stages, AnNvidiaRayNamesItsPayloadByLocation) {
  Given("rgen", R"(
      #extension GL_NV_ray_tracing : require
      layout(binding = 0) uniform accelerationStructureNV scene;
      layout(location = 0) rayPayloadNV int first;
      layout(location = 1) rayPayloadNV int second;
      void main() {
        first = 700;
        second = 800;
        traceNV(scene, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 1);
      })");
  EXPECT_THAT(Changing("800", "900"), Differs("expected 800, but got 900"));
  EXPECT_THAT(Changing("700", "900"), Agrees());
}

TEST_F(Stages, AnOptimiserIsJudgedWithQuadsForSubgroups) {
  Given("frag", R"(
      #extension GL_KHR_shader_subgroup_arithmetic : require
      layout(location = 0) out uint c;
      void main() { c = subgroupAdd(700) + gl_SubgroupInvocationID; })");
  EXPECT_THAT(Changing("subgroupAdd", "subgroupMax"), Differs("expected 2800, but got 700"));
  EXPECT_THAT(Alone(), Exits(0, "1024 fragile"));
}

TEST_F(Stages, AFragmentHasBarycentricsAndASecondSource) {
  Given("frag", R"(
      #extension GL_EXT_fragment_shader_barycentric : require
      layout(location = 0, index = 0) out float first;
      layout(location = 0, index = 1) out float second;
      void main() { first = 7; second = dot(gl_BaryCoordEXT, vec3(1)); })");
  EXPECT_THAT(Changing("dot(gl_BaryCoordEXT, vec3(1))", "1"), Agrees());
  EXPECT_THAT(Changing("vec3(1)", "vec3(1, 1, 0)"), Differs("second"));
}

TEST_F(Stages, AFragmentReadsEachVertexAndOtherPlacesInItsPixel) {
  Given("frag", R"(
      #extension GL_EXT_fragment_shader_barycentric : require
      layout(location = 0) pervertexEXT in float corners[];
      layout(location = 1) in float x;
      layout(location = 0) out vec2 c;
      void main() { c = vec2(corners[1], 700 * (interpolateAtOffset(x, vec2(0.25, 0)) - x)); })");
  EXPECT_THAT(Changing("corners[1]", "corners[2]"), Differs());
  EXPECT_THAT(Changing("(interpolateAtOffset(x, vec2(0.25, 0)) - x)", "dFdxFine(x) / 4"), Agrees());
  EXPECT_THAT(Changing("0.25, 0", "0, 0.25"), Differs());
  EXPECT_THAT(Alone(), Exits(0, "1024 fragile"));
}

TEST_F(Stages, AFlatInputMayHave64Bits) {
  Given("frag", R"(
      layout(location = 0) flat in dvec3 d;
      layout(location = 0) out vec3 c;
      void main() { c = vec3(d); })");
  EXPECT_THAT(Alone("--on=vulkan"), Agrees());
  EXPECT_THAT(Changing("vec3(d)", "vec3(d.yxz)"), Differs());
}

TEST_F(Stages, EveryTexelIsResident) {
  Given("frag", R"(
      #extension GL_ARB_sparse_texture2 : require
      layout(binding = 0) uniform sampler2D t;
      layout(location = 0) out vec4 c;
      void main() {
        vec4 texel;
        int code = sparseTexelFetchARB(t, ivec2(gl_FragCoord), 0, texel);
        c = sparseTexelsResidentARB(code) ? texel : vec4(700);
      })");
  EXPECT_THAT(Changing("sparseTexelsResidentARB(code) ? texel : vec4(700)",
                       "texelFetch(t, ivec2(gl_FragCoord), 0)"),
              Agrees());
  EXPECT_THAT(Changing("? texel", "? texel.yxzw"), Differs());
}

TEST_F(Stages, EachDeviceAddressHasItsOwnBuffer) {
  Given("comp", R"(
      #extension GL_EXT_buffer_reference : require
      #extension GL_ARB_gpu_shader_int64 : require
      layout(buffer_reference) buffer Node;
      layout(buffer_reference) buffer Row { uint v[]; };
      layout(buffer_reference) buffer Node { Node next; Row rows[2]; };
      layout(push_constant) uniform P { Node list; uint64_t raw; };
      void main() {
        uint links = 0;
        for (Node node = list; uint64_t(node) != 0; node = node.next) links++;
        list.next.rows[1].v[3] = 1000 + links;
        Row(raw + 16).v[0] += list.rows[0].v[0];
      })");
  EXPECT_THAT(Alone(), Exits(0, "offset 12 (push_constants.list.next.rows[1]): 1003\n"));
  EXPECT_THAT(Changing("next.rows[1]", "next.rows[0]"), Differs("device address 0x"));
  EXPECT_THAT(Changing("raw + 16", "raw + 32"), Differs("(push_constants.raw)"));
  EXPECT_THAT(Changing("raw + 16", "raw + 2"), Exits(3, "not aligned"));
  EXPECT_THAT(Changing("raw + 16", "raw << 16"), Exits(3, "in no buffer"));
  EXPECT_THAT(Changing("list.next.rows", "list.next.next.next.rows"), Exits(3, "a null pointer"));
  EXPECT_THAT(Changing("v[3]", "v[100000]"), Exits(3, "out-of-bounds"));
}

TEST_F(Stages, AnInputAttachmentIsReadAtTheFragmentsPixel) {
  Given("frag", R"(
      #extension GL_EXT_samplerless_texture_functions : require
      layout(input_attachment_index = 0, binding = 0) uniform subpassInput t;
      layout(location = 0) out vec4 c;
      void main() { c = subpassLoad(t) + gl_FragCoord.z; })");
  const std::string as_texture =
      absl::StrReplaceAll(source_, {{"input_attachment_index = 0,", ""},
                                    {"subpassInput", "texture2D"},
                                    {"subpassLoad(t)", "texelFetch(t, ivec2(gl_FragCoord), 0)"}});
  EXPECT_THAT(Changing(source_, as_texture, "--size=4"), Agrees());
  EXPECT_THAT(Alone("--on=vulkan"), Exits(0, "agrees with the interpreter"));
}

}  // namespace
}  // namespace morph
