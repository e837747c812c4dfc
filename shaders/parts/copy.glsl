vec4 image(vec2 uv);

vec4 source(vec2 uv) { return image(uv); }
