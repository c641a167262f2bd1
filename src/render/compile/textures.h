#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "render/compile/scene_data.h"

namespace tintype {

inline bool is_constant(const Input& input) { return input.texture == none || input.is_zero(); }

/// Turns the Scene's graphs of textures into the programs that kernel/materials/texture.h runs, equal ones once. Throws
/// Error for a graph or a material that is too large.
class TextureCompiler {
public:
    TextureCompiler(const Scene& scene, MaterialData& data);

    kernel::TexturedValue value(const Input& input);

    /// Starts a new run of slots, which the inputs and reliefs that follow share.
    void begin_material();
    Range slots() const;

    kernel::InputRecord input(const Input& input);
    kernel::ReliefRecord relief(const Relief& relief);

private:
    uint32_t program(TextureId texture);
    uint32_t share_last_program();
    void emit(const Input& input, int depth, int nesting);
    kernel::TextureStep image_step(const ImageTexture& texture);
    int16_t add_slot(kernel::TextureSlot slot);
    float texel_size(uint32_t first_step) const;

    const Scene& scene_;
    MaterialData& data_;
    std::vector<uint32_t> programs_, images_;  // by the Scene's indices; `none` until needed
    std::multimap<std::tuple<uint32_t, float, float>, uint32_t> by_first_lookup_;  // its image, and its offset in uv
    size_t program_start_ = 0, first_slot_ = 0;
};

}  // namespace tintype
