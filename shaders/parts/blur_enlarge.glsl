// A blurred image of blocks, back at full size.
uniform sampler2D image;
uniform vec2 full;  // The size that the blocks were taken from.
uniform float block;
uniform float margin;
uniform vec2 small;   // := vec2(inputs.image.width, inputs.image.height)
uniform vec2 scale;   // := full / block / small
uniform vec2 offset;  // := margin / small

vec4 source(vec2 uv) { return texture(image, uv * scale + offset); }
