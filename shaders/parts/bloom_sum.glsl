// A tight, a middling and a wide blur make a bright core with a long skirt, as a lens does.
vec4 tight(vec2 uv);
vec4 middling(vec2 uv);
vec4 wide(vec2 uv);

vec4 source(vec2 uv) { return (tight(uv) + middling(uv) + wide(uv)) / 3.0; }
