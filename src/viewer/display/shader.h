#pragma once

#include <initializer_list>
#include <string_view>

#include "viewer/display/gl_object.h"

namespace tintype::viewer {

/// A fragment shader, run over the viewport. `position` runs from (0, 0) at the viewport's top left to (1, 1).
class Shader {
public:
    /// Joins the parts into one source. Throws Error if it does not compile.
    explicit Shader(std::initializer_list<std::string_view> parts);

    /// Must precede setting its uniforms, and `run`.
    void use() const { glUseProgram(program_.name()); }
    GLint uniform(const char* name) const { return glGetUniformLocation(program_.name(), name); }
    void run() const;

private:
    GlObject program_ = GlObject::program();
    GlObject no_vertices_ = GlObject::vertex_array();
};

}  // namespace tintype::viewer
