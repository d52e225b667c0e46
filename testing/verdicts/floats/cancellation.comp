#version 450
// Differences of close numbers, and what is then added to them or multiplies them.
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[64]; };
layout(binding = 1) buffer Out { vec4 o[64]; };
layout(binding = 2) uniform U { float k; vec4 w; };
void main() {
  uint i = gl_LocalInvocationIndex;
  vec4 v = a[i];
  float big = 4096.0 + float(i);
  float d = (big + 0.5) - big;
  o[i] = vec4(d + 0.1, (v.x + 1000.0) - 1000.0, (big - 4090.0) * v.y + 0.3, mod(big + 0.25, 8.0) + v.z);
  o[i + 16] = vec4(fract(big * 0.125) + 0.7, (big - 4000.0) / (k + 3.0), v.x * v.y - v.x * v.z, float(d < 0.50001));
}
