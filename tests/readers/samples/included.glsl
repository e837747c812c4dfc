// Größe: half.
#define HALF \
    0.5
float halved(float x) { return x * HALF; }
