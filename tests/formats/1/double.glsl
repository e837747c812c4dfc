vec4 recolor(vec4 c) { return c * 2.0; }
