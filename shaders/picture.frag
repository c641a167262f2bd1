// The running average as `develop` (image/tone_map.h) would write it, over a checkerboard. Follows tone_curves.glsl.

uniform sampler2D picture;  // linear and premultiplied
uniform int taps;           // along each side of a window pixel; more than one when the picture is shrunk
uniform vec2 pixel_size;    // of the window, as a share of the picture
uniform float checker_size;
uniform float exposure_stops;
uniform int tone_map;

in vec2 position;
out vec4 color;

vec4 box_filtered() {
    if (taps == 1) return textureLod(picture, position, 0.0);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps * taps; ++i) {
        vec2 offset = (vec2(i % taps, i / taps) + 0.5) / float(taps) - 0.5;
        sum += textureLod(picture, position + offset * pixel_size, 0.0);
    }
    return sum / float(taps * taps);
}

vec3 checkerboard() {
    ivec2 square = ivec2(position / (pixel_size * checker_size));
    return vec3(((square.x + square.y) & 1) == 0 ? 0.4 : 0.6);
}

void main() {
    vec4 linear = box_filtered();
    float alpha = clamp(linear.a, 0.0, 1.0);
    vec3 straight = linear.rgb / (alpha > 0.0 ? alpha : 1.0);
    color = vec4(mix(checkerboard(), to_display(straight, exposure_stops, tone_map), alpha), 1.0);
}
