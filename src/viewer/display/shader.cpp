#include "viewer/display/shader.h"

#include <array>
#include <string>

#include "core/error.h"
#include "core/text.h"
#include "embedded/picture_vert.h"

namespace tintype::viewer {
namespace {

[[noreturn]] void throw_log(const GlObject& object, PFNGLGETSHADERINFOLOGPROC get_log) {
    std::array<char, 1024> log{};
    get_log(object.name(), log.size(), nullptr, log.data());
    throw Error({.cause = "OpenGL rejected the display's shader: " + std::string(trim(log.data())),
                 .fix = "update the graphics driver, or use `tintype render`"});
}

GlObject compile(GLenum stage, std::initializer_list<std::string_view> parts) {
    std::string source = "#version 330 core\n";
    for (const std::string_view part : parts) source += part;
    GlObject shader = GlObject::shader(stage);
    const char* text = source.c_str();
    glShaderSource(shader.name(), 1, &text, nullptr);
    glCompileShader(shader.name());
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) throw_log(shader, glGetShaderInfoLog);
    return shader;
}

}  // namespace

Shader::Shader(std::initializer_list<std::string_view> parts) {
    const GlObject vertex = compile(GL_VERTEX_SHADER, {embedded::picture_vert});
    const GlObject fragment = compile(GL_FRAGMENT_SHADER, parts);
    glAttachShader(program_.name(), vertex.name());
    glAttachShader(program_.name(), fragment.name());
    glLinkProgram(program_.name());
    GLint linked = GL_FALSE;
    glGetProgramiv(program_.name(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) throw_log(program_, glGetProgramInfoLog);
}

void Shader::run() const {
    glDisable(GL_DITHER);
    glBindVertexArray(no_vertices_.name());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace tintype::viewer
