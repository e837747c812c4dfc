// The keyboard as Shadertoy has it: a column for each key code, and rows for held, just pressed, and toggled.
vec4 held(vec2 uv);
uniform sampler2D before;

vec4 source(vec2 uv) {
    int key = int(uv.x * 256.0);
    float down = held(uv).r, pressed = down * (1.0 - texelFetch(before, ivec2(key, 0), 0).r);
    float toggled = abs(texelFetch(before, ivec2(key, 2), 0).r - pressed);
    return vec4(vec3(uv.y < 0.33 ? down : uv.y < 0.67 ? pressed : toggled), 1.0);
}
