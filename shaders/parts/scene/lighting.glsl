// Lights, sky and haze, all in linear light.

vec3 ng_light_color(int light) { return linear_from_srgb(ng_light_colors[light].rgb) * ng_light_colors[light].a; }

// The way to a light in xyz, and in w how much of it is left this far away.
vec4 ng_to_light(int light, vec3 p) {
    vec4 place = ng_light_places[light], axis = ng_light_axes[light];
    if (place.w == 0.0) return vec4(unit(axis.xyz), 1.0);
    float spans = axis.w > 0.0 ? distance(place.xyz, p) / axis.w : 0.0;
    return vec4(unit(place.xyz - p), 1.0 / (1.0 + spans * spans));
}

// The sky in one direction; `blur` runs from 0, sharp, to 1, as a matte surface sees it.
vec3 ng_sky(vec3 way, float blur) {
    if (ng_has_sky_image) {
        float widest = log2(float(textureSize(ng_sky_image, 0).y)) - 2.0, level = max(widest, 0.0) * blur;
        float margin = 0.5 * exp2(level) / float(textureSize(ng_sky_image, 0).y);
        vec2 uv = vec2(angle_of(vec2(-way.z, way.x)) / TAU, asin(clamp(way.y, -1.0, 1.0)) / PI) + 0.5;
        vec4 seen = textureLod(ng_sky_image, vec2(uv.x, clamp(uv.y, margin, 1.0 - margin)), level);
        if (seen.a > 0.0) return linear_from_srgb(seen.rgb);
    }
    float height = mix(1.0 - exp(-4.0 * abs(way.y)), 0.8 * abs(way.y), blur);
    vec3 sky = linear_from_srgb(mix(ng_horizon, way.y > 0.0 ? ng_zenith : ng_ground, height));
    for (int light = 0; light < TD_NUM_LIGHTS; light++) {
        float off = 1.0 - dot(way, unit(ng_light_axes[light].xyz)), is_sun = 1.0 - ng_light_places[light].w;
        sky += ng_light_color(light) * ng_glow * is_sun * (1.0 - blur) * (0.12 * exp(-5.0 * off) + 0.3 * exp(-60.0 * off));
    }
    return sky;
}

// How much of a place is lost in the haze, which thins with height.
float ng_hazed(vec3 p) {
    float from = ng_haze_falloff * ng_eye[3].y, rise = ng_haze_falloff * p.y - from;
    float mean = abs(rise) > 1e-2 ? (exp(min(-from, 30.0)) - exp(min(-from - rise, 30.0))) / rise : exp(min(-from - 0.5 * rise, 30.0));
    return 1.0 - exp(-ng_haze * distance(p, ng_eye[3].xyz) * mean);
}

// Haze has the colour of the sky behind it, or below the horizon of the horizon.
vec3 ng_through_haze(vec3 linear, vec3 p) {
    vec3 way = -ng_to_camera(p);
    return mix(linear, ng_sky(unit(vec3(way.x, max(way.y, 0.0), way.z)), 0.0), ng_hazed(p));
}

struct TDPhongResult { vec3 diffuse, specular, specular2; float shadowStrength; };

TDPhongResult TDLighting(int light, vec3 p, vec3 n, float shadow, vec3 shade, vec3 to_camera, float shininess, float shininess2) {
    vec4 way = ng_to_light(light, p);
    float facing = max(dot(n, way.xyz), 0.0), lost = shadow * (1.0 - ng_shadow(light, p, n));
    float aligned = max(dot(n, unit(way.xyz + to_camera)), 1e-6);
    vec3 arriving = ng_light_colors[light].rgb * ng_light_colors[light].a * way.w * mix(vec3(1.0), shade, lost);
    vec3 glint = arriving * float(facing > 0.0);
    return TDPhongResult(arriving * facing, glint * pow(aligned, shininess), glint * pow(aligned, shininess2), lost);
}
