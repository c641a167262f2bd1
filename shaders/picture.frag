// A texture in the colours of a Coloring (viewer/inspection/coloring.h). Follows SHADING and tone_curves.glsl.

#define LIGHT 0  // as `develop` (image/tone_map.h) would write it, over a checkerboard
#define VECTOR 1
#define FALSE_COLOR 2
#define ERROR 3
#define SIGNED_ERROR 4
#define OUTLINE 5

uniform sampler2D picture;  // linear and premultiplied
uniform sampler2D reference;

// In the window's pixels, of which the viewport has `pixel_count`, from `first_pixel` of the picture's.
uniform vec2 first_pixel, pixel_count;
uniform vec2 pixel_size;  // as a share of the picture
uniform int taps;         // along each side of a pixel; more than one when the picture is shrunk
uniform float checker_size;

uniform float exposure_stops;
uniform int tone_map;
uniform vec4 backdrop;
uniform bool has_loose_light, dithers;
uniform vec3 low, high;
uniform bool developed;
uniform float id;

uniform vec3 ramp[16];
uniform int ramp_size;
uniform vec2 scale;  // the values at the ramp's ends
uniform bool banded, logarithmic;

in vec2 position;
out vec4 color;

vec2 pixel;

vec4 box_filtered(sampler2D image) {
    if (taps == 1) return textureLod(image, pixel * pixel_size, 0.0);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps * taps; ++i) {
        vec2 offset = (vec2(i % taps, i / taps) + 0.5) / float(taps) - 0.5;
        sum += textureLod(image, (pixel + offset) * pixel_size, 0.0);
    }
    return sum / float(taps * taps);
}

float luminance(vec3 linear) { return dot(linear, vec3(0.2126, 0.7152, 0.0722)); }

vec4 displayed(vec4 linear) { return to_picture(linear, exposure_stops, tone_map, backdrop, has_loose_light); }

vec3 checkerboard() {
    ivec2 square = ivec2(pixel / checker_size);
    return vec3(((square.x + square.y) & 1) == 0 ? 0.4 : 0.6);
}

float share_of(float value) {
    if (!(value > scale.x)) return 0.0;
    return min(logarithmic ? log(value / scale.x) / log(scale.y / scale.x) : (value - scale.x) / (scale.y - scale.x), 1.0);
}

vec3 ramp_color(float share) {
    if (banded) return ramp[min(int(share * float(ramp_size)), ramp_size - 1)];
    float along = share * float(ramp_size - 1);
    int below = min(int(along), ramp_size - 2);
    return mix(ramp[below], ramp[below + 1], along - float(below));
}

// By channel. Its square is the error image of compare/compare.h.
vec3 relative_error(vec4 linear) {
    vec4 shown = displayed(linear);
    vec3 own = developed ? decode_srgb(shown.rgb) * shown.a : linear.rgb + (1.0 - linear.a) * backdrop.rgb;
    vec3 other = box_filtered(reference).rgb;
    return (own - other) * inversesqrt(other * other + 0.01);
}

float dither(vec4 value) {
    vec4 left = textureLod(picture, (pixel - vec2(1.0, 0.0)) * pixel_size, 0.0);
    vec4 above = textureLod(picture, (pixel - vec2(0.0, 1.0)) * pixel_size, 0.0);
    return dithers && has_gradient(value, left, above) ? dither_at(int(pixel.x), int(pixel.y)) : 0.0;
}

vec3 shaded(vec4 value) {
#if SHADING == LIGHT
    vec4 shown = displayed(value);
    return mix(checkerboard(), shown.rgb, shown.a) + dither(value) / 255.0;
#elif SHADING == VECTOR
    return value.a > 0.0 ? clamp((value.rgb - low) / (high - low), 0.0, 1.0) : vec3(0.0);
#elif SHADING == FALSE_COLOR
    return value.a > 0.0 ? ramp_color(share_of(luminance(value.rgb))) : vec3(0.0);
#elif SHADING == ERROR
    return ramp_color(share_of(length(relative_error(value)) / sqrt(3.0)));
#elif SHADING == OUTLINE
    float reach = checker_size / 6.0, inside = 0.0;
    for (int i = 0; i < 9; ++i) inside += float(textureLod(picture, (pixel + reach * vec2(i % 3 - 1, i / 3 - 1)) * pixel_size, 0.0).x == id);
    if (inside == 0.0 || textureLod(picture, pixel * pixel_size, 0.0).x == id) discard;
    return vec3(1.0, 0.62, 0.15);
#else
    float error = luminance(relative_error(value));
    return ramp_color(0.5 + (error < 0.0 ? -0.5 : 0.5) * share_of(abs(error)));
#endif
}

void main() {
    pixel = first_pixel + floor(position * pixel_count) + 0.5;
    color = vec4(shaded(box_filtered(picture)), 1.0);
}
