#version 450
// Steps, selections and conversions, some of them close calls.
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[64]; };
layout(binding = 1) buffer Out { vec4 o[64]; };
layout(binding = 2) uniform U { float k; vec4 w; };
void main() {
  uint i = gl_LocalInvocationIndex;
  vec4 v = a[i];
  float third = float(i) / 3.0;
  float chosen = v.x < v.y ? v.x - v.y : v.z * 2.0;
  if (v.w > 0.3) chosen += 0.1; else chosen = min(chosen, k) - 0.1;
  o[i] = vec4(floor(third * 3.0), float(int(clamp(v.x, -9.0, 9.0) * 10.0)), chosen, mix(v.x, v.y, step(0.5, v.z)));
  o[i + 16] = vec4(smoothstep(0.1, 1.7, v.x), sign(v.y) * max(v.z, 0.0), roundEven(v.w * 4.0), ldexp(v.x, int(i) - 8));
}
