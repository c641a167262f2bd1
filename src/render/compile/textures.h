#pragma once

#include <vector>

#include "render/compile/scene_data.h"

namespace tintype {

/// Turns the Scene's graphs of textures into the programs that kernel/texture.h runs, each once.
class TextureCompiler {
public:
    TextureCompiler(const Scene& scene, MaterialData& data);

    /// Returns the first step, or `none` for `none`. Throws Error for a graph that is too large.
    uint32_t compile(TextureId texture);
    kernel::InputRecord compile(const Input& input);
    kernel::ReliefRecord compile(const Relief& relief);

private:
    void emit(const Input& input, int depth, int nesting);
    kernel::TextureStep image_step(const ImageTexture& texture);
    float texel_size(uint32_t first_step) const;

    const Scene& scene_;
    MaterialData& data_;
    std::vector<uint32_t> programs_, images_;  // by the Scene's indices; `none` until needed
    size_t program_start_ = 0;
};

}  // namespace tintype
