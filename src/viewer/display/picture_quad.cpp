#include "viewer/display/picture_quad.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "embedded/picture_frag.h"
#include "embedded/picture_vert.h"
#include "embedded/tone_curves.h"

namespace tintype::viewer {
namespace {

constexpr int most_taps = 4;
constexpr float checker_size = 12;  // units of the interface

[[noreturn]] void throw_log(const GlObject& object, PFNGLGETSHADERINFOLOGPROC get_log) {
    std::array<char, 1024> log{};
    get_log(object.name(), log.size(), nullptr, log.data());
    throw Error({.cause = "OpenGL rejected the display's shader: " + std::string(trim(log.data())),
                 .fix = "update the graphics driver, or use `tintype render`"});
}

GlObject compile(GLenum stage, const std::string& body) {
    GlObject shader = GlObject::shader(stage);
    const std::array<const char*, 2> parts{"#version 330 core\n", body.c_str()};
    glShaderSource(shader.name(), parts.size(), parts.data(), nullptr);
    glCompileShader(shader.name());
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) throw_log(shader, glGetShaderInfoLog);
    return shader;
}

GlObject link_program() {
    const GlObject vertex = compile(GL_VERTEX_SHADER, std::string(embedded::picture_vert));
    const GlObject fragment =
        compile(GL_FRAGMENT_SHADER, std::string(embedded::tone_curves).append(embedded::picture_frag));
    GlObject program = GlObject::program();
    glAttachShader(program.name(), vertex.name());
    glAttachShader(program.name(), fragment.name());
    glLinkProgram(program.name());
    GLint linked = GL_FALSE;
    glGetProgramiv(program.name(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) throw_log(program, glGetProgramInfoLog);
    return program;
}

}  // namespace

PictureQuad::PictureQuad() : program_(link_program()) {}

void PictureQuad::draw(const PictureTexture& picture, bool is_preview, const Look& look, const Rect& place,
                       const WindowMetrics& window) const {
    const double texels_per_pixel = static_cast<double>(picture.size().x) / place.size.x;
    // Even at a texel's centre, rounding in a linear filter would let a very bright neighbour show.
    const bool nearest = picture.size() == place.size || (!is_preview && texels_per_pixel <= 0.5);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, picture.texture());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);

    const auto uniform = [&](const char* name) { return glGetUniformLocation(program_.name(), name); };
    glUseProgram(program_.name());
    glUniform1i(uniform("taps"), std::min(static_cast<int>(std::ceil(texels_per_pixel)), most_taps));
    glUniform2f(uniform("pixel_size"), 1.0f / place.size.x, 1.0f / place.size.y);
    glUniform1f(uniform("checker_size"), std::round(checker_size * window.content_scale));
    glUniform1f(uniform("exposure_stops"), look.exposure);
    glUniform1i(uniform("tone_map"), static_cast<int>(look.tone_map));

    glDisable(GL_DITHER);
    glViewport(place.origin.x, window.framebuffer.y - place.origin.y - place.size.y, place.size.x, place.size.y);
    glBindVertexArray(no_vertices_.name());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace tintype::viewer
