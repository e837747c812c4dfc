// Cuts an image of ranks, so that changing the share sorts nothing again. A negative rank is outside the region.
uniform sampler2D ranks;
uniform float share, softness;

vec4 source(vec2 uv) {
    ivec2 size = textureSize(ranks, 0);
    float rank = texelFetch(ranks, min(ivec2(uv * vec2(size)), size - 1), 0).r;
    // The edge is even about the cut and narrows towards either end, so the mean is the share at any softness.
    float edge = softness * min(share, 1.0 - share);
    float covered = edge > 0.0 ? smoothstep(-edge, edge, share - rank) : float(rank < share || share >= 1.0);
    return vec4(vec3(rank < 0.0 ? 0.0 : covered), 1.0);
}
