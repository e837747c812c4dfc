// Shuffle channels, or gather them from two images.
#include "lib/color.glsl"
uniform int red;     // red {red, green, blue, alpha, luminance, zero, one, red_b, green_b, blue_b, alpha_b, luminance_b} Where red comes from; _b means the second input.
uniform int green;   // green {red, green, blue, alpha, luminance, zero, one, red_b, green_b, blue_b, alpha_b, luminance_b} Where green comes from.
uniform int blue;    // blue {red, green, blue, alpha, luminance, zero, one, red_b, green_b, blue_b, alpha_b, luminance_b} Where blue comes from.
uniform int alpha;   // alpha {red, green, blue, alpha, luminance, zero, one, red_b, green_b, blue_b, alpha_b, luminance_b} Where alpha comes from.
uniform int values;  // color {color, data} Work on unpremultiplied colour, or on the stored numbers as they are.

float take(vec4 a, vec4 b, int choice) {
    if (choice == 5 || choice == 6) return float(choice - 5);
    // This menu has luminance after the four channels; pick_channel has it before them.
    return pick_channel(choice < 5 ? a : b, ((choice < 5 ? choice : choice - 7) + 1) % 5);
}

vec4 blend(vec4 a, vec4 b) {
    if (values == 0) {
        a = unpremultiply(a);
        b = unpremultiply(b);
    }
    vec4 taken = vec4(take(a, b, red), take(a, b, green), take(a, b, blue), take(a, b, alpha));
    return values == 0 ? premultiply(taken) : taken;
}
