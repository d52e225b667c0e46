#version 450
// Elementary functions, inside their domains.
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { vec4 a[64]; };
layout(binding = 1) buffer Out { vec4 o[64]; };
layout(binding = 2) uniform U { float k; vec4 w; };
void main() {
  uint i = gl_LocalInvocationIndex;
  vec4 v = a[i];
  float x = clamp(v.x, -0.9, 0.9), y = abs(v.y) + 0.25;
  o[i] = vec4(sin(x) * cos(x), exp(x) - 1.0, log(y) / log(2.0), pow(y, k));
  o[i + 16] = vec4(sqrt(y) * inversesqrt(y), atan(x, y), asin(x) + acos(x), tanh(x) + exp2(log2(y)));
}
