#include "viewer/display/preview_filter.h"

#include <cmath>
#include <vector>

#include "embedded/preview_filter_frag.h"

namespace tintype::viewer {
namespace {

constexpr float tolerance = 5;  // standard deviations

struct Taps {
    int stride;
    bool straight = true, diagonal = true;
};

std::vector<Taps> spreads_for(PreviewFilter::Reach reach) {
    if (reach == PreviewFilter::Reach::sparse)
        return {{.stride = 2, .straight = false}, {.stride = 5, .diagonal = false}};
    if (reach == PreviewFilter::Reach::near) return {{2}, {4}};
    return {{2}, {4}, {8}};
}

Shader pass(std::string_view name) { return Shader({"#define PASS ", name, "\n", embedded::preview_filter_frag}); }

}  // namespace

PreviewFilter::PreviewFilter()
    : divide_(pass("DIVIDE")), gather_(pass("GATHER")), spread_(pass("SPREAD")), finish_(pass("FINISH")) {}

void PreviewFilter::run(const FloatTexture& picture, const Settings& settings) {
    const auto run_pass = [&](const Shader& shader, const Taps& taps) {
        shader.use();
        picture.bind(shader, "picture", 0);
        albedo.bind(shader, "albedo", 1);
        surface.bind(shader, "surface", 2);
        light_[last_].bind(shader, "light", 3);
        glUniform1i(shader.uniform("stride"), taps.stride);
        glUniform1i(shader.uniform("straight"), taps.straight ? 1 : 0);
        glUniform1i(shader.uniform("diagonal"), taps.diagonal ? 1 : 0);
        glUniform1f(shader.uniform("white"), std::exp2(-settings.exposure));
        glUniform1f(shader.uniform("tolerance"), tolerance);
        glUniform1f(shader.uniform("strength"), settings.strength);
        glUniform1i(shader.uniform("has_shadows"), settings.has_shadows ? 1 : 0);
        last_ = 1 - last_;
        light_[last_].fill(picture.size(), shader);
    };
    run_pass(divide_, {1});
    run_pass(gather_, {1});
    const std::vector<Taps> spreads = spreads_for(settings.reach);
    for (const Taps& taps : spreads) run_pass(&taps == &spreads.back() ? finish_ : spread_, taps);
}

}  // namespace tintype::viewer
