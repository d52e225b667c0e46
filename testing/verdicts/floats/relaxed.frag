#version 310 es
// All in medium precision.
precision mediump float;
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform U { float k; vec4 tint; };
float wave(float x) { return x * x * (3.0 - 2.0 * x); }
void main() {
  vec2 p = at * 0.5 - 0.25;
  float glow = 0.1 / (dot(p, p) + 0.2);
  for (int n = 0; n < 2; ++n) glow = glow * 0.7 + wave(p[n]) * k;
  colour = vec4(mix(tint.rgb, vec3(p, 1.0), 0.3) * glow, length(p));
}
