#include "compare/appearance.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "compare/flip.h"
#include "compare/psnr.h"
#include "compare/ssim.h"
#include "compare/tiles.h"
#include "core/parallel.h"

namespace tintype {
namespace {

/// Whether it came from a file such as a PNG with transparency, whose colours are not multiplied by their alpha.
bool has_straight_alpha(const Picture& picture) {
    constexpr float opaque = 0.999f;  // averaging down rounds
    return !picture.linear &&
           std::ranges::any_of(picture.image.pixels, [](glm::vec4 pixel) { return pixel.a < opaque; });
}

FloatImage over_black(FloatImage linear) {
    for (glm::vec4& pixel : linear.pixels) pixel.a = 1;
    return linear;
}

/// The light of a display that shows `picture`. With `straight`, alpha is divided out, as it is for a PNG.
FloatImage displayed(const Picture& picture, Look look, bool straight) {
    if (!picture.linear) return picture.image;
    look.backing = picture.backing;
    const Image bytes = picture.backing.color ? develop(picture.foreground, look)
                        : straight            ? develop(picture.image, look)
                                              : develop(over_black(picture.image), look);
    FloatImage light = to_float(bytes, true);
    for (size_t i = 0; i < light.pixels.size(); ++i) {
        if (!has_finite_colour(picture.image.pixels[i]))
            light.pixels[i] = glm::vec4(std::numeric_limits<float>::quiet_NaN());
    }
    return light;
}

void encode_as_srgb(FloatImage& image) {
    constexpr size_t grain = 4096;
    const auto encode = [&](size_t i) {
        for (int channel = 0; channel < 3; ++channel) {
            float& value = image.pixels[i][channel];
            value = value <= 0.0031308f ? 12.92f * value : 1.055f * std::pow(value, 1 / 2.4f) - 0.055f;
        }
    };
    for_each_index(image.pixels.size(), encode, grain);
}

}  // namespace

Look saved_look(const Picture& image, const Picture& reference) {
    return reference.look.value_or(image.look.value_or(Look{.dither = false}));
}

void develop_linear(Picture& image, Picture& reference, const Look& look) {
    const bool straight = has_straight_alpha(image) || has_straight_alpha(reference);
    for (Picture* picture : {&image, &reference}) {
        if (!picture->linear) continue;
        *picture = {.image = displayed(*picture, look, straight),
                    .precision = byte_precision,
                    .linear = false,
                    .resized = picture->resized,
                    .developed = true};
    }
}

Appearance measure_appearance(const Picture& image, const Picture& reference, const Look& look) {
    const bool straight = has_straight_alpha(image) || has_straight_alpha(reference);
    FloatImage ours = displayed(image, look, straight), theirs = displayed(reference, look, straight);
    const bool is_hdr = image.linear && reference.linear;
    const double flip = is_hdr ? hdr_flip(image.image, reference.image) : ldr_flip(ours, theirs);
    encode_as_srgb(ours);
    encode_as_srgb(theirs);
    return {.flip = flip, .is_hdr_flip = is_hdr, .psnr = psnr(ours, theirs), .ssim = ssim(ours, theirs)};
}

}  // namespace tintype
