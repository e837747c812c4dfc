// Every image here is flat, so a cube map is a panorama: longitude across, latitude up.
vec4 read_around(sampler2D around, vec3 toward) {
    vec2 angles = vec2(atan(toward.x, -toward.z), atan(toward.y, length(toward.xz)));
    return textureLod(around, angles / vec2(6.2831853, 3.1415927) + 0.5, 0.0);
}
