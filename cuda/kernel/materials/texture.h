#pragma once

#include "kernel/records.h"

namespace tintype::kernel {

/// A place on an object, as textures need it. Further UV sets and colours are fetched only if one asks for them.
struct TexturePoint {
    const ObjectRecord* object;
    glm::uvec3 corners;  // within the mesh
    vec2 weights;        // of the second and third corners
    vec2 uv;
};

template <class Value>
TT_INLINE Value interpolate(Value a, Value b, Value c, vec2 weights) {
    return a + (b - a) * weights.x + (c - a) * weights.y;
}

template <class Value>
TT_INLINE Value interpolate(const Value* values, const TexturePoint& point) {
    return interpolate(values[point.corners.x], values[point.corners.y], values[point.corners.z], point.weights);
}

/// Brings a coordinate near the image, so that it can be turned into texels without overflow.
TT_INLINE float fold_coordinate(float x, Wrap wrap) {
    if (wrap == Wrap::repeat) return saturate(x - floorf(x));
    if (wrap == Wrap::mirror) return saturate(1 - fabsf(x - 2 * floorf(x / 2) - 1));
    return wrap == Wrap::clamp ? saturate(x) : lesser(2, greater(-1, x));
}

/// The texel that stands for index `i` of a folded coordinate, or -1 for black.
TT_INLINE int wrap_texel(int i, int size, Wrap wrap) {
    if (i >= 0 && i < size) return i;
    if (wrap == Wrap::black) return -1;
    return (i < 0) == (wrap == Wrap::repeat) ? size - 1 : 0;
}

TT_INLINE float decode_srgb(float x) { return x <= 0.04045f ? x / 12.92f : powf((x + 0.055f) / 1.055f, 2.4f); }

TT_INLINE vec4 decode_bytes(const SceneView& scene, uint32_t bits, bool srgb) {
    const glm::uvec4 v(bits & 0xff, bits >> 8 & 0xff, bits >> 16 & 0xff, bits >> 24);
    const vec4 linear = vec4(v) * (1.0f / 255);
    return srgb ? vec4(scene.srgb_bytes[v.x], scene.srgb_bytes[v.y], scene.srgb_bytes[v.z], linear.w) : linear;
}

TT_INLINE vec4 read_byte_texel(const SceneView& scene, const TextureStep& step, size_t index) {
    return decode_bytes(scene, static_cast<const uint32_t*>(step.texels)[index], step.srgb);
}

TT_OUTLINE vec4 read_deep_texel(const void* texels, TexelFormat format, bool srgb, size_t index) {
    if (format == TexelFormat::real) return static_cast<const Aligned4*>(texels)[index].value;
    const uint64_t bits = static_cast<const uint64_t*>(texels)[index];
    const vec4 v = vec4(glm::uvec4(bits & 0xffff, bits >> 16 & 0xffff, bits >> 32 & 0xffff, bits >> 48)) / 65535.0f;
    return srgb ? vec4(decode_srgb(v.x), decode_srgb(v.y), decode_srgb(v.z), v.w) : v;
}

/// Filtered in software, with full-precision weights and after decoding, so both devices read the same values.
TT_INLINE vec4 sample_image(const SceneView& scene, const TextureStep& step, vec2 uv) {
    const vec2 at = vec2(fold_coordinate(uv.x, step.wrap_u), fold_coordinate(uv.y, step.wrap_v)) * vec2(step.size);
    const vec2 corner = glm::floor(step.nearest ? at : at - 0.5f), blend = step.nearest ? vec2(0) : at - 0.5f - corner;
    const auto column = [&](int i) { return wrap_texel(static_cast<int>(corner.x) + i, step.size.x, step.wrap_u); };
    const auto row = [&](int i) { return wrap_texel(static_cast<int>(corner.y) + i, step.size.y, step.wrap_v); };
    const int left = column(0), right = column(1), top = row(0), bottom = row(1);
    const auto filter = [&](const auto& read) {
        const auto texel = [&](int x, int y) {
            // Reading whether or not it is wanted lets all four loads be in flight at once.
            const vec4 value = read(static_cast<size_t>(glm::max(y, 0)) * step.size.x + glm::max(x, 0));
            return Aligned4{(x | y) < 0 ? vec4(0) : value};
        };
        return bilinear(texel(left, top), texel(right, top), texel(left, bottom), texel(right, bottom), blend);
    };
    if (step.format == TexelFormat::byte) return filter([&](size_t i) { return read_byte_texel(scene, step, i); });
    return filter([&](size_t i) { return read_deep_texel(step.texels, step.format, step.srgb, i); });
}

TT_INLINE vec3 select_channel(vec4 texel, Channel channel) {
    if (channel == Channel::rgb) return texel;
    if (channel == Channel::luminance || channel == Channel::average) {
        return vec3(channel == Channel::luminance ? luminance(texel) : mean_of(texel));
    }
    return vec3(channel == Channel::red     ? texel.x
                : channel == Channel::green ? texel.y
                : channel == Channel::blue  ? texel.z
                                            : texel.w);
}

/// The value of a step that takes nothing from the stack.
TT_INLINE vec4 eval_source(const SceneView& scene, const TextureStep& step, const TexturePoint& point, vec2 shift) {
    if (step.kind == TextureStep::Kind::constant) return vec4(1);
    if (step.kind == TextureStep::Kind::vertex_color) {
        const uint32_t first = point.object->first_color;
        if (first == none) return vec4(1);
        return point.object->is(ObjectFlags::beads)
                   ? decode_bytes(scene, scene.bead_colors[first + point.corners.x], true)
                   : interpolate(scene.colors + first, point);
    }
    const uint32_t first = step.uv_set == 0 ? none : point.object->first_extra_uv[step.uv_set - 1];
    const vec2 unmapped = first == none ? point.uv : interpolate(scene.extra_uvs + first, point);
    const vec2 uv = step.uv_transform * vec3(unmapped + shift, 1);
    if (step.kind == TextureStep::Kind::image) return sample_image(scene, step, uv);
    const float sum = floorf(uv.x) + floorf(uv.y);
    return vec4(sum - 2 * floorf(sum / 2));
}

/// Runs a texture's program. The alpha is that of the last image read.
TT_INLINE vec4 run_texture(const SceneView& scene, uint32_t first_step, const TexturePoint& point, vec2 shift) {
    vec3 stack[TextureStep::max_stack];  // all but the top, which for most textures is all there is
    vec3 top(0);
    float alpha = 1;
    int depth = 0;
    for (uint32_t i = first_step;; ++i) {
        Loaded<TextureStep> step = scene.texture_steps[i];
        if (step.kind == TextureStep::Kind::multiply) {
            top *= stack[--depth];
            if (step.clamps) top = glm::min(top, 1.0f);
        } else if (step.kind == TextureStep::Kind::mix) {
            depth -= 2;
            top = stack[depth] + (stack[depth + 1] - stack[depth]) * top;
        } else {
            if (i != first_step) stack[depth++] = top;
            const vec4 source = eval_source(scene, step, point, shift);
            top = select_channel(source, step.channel);
            alpha = source.w;
        }
        top *= step.scale;
        if (step.last) return {top, alpha};
    }
}

TT_OUTLINE vec3 eval_texture(const SceneView& scene, uint32_t first_step, TexturePoint point) {
    return run_texture(scene, first_step, point, vec2(0));
}

TT_INLINE vec3 eval_textured(const SceneView& scene, TexturedValue value, const TexturePoint& point) {
    return value.texture == none ? value.factor : value.factor * eval_texture(scene, value.texture, point);
}

/// Far from the origin of a tiled texture a small shift would be lost to rounding, so it is multiplied by this.
TT_INLINE float shift_scale(vec2 uv) { return 1 + 0.25f * (fabsf(uv.x) + fabsf(uv.y)); }

/// The textures of one material at one point.
class TextureValues {
public:
    TT_INLINE TextureValues(const SceneView& scene, const MaterialRecord& material, const TexturePoint& point) {
        for (uint32_t i = 0; i < material.slot_count; ++i) {
            const TextureSlot slot = scene.texture_slots[material.first_slot + i];
            values_[i] = {run_texture(scene, slot.texture, point, slot.shift * shift_scale(point.uv))};
        }
    }

    TT_INLINE vec4 in_slot(int slot) const {
        const Aligned4 stored = values_[slot];
        return stored.value;
    }
    TT_INLINE vec3 color(InputRecord input) const {
        if (input.slot < 0) return input.factor;
        return glm::max(input.factor * select_channel(in_slot(input.slot), input.channel), vec3(0));
    }
    TT_INLINE float number(InputRecord input) const { return color(input).x; }

private:
    Aligned4 values_[TextureSlot::max_per_material];
};

/// The chance that a ray meets the surface here.
TT_INLINE float eval_opacity(const SceneView& scene, const MaterialRecord& material, const TexturePoint& point) {
    const float opacity = saturate(eval_textured(scene, material.opacity, point).x);
    if (material.opacity_cutoff < 0) return opacity;
    return opacity >= material.opacity_cutoff ? 1.0f : 0.0f;
}

}  // namespace tintype::kernel
