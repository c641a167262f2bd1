#include "viewer/display/picture_quad.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "embedded/picture_frag.h"
#include "embedded/tone_curves.h"
#include "viewer/inspection/zoom.h"

namespace tintype::viewer {
namespace {

constexpr int most_taps = 4;
constexpr float checker_size = 12;  // units of the interface

void set_coloring(const Shader& shader, const Coloring& coloring) {
    glUniform1f(shader.uniform("exposure_stops"), coloring.look.exposure);
    glUniform1i(shader.uniform("tone_map"), static_cast<int>(coloring.look.tone_map));
    const glm::vec4 backdrop = coloring.look.backing.premultiplied();
    glUniform4fv(shader.uniform("backdrop"), 1, &backdrop.x);
    glUniform1i(shader.uniform("has_loose_light"), coloring.look.backing.has_loose_light ? 1 : 0);
    glUniform3fv(shader.uniform("low"), 1, &coloring.low.x);
    glUniform3fv(shader.uniform("high"), 1, &coloring.high.x);
    glUniform1f(shader.uniform("id"), static_cast<float>(coloring.id));
    glUniform1i(shader.uniform("developed"), coloring.developed ? 1 : 0);

    const ColorScale& scale = coloring.scale;
    const std::span<const glm::vec3> colors = colors_of(scale.ramp);
    glUniform3fv(shader.uniform("ramp"), colors.size(), &colors.front().x);
    glUniform1i(shader.uniform("ramp_size"), colors.size());
    glUniform1i(shader.uniform("banded"), is_banded(scale.ramp) ? 1 : 0);
    glUniform2f(shader.uniform("scale"), scale.low, scale.high);
    glUniform1i(shader.uniform("logarithmic"), scale.logarithmic ? 1 : 0);
}

}  // namespace

void PictureQuad::draw(const FloatTexture& picture, const Coloring& coloring, const Placement& placement,
                       const WindowMetrics& window, const FloatTexture* reference) {
    const Rect& place = placement.place;
    const Rect drawn = overlap(place, placement.within);
    if (drawn.size.x == 0 || picture.empty()) return;

    const double texels_per_pixel = static_cast<double>(picture.size().x) / place.size.x;
    // Even at a texel's centre, rounding in a linear filter would let a very bright neighbour show.
    const bool nearest = picture.size() == place.size || (!placement.smooth && texels_per_pixel <= 0.5) ||
                         coloring.shading != Shading::light;
    const Shader& shader = shader_for(coloring.shading);
    shader.use();
    picture.bind(shader, "picture", 0, nearest ? GL_NEAREST : GL_LINEAR);
    if (reference != nullptr) reference->bind(shader, "reference", 1);
    set_coloring(shader, coloring);
    glUniform1i(shader.uniform("dithers"), coloring.look.dither && texels_per_pixel > 0.5 ? 1 : 0);

    const glm::ivec2 skipped = drawn.origin - place.origin;
    glUniform2f(shader.uniform("first_pixel"), skipped.x, skipped.y);
    glUniform2f(shader.uniform("pixel_count"), drawn.size.x, drawn.size.y);
    glUniform2f(shader.uniform("pixel_size"), 1.0f / place.size.x, 1.0f / place.size.y);
    glUniform1i(shader.uniform("taps"), std::min(static_cast<int>(std::ceil(texels_per_pixel)), most_taps));
    glUniform1f(shader.uniform("checker_size"), std::round(checker_size * window.content_scale));
    glViewport(drawn.origin.x, window.framebuffer.y - drawn.origin.y - drawn.size.y, drawn.size.x, drawn.size.y);
    shader.run();
}

const Shader& PictureQuad::shader_for(Shading shading) {
    if (const auto known = shaders_.find(shading); known != shaders_.end()) return known->second;
    const std::string choice = "#define SHADING " + std::to_string(static_cast<int>(shading)) + "\n";
    return shaders_.emplace(shading, Shader({choice, embedded::tone_curves, embedded::picture_frag})).first->second;
}

}  // namespace tintype::viewer
