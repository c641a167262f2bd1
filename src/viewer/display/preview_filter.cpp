#include "viewer/display/preview_filter.h"

#include <cmath>

#include "embedded/preview_filter_frag.h"

namespace tintype::viewer {
namespace {

constexpr float tolerance = 5;  // standard deviations, at full strength

Shader pass(std::string_view name) { return Shader({"#define PASS ", name, "\n", embedded::preview_filter_frag}); }

}  // namespace

PreviewFilter::PreviewFilter()
    : divide_(pass("DIVIDE")), gather_(pass("GATHER")), spread_(pass("SPREAD")), finish_(pass("FINISH")) {}

void PreviewFilter::run(const FloatTexture& picture, const Settings& settings) {
    const auto run_pass = [&](const Shader& shader, int stride) {
        shader.use();
        picture.bind(shader, "picture", 0);
        albedo.bind(shader, "albedo", 1);
        surface.bind(shader, "surface", 2);
        light_[last_].bind(shader, "light", 3);
        glUniform1i(shader.uniform("stride"), stride);
        glUniform1f(shader.uniform("white"), std::exp2(-settings.exposure));
        glUniform1f(shader.uniform("tolerance"), tolerance);
        glUniform1f(shader.uniform("strength"), settings.strength);
        last_ = 1 - last_;
        light_[last_].fill(picture.size(), shader);
    };
    run_pass(divide_, 1);
    run_pass(gather_, 1);
    for (int i = 1; i < settings.passes; ++i) run_pass(i + 1 < settings.passes ? spread_ : finish_, 1 << i);
}

}  // namespace tintype::viewer
