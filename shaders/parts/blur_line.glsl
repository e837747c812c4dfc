// A Gaussian along one axis, onto a grid that may be coarser or finer.
// Each sample lies between two pixels, where it takes both at their own weights.
uniform sampler2D image;
uniform float sigma;  // In the input's pixels, as the next two are.
uniform float pitch;  // From one result to the next.
uniform float start;  // Where the results' edge lies.
uniform vec2 direction;
uniform float count;    // := inputs.image.width * direction.x + inputs.image.height * direction.y
uniform float samples;  // := ceil(3.5 * sigma + 0.25)
uniform float spread;   // := -0.5 / max(sigma, 0.2) ** 2
uniform float fall;     // := exp(2 * spread)

vec4 source(vec2 uv) {
    float middle = start + pitch * dot(uv * uResolution, direction);
    float at = floor(middle - samples + 0.75) + 0.5, apart = at - middle, total = 0.0;
    // From one pixel to the next the weight changes by a ratio that itself falls steadily.
    float near = exp(spread * apart * apart), ratio = exp(spread * (2.0 * apart + 1.0));
    vec4 sum = vec4(0.0);
    for (float taken = 0.0; taken < samples; taken++) {
        float far = near * ratio, both = near + far;
        float place = (at + 2.0 * taken + far / max(both, 1e-30)) / count;
        sum += both * textureLod(image, mix(uv, vec2(place), direction), 0.0);
        total += both;
        near = far * ratio * fall;
        ratio *= fall * fall;
    }
    return sum / total;
}
