// Puts one picture in its cell of an atlas, counted from the top left, and lets it fill the cell.
vec4 atlas(vec2 uv);
uniform sampler2D picture;
uniform vec2 grid, cell;

vec4 source(vec2 uv) {
    // The nudge settles a pixel whose centre is on a cell's edge, the way that picking does.
    vec2 at = uv * grid - vec2(cell.x, grid.y - 1.0 - cell.y);
    vec4 found = texture(picture, at), below = atlas(uv);
    return floor(at - 1e-3 * grid / uResolution) == vec2(0.0) ? found : below;
}
