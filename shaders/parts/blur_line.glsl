// A Gaussian along one axis. Each sample lies between two pixels, where it takes both at their own weights.
uniform sampler2D image;
uniform float sigma;  // In pixels.
uniform vec2 direction;

vec4 source(vec2 uv) {
    // From one pixel to the next the weight falls by a ratio that itself falls steadily, so one exp serves them all.
    float ratio = exp(-0.5 / max(sigma * sigma, 1e-4)), fall = ratio * ratio;
    float weight = 1.0, total = 1.0;
    vec4 sum = textureLod(image, uv, 0.0);
    for (float i = 1.0; i < 3.5 * sigma + 0.5; i += 2.0) {
        float near = weight * ratio, far = near * ratio * fall;
        vec2 offset = direction * (i + far / max(near + far, 1e-30)) / uResolution;
        sum += (textureLod(image, uv + offset, 0.0) + textureLod(image, uv - offset, 0.0)) * (near + far);
        total += 2.0 * (near + far);
        weight = far;
        ratio *= fall * fall;
    }
    return sum / total;
}
