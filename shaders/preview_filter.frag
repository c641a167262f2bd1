// The passes of the preview filter, one of which PASS names. It is an edge-avoiding a-trous wavelet filter (Dammertz
// et al. 2010) of the light that reaches each surface, steered by variance as in SVGF (Schied et al. 2017), on 3x3 taps.

#define DIVIDE 0  // the picture by the albedo, so that textures stay sharp
#define GATHER 1  // the nearest neighbours, and measure their variance
#define SPREAD 2  // over taps that are `stride` apart
#define FINISH 3  // spread once more, and multiply by the albedo again

uniform sampler2D picture;
uniform sampler2D albedo;
uniform sampler2D surface;  // FilmLayer::guide: the normal, and the depth or 0
uniform sampler2D light;    // from the last pass; alpha is negative where a pixel is to be left alone
uniform int stride;
uniform bool straight, diagonal;  // which four of the eight neighbours are taps
uniform float white;      // the luminance that the exposure takes to 1
uniform float tolerance;  // in standard deviations
uniform float strength;
uniform bool has_shadows;

out vec4 result;

ivec2 here;

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec4 fetch(sampler2D image, ivec2 offset) {
    return texelFetch(image, clamp(here + offset, ivec2(0), textureSize(image, 0) - 1), 0);
}

vec3 reflectance() { return fetch(albedo, ivec2(0)).rgb + 0.03; }

#if PASS == DIVIDE

float is_level(ivec2 offset, float level) {
    return float(abs(luminance(fetch(picture, offset).rgb) - level) < 0.02 * level);
}

// Alpha is the albedo's luminance. A lamp differs from a firefly in reflecting nothing, or in having
// neighbours of just its brightness.
void main() {
    here = ivec2(gl_FragCoord.xy);
    vec3 color = fetch(picture, ivec2(0)).rgb, divisor = reflectance();
    float level = luminance(color);
    float alike = is_level(ivec2(1, 0), level) + is_level(ivec2(-1, 0), level) + is_level(ivec2(0, 1), level) +
                  is_level(ivec2(0, -1), level);
    bool is_lamp = level > white && (alike >= 2.0 || luminance(divisor) < 0.035);
    result = vec4(color / divisor, is_lamp || fetch(surface, ivec2(0)).w <= 0.0 ? -1.0 : luminance(divisor));
}

#else

vec4 own_light, own_surface;
vec3 sum = vec3(0.0);
float total = 0.0, squared_weights = 0.0, second_moment = 0.0;

#if PASS == GATHER
// Light divided by a darker albedo must not brighten its neighbour, and a firefly counts for a few times white at most.
float light_weight(vec4 tap) {
    return min(tap.a / own_light.a, 1.0) * min(12.0 * white / (luminance(tap.rgb) * tap.a + 1e-30), 1.0);
}
float moment_of(vec4 tap, float weight) { return weight * luminance(tap.rgb) * luminance(tap.rgb); }
#else
// The same in both directions, so that the picture keeps its brightness.
float light_weight(vec4 tap) {
    float apart = luminance(tap.rgb - own_light.rgb);
    float weight = 1.0 / (1.0 + apart * apart / (tolerance * tolerance * abs(tap.a + own_light.a) + 1e-30));
    return weight * weight;
}
float moment_of(vec4 tap, float weight) { return weight * weight * tap.a; }
#endif

void add(vec4 tap, float weight) {
    weight = tap.a < 0.0 ? 0.0 : weight * light_weight(tap);
    sum += weight * tap.rgb;
    total += weight;
    squared_weights += weight * weight;
    second_moment += moment_of(tap, weight);
}

// `rise` is how far the tap's depth is from the pixel's, and `slope` how far it could be on the same plane.
float surface_weight(vec3 normal, float rise, float slope) {
    float facing = max(1.0 - 3.0 * dot(normal - own_surface.xyz, normal - own_surface.xyz), 0.0);
    float level = clamp(2.0 - rise / (2.0 * slope + 0.004 * float(stride) * own_surface.w), 0.0, 1.0);
    return max(facing * facing * level, 0.04 / float(stride));  // or what is a pixel thin would stay as it is
}

// Opposite taps tell the surface's slope: at an edge, the nearer of them in depth is on the pixel's own side.
void add_pair(ivec2 direction, float weight) {
    ivec2 offset = direction * stride;
    vec4 a = fetch(surface, offset), b = fetch(surface, -offset);
    vec2 rises = abs(vec2(a.w, b.w) - own_surface.w);
    float slope = min(min(rises.x, rises.y), 0.03 * float(stride) * own_surface.w);
    add(fetch(light, offset), weight * surface_weight(a.xyz, rises.x, slope));
    add(fetch(light, -offset), weight * surface_weight(b.xyz, rises.y, slope));
}

// Alpha is the variance of the result's luminance.
vec4 filtered() {
    add(own_light, 1.0);
    if (straight) {
        add_pair(ivec2(1, 0), 0.8);
        add_pair(ivec2(0, 1), 0.8);
    }
    if (diagonal) {
        add_pair(ivec2(1, 1), 0.6);
        add_pair(ivec2(1, -1), 0.6);
    }
    vec3 mean = sum / total;
#if PASS == GATHER
    float variance = max(second_moment / total - luminance(mean) * luminance(mean), 0.0);
    return vec4(mean, variance * squared_weights / (total * total));
#else
    return vec4(mean, second_moment / (total * total));
#endif
}

// A floor that catches shadows is background, and has no guides. Its shadows are soft, so a plain mean will do.
vec4 smoothed_background() {
    vec4 all = vec4(0.0);
    float count = 0.0;
    for (int i = 0; i < 25; ++i) {
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        float weight = float(fetch(surface, offset).w <= 0.0);
        all += weight * fetch(picture, offset);
        count += weight;
    }
    return all / count;
}

void main() {
    here = ivec2(gl_FragCoord.xy);
    own_light = fetch(light, ivec2(0));
    own_surface = fetch(surface, ivec2(0));
    result = own_light.a < 0.0 ? own_light : filtered();
#if PASS == FINISH
    vec4 plain = fetch(picture, ivec2(0));
    vec3 smoothed = result.rgb * reflectance();
    bool usable = own_light.a >= 0.0 && luminance(smoothed) < 1e30;  // which a NaN is not
    result = usable ? vec4(mix(plain.rgb, smoothed, strength), plain.a) : plain;
    if (has_shadows && own_surface.w <= 0.0) result = mix(plain, smoothed_background(), strength);
#endif
}

#endif
