#include "render/compile/textures.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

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

uint32_t TextureCompiler::program(TextureId texture) {
    if (programs_[texture] == none) {
        program_start_ = data_.texture_steps.size();
        emit({1, texture}, 0, 0);
        data_.texture_steps.back().last = true;
        programs_[texture] = share_last_program();
    }
    return programs_[texture];
}

/// Returns where it starts, having dropped it if an earlier program is the same.
uint32_t TextureCompiler::share_last_program() {
    std::vector<TextureStep>& steps = data_.texture_steps;
    const auto program = steps.begin() + static_cast<ptrdiff_t>(program_start_);
    const std::tuple key(program->image, program->uv_transform[2].x, program->uv_transform[2].y);
    for (auto [entry, end] = by_first_lookup_.equal_range(key); entry != end; ++entry) {
        if (!std::equal(program, steps.end(), steps.begin() + entry->second)) continue;
        steps.resize(program_start_);
        return entry->second;
    }
    return by_first_lookup_.emplace(key, program_start_)->second;
}

kernel::TexturedValue TextureCompiler::value(const Input& input) {
    return {input.factor, is_constant(input) ? none : program(input.texture)};
}

void TextureCompiler::begin_material() { first_slot_ = data_.texture_slots.size(); }

Range TextureCompiler::slots() const {
    return {static_cast<uint32_t>(first_slot_), static_cast<uint32_t>(data_.texture_slots.size() - first_slot_)};
}

int16_t TextureCompiler::add_slot(kernel::TextureSlot slot) {
    if (slots().count == kernel::TextureSlot::max_per_material) {
        throw Error({"", fmt::format("there are more than {} textures", slots().count), "bake some together"});
    }
    return static_cast<int16_t>(add(data_.texture_slots, slot) - first_slot_);
}

kernel::InputRecord TextureCompiler::input(const Input& input) {
    if (is_constant(input)) return {glm::max(input.factor, glm::vec3(0))};
    uint32_t texture = program(input.texture);
    Channel channel = Channel::rgb;

    // An image is read whole, so that the inputs which take different channels of it share one lookup.
    TextureStep whole = data_.texture_steps[texture];
    const bool is_image = whole.kind == TextureStep::Kind::image && whole.last;
    if (is_image) channel = std::exchange(whole.channel, Channel::rgb);
    for (uint32_t i = 0; i < slots().count; ++i) {
        const kernel::TextureSlot& slot = data_.texture_slots[first_slot_ + i];
        const bool same = is_image ? data_.texture_steps[slot.texture] == whole : slot.texture == texture;
        if (same && slot.shift == glm::vec2(0)) return {input.factor, static_cast<int16_t>(i), channel};
    }
    if (channel != Channel::rgb) texture = add(data_.texture_steps, whole);
    return {input.factor, add_slot({texture}), channel};
}

kernel::ReliefRecord TextureCompiler::relief(const Relief& relief) {
    kernel::ReliefRecord record{.normal_map = input({1, relief.normal_map}),
                                .mirror_away_facing = relief.mirror_away_facing,
                                .self_shadowing = relief.self_shadowing};
    record.normal_map.factor = glm::vec3(relief.normal_scale, 1);
    if (is_constant(relief.height)) return record;
    const uint32_t height = program(relief.height.texture);
    record.height_step = texel_size(height) / 16;
    record.height = {relief.height.factor, add_slot({height})};
    add_slot({height, {record.height_step, 0}});
    add_slot({height, {0, record.height_step}});
    return record;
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
            step.clamps = product->clamped;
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
    if (images_[texture.image] == none) {
        images_[texture.image] = add(data_.images, scene_.images[texture.image]);
        data_.image_ids.push_back(texture.image);
    }
    TextureStep step = mapped_step(TextureStep::Kind::image, texture.mapping);
    step.image = images_[texture.image];
    step.format = std::holds_alternative<ByteImage>(image)   ? kernel::TexelFormat::byte
                  : std::holds_alternative<WordImage>(image) ? kernel::TexelFormat::word
                                                             : kernel::TexelFormat::real;
    step.size = size_of(image);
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
            const glm::vec2 size(step.size);
            texels_per_unit = std::max(
                {texels_per_unit, glm::length(step.uv_transform[0] * size), glm::length(step.uv_transform[1] * size)});
        }
        if (step.last) return 1 / texels_per_unit;
    }
}

}  // namespace tintype
