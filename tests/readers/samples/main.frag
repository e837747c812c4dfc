#version 330
uniform float uTime;
uniform mat2 turn;  // [0.5, 0, 0, 1.5]
uniform sampler2D map;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main() {
    vec2 uv = turn * vUV.st;
    first = TDOutputSwizzle(vec4(uv, uTime + uTDOutputInfo.res.x, 1.0) + texture(sTD2DInputs[1], uv));
    second = texture(map, uv) + texture(sTDSineLookup, 0.25);
}
