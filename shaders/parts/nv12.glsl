// 4 x 2 pixels as BT.709 video: two rows of luma, and the chroma that they share. Rows count from the top.
vec4 image(vec2 uv);
uniform vec2 full;  // The picture's size. Beyond it, its edge is repeated.
layout(location = 0) out vec4 upper;
layout(location = 1) out vec4 lower;
layout(location = 2) out vec4 chroma;

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

vec3 pixel(float x, float y) { return clamp(image(vec2(x, y)).rgb, 0.0, 1.0); }

vec2 shared_by(vec3 sum) {
    return (sum.br - dot(sum, LUMA)) * (0.25 * 224.0 / 255.0) / (2.0 - 2.0 * LUMA.br) + 128.0 / 255.0;
}

void main() {
    vec2 corner = floor(gl_FragCoord.xy) * vec2(4.0, 2.0);
    vec4 x = min(corner.x + vec4(0.5, 1.5, 2.5, 3.5), full.x - 0.5) / full.x;
    vec2 y = max(full.y - corner.y - vec2(0.5, 1.5), 0.5) / full.y;
    mat4x3 a = mat4x3(pixel(x[0], y[0]), pixel(x[1], y[0]), pixel(x[2], y[0]), pixel(x[3], y[0]));
    mat4x3 b = mat4x3(pixel(x[0], y[1]), pixel(x[1], y[1]), pixel(x[2], y[1]), pixel(x[3], y[1]));
    upper = LUMA * (219.0 / 255.0) * a + 16.0 / 255.0;
    lower = LUMA * (219.0 / 255.0) * b + 16.0 / 255.0;
    chroma = vec4(shared_by(a[0] + a[1] + b[0] + b[1]), shared_by(a[2] + a[3] + b[2] + b[3]));
}
