// One cell of an atlas, counted from the top left. Samples stay half a texel inside it, so no neighbour bleeds in.
uniform sampler2D atlas;
uniform vec2 grid, cell;

vec4 source(vec2 uv) {
    vec2 size = vec2(textureSize(atlas, 0)), corner = vec2(cell.x, grid.y - 1.0 - cell.y);
    vec2 first = floor(corner * size / grid + 0.5) + 0.5, last = floor((corner + 1.0) * size / grid + 0.5) - 0.5;
    return texture(atlas, clamp((corner + uv) * size / grid, first, max(first, last)) / size);
}
