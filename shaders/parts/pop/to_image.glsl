out vec4 color;
uniform int count;
uniform vec2 size;

void main() {
    int point = int(size.y - gl_FragCoord.y) * int(size.x) + int(gl_FragCoord.x);
    color = point < count && Alive(point) != 0u ? WIDENED : vec4(0.0);
}
