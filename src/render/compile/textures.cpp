#include "render/compile/textures.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"

namespace tintype {
namespace {

using kernel::TextureStep;

constexpr int max_steps = 1024;

TextureStep mapped_step(TextureStep::Kind kind, const UvMapping& mapping) {
    return {.kind = kind,
            .uv_set = static_cast<uint8_t>(mapping.set < max_uv_sets ? mapping.set : 0),
            .uv_transform = mapping.transform};
}

}  // namespace

TextureCompiler::TextureCompiler(const Scene& scene, MaterialData& data)
    : scene_(scene), data_(data), programs_(scene.textures.size(), none), images_(scene.images.size(), none) {}

uint32_t TextureCompiler::compile(TextureId texture) {
    if (texture == none) return none;
    if (programs_[texture] == none) {
        program_start_ = data_.texture_steps.size();
        emit({1, texture}, 0, 0);
        data_.texture_steps.back().last = true;
        programs_[texture] = static_cast<uint32_t>(program_start_);
    }
    return programs_[texture];
}

kernel::InputRecord TextureCompiler::compile(const Input& input) {
    return {input.factor, input.is_zero() ? none : compile(input.texture)};
}

kernel::ReliefRecord TextureCompiler::compile(const Relief& relief) {
    const kernel::InputRecord height = compile(relief.height);
    return {.height = height,
            .height_step = height.texture == none ? 0 : texel_size(height.texture) / 16,
            .normal_map = compile(relief.normal_map),
            .normal_scale = relief.normal_scale,
            .mirror_away_facing = relief.mirror_away_facing,
            .self_shadowing = relief.self_shadowing};
}

/// `depth` counts the values that are already on the stack.
void TextureCompiler::emit(const Input& input, int depth, int nesting) {
    std::vector<TextureStep>& steps = data_.texture_steps;
    if (depth > TextureStep::max_stack || nesting > max_steps || steps.size() - program_start_ > max_steps) {
        throw Error({"", fmt::format("a texture is built of more than {} others, or nests them too deeply", max_steps),
                     "bake it into an image"});
    }
    TextureStep step;
    if (input.texture != none) {
        const Texture& texture = scene_.textures[input.texture];
        if (const auto* image = std::get_if<ImageTexture>(&texture)) {
            if (image->image != none) step = image_step(*image);
        } else if (const auto* checker = std::get_if<CheckerTexture>(&texture)) {
            step = mapped_step(TextureStep::Kind::checker, checker->mapping);
        } else if (const auto* colors = std::get_if<VertexColorTexture>(&texture)) {
            step = {.kind = TextureStep::Kind::vertex_color, .channel = colors->channel};
        } else if (const auto* product = std::get_if<ProductTexture>(&texture)) {
            emit(product->a, depth, nesting + 1);
            emit(product->b, depth + 1, nesting + 1);
            step.kind = TextureStep::Kind::multiply;
        } else {
            const auto& mix = std::get<MixTexture>(texture);
            emit(mix.a, depth, nesting + 1);
            emit(mix.b, depth + 1, nesting + 1);
            emit(mix.amount, depth + 2, nesting + 1);
            step.kind = TextureStep::Kind::mix;
        }
    }
    step.scale = input.factor;
    steps.push_back(step);
}

TextureStep TextureCompiler::image_step(const ImageTexture& texture) {
    const Image& image = scene_.images[texture.image];
    if (images_[texture.image] == none) images_[texture.image] = add(data_.images, &image);
    TextureStep step = mapped_step(TextureStep::Kind::image, texture.mapping);
    step.image = images_[texture.image];
    step.format = std::holds_alternative<ByteImage>(image)   ? kernel::TexelFormat::byte
                  : std::holds_alternative<WordImage>(image) ? kernel::TexelFormat::word
                                                             : kernel::TexelFormat::real;
    step.channel = texture.channel;
    step.srgb = texture.srgb;
    step.nearest = texture.nearest;
    step.wrap_u = texture.wrap_u;
    step.wrap_v = texture.wrap_v;
    return step;
}

/// In uv, of the finest image that a program reads.
float TextureCompiler::texel_size(uint32_t first_step) const {
    float texels_per_unit = 128;
    for (uint32_t i = first_step;; ++i) {
        const TextureStep& step = data_.texture_steps[i];
        if (step.kind == TextureStep::Kind::image) {
            const glm::vec2 size(size_of(*data_.images[step.image]));
            texels_per_unit = std::max(
                {texels_per_unit, glm::length(step.uv_transform[0] * size), glm::length(step.uv_transform[1] * size)});
        }
        if (step.last) return 1 / texels_per_unit;
    }
}

}  // namespace tintype
