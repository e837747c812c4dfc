// The greatest, or the least, of each channel along a line.
uniform sampler2D image;
uniform vec2 axis;
uniform float reach;  // In steps; below 0 takes the least.

vec4 source(vec2 uv) {
    float sense = reach < 0.0 ? -1.0 : 1.0;
    vec4 most = sense * textureLod(image, uv, 0.0);
    for (float taken = 0.0; taken < abs(reach); taken++) {
        vec2 offset = axis * (taken + 1.0) / uResolution;
        vec4 found = max(sense * textureLod(image, uv + offset, 0.0), sense * textureLod(image, uv - offset, 0.0));
        most = mix(most, max(most, found), min(abs(reach) - taken, 1.0));  // A part step, so that it grows smoothly.
    }
    return sense * most;
}
