#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require

// What the examples lack: else-if chains, atomics, subgroups, a fetch, and a struct in SPIR-V 1.6.

layout(local_size_x = 4) in;
layout(binding = 0) uniform Settings { uint mode; uint scale; } settings;
layout(binding = 1) buffer Data { uint total; uint values[]; } data;
layout(binding = 2) uniform usampler2D table;

struct Pair { uint low; uint high; };
shared uint largest;

Pair Split(uint value) { return Pair(value % 16u, value / 16u); }

void main() {
  uint id = gl_GlobalInvocationID.x;
  if (gl_LocalInvocationIndex == 0u) largest = 0u;
  barrier();
  uint value = data.values[id];
  uint kind = value & 3u;
  if (kind == 0u) {
    value += settings.scale;
  } else if (kind == 1u) {
    value = min(value, texelFetch(table, ivec2(id, 1), 0).x);
  } else if (kind == 2u) {
    value *= 6u;
  }
  switch (settings.mode) {
    case 1u: value ^= 5u; break;
    case 2u: case 3u: value |= 8u; break;
    default: value += 1u;
  }
  Pair pair = Split(value);
  atomicMax(largest, pair.high);
  barrier();
  if (subgroupAll(settings.mode < 9u)) value += subgroupBroadcastFirst(settings.scale) + subgroupMin(3u);
  data.values[id] = value + pair.low + largest;
  atomicAdd(data.total, value);
}
