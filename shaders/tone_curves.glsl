// Tone curves, in the subset that GLSL and GLM share: the viewer's shader and `develop` compile this same text.
// So: no swizzles, no `out` parameters, an `f` on every literal, and a vector exponent for a vector's `pow`.
// Colours have Rec. 709 primaries. Matrices are written a column to a line.

// IEC 61966-2-1.
float encode_srgb_channel(float linear) {
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * pow(linear, 1.0f / 2.4f) - 0.055f;
}

vec3 encode_srgb(vec3 linear) {
    vec3 v = clamp(linear, 0.0f, 1.0f);
    return vec3(encode_srgb_channel(v.x), encode_srgb_channel(v.y), encode_srgb_channel(v.z));
}

float decode_srgb_channel(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : pow((encoded + 0.055f) / 1.055f, 2.4f);
}

vec3 decode_srgb(vec3 v) { return vec3(decode_srgb_channel(v.x), decode_srgb_channel(v.y), decode_srgb_channel(v.z)); }

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial fit of its sigmoid. The result is already display-encoded.
vec3 agx_encoded(vec3 linear) {
    // Drawing the primaries in before the curve is what makes bright colours fade to white.
    const mat3 inset = mat3(0.8424791f, 0.0423282f, 0.0423757f,
                            0.0784336f, 0.8784686f, 0.0784336f,
                            0.0792237f, 0.0791661f, 0.8791430f);
    const mat3 outset = mat3( 1.1968790f, -0.0528969f, -0.0529716f,
                             -0.0980209f,  1.1519031f, -0.0980435f,
                             -0.0990297f, -0.0989612f,  1.1510737f);
    const float stops_below_grey = 10.0f, stops_above_grey = 6.5f;

    vec3 stops = log2(max(inset * linear, 1e-10f) / 0.18f);
    vec3 x = clamp((stops + stops_below_grey) / (stops_below_grey + stops_above_grey), 0.0f, 1.0f);
    vec3 curve = (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x - 0.00232f;
    return clamp(outset * curve, 0.0f, 1.0f);
}

// Stephen Hill's fit of the ACES 1 rendering and sRGB output transforms.
vec3 aces(vec3 linear) {
    const mat3 to_rendering_space = mat3(0.59719f, 0.07600f, 0.02840f,
                                         0.35458f, 0.90834f, 0.13383f,
                                         0.04823f, 0.01566f, 0.83777f);
    const mat3 to_rec709 = mat3( 1.60475f, -0.10208f, -0.00327f,
                                -0.53108f,  1.10813f, -0.07276f,
                                -0.07367f, -0.00605f,  1.07602f);

    // ACES is graded for a dark room. Real-time engines brighten its input by 1 / 0.6, and we match them.
    vec3 v = to_rendering_space * (linear / 0.6f);
    return to_rec709 * ((v * (v + 0.0245786f) - 0.000090537f) / (v * (0.983729f * v + 0.4329510f) + 0.238081f));
}

// Khronos PBR Neutral: under white light of 1, a dielectric shows its base colour unchanged up to 0.8.
vec3 pbr_neutral(vec3 linear) {
    const float fresnel = 0.04f;  // what a dielectric reflects head-on, which is taken off again
    const float knee = 0.8f - fresnel;
    const float desaturation = 0.15f;

    float least = min(linear.x, min(linear.y, linear.z));
    vec3 v = linear - (least < 2.0f * fresnel ? least - least * least / (4.0f * fresnel) : fresnel);
    float peak = max(v.x, max(v.y, v.z));
    if (peak <= knee) return v;

    float compressed = 1.0f - (1.0f - knee) * (1.0f - knee) / (peak + 1.0f - 2.0f * knee);
    return mix(vec3(compressed), v * (compressed / peak), 1.0f / (desaturation * (peak - compressed) + 1.0f));
}

// Linear light, not premultiplied, to sRGB-encoded values from 0 to 1. `tone_map` is a ToneMap (image/tone_map.h).
vec3 to_display(vec3 linear, float exposure_stops, int tone_map) {
    vec3 exposed = clamp(linear * exp2(exposure_stops), 0.0f, 1e12f);  // the curves square it
    if (tone_map == 0) return agx_encoded(exposed);
    if (tone_map == 1) return encode_srgb(aces(exposed));
    if (tone_map == 2) return encode_srgb(pbr_neutral(exposed));
    return encode_srgb(exposed);
}

// A premultiplied pixel as sRGB with straight alpha. The last two are a Backing's; the backdrop's w is 0 if it has none.
vec4 to_picture(vec4 linear, float exposure_stops, int tone_map, vec4 backdrop, bool has_loose_light) {
    // The curves are not linear, so they must see the surface's own colour, or edges would come out dark. Light that
    // is brighter than its alpha can carry has to cover more.
    float alpha = clamp(linear.w, 0.0f, 1.0f);
    float peak = max(linear.x, max(linear.y, linear.z)) * exp2(exposure_stops);
    float carrier = has_loose_light ? clamp(peak, alpha, 1.0f) : alpha;
    vec3 shown = to_display(vec3(linear) / (carrier > 0.0f ? carrier : 1.0f), exposure_stops, tone_map);
    if (backdrop.w == 0.0f || alpha == 1.0f) return vec4(shown, carrier);
    return vec4(encode_srgb(decode_srgb(shown) * carrier + vec3(backdrop) * (1.0f - alpha)), 1.0f);
}

// A flat colour has no bands to hide, and stays flat. Only a gentle slope needs dithering.
bool has_gradient(vec4 own, vec4 left, vec4 above) {
    float rise = length(own - left) + length(own - above);
    return rise > 1e-5f * length(own) && rise < 0.1f * length(own);
}

// What to add before rounding, in steps. It is Roberts's R2 sequence, which has little at low frequencies. It stays
// under half a step, so a value that needs no rounding is exact.
float dither_at(int x, int y) {
    int place = ((x & 4095) * 49471 + (y & 4095) * 37345) & 65535;
    return 0.96f * (float(place) / 65536.0f - 0.5f);
}
