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

TT_INLINE vec4 read_texel(const SceneView& scene, const TextureStep& step, const ImageRecord& image, int x, int y) {
    if (x < 0 || y < 0) return vec4(0);
    const size_t index = static_cast<size_t>(y) * image.size.x + x;
    if (step.format == TexelFormat::byte) {
        const uint32_t bits = static_cast<const uint32_t*>(image.texels)[index];
        const glm::uvec4 v(bits & 0xff, bits >> 8 & 0xff, bits >> 16 & 0xff, bits >> 24);
        if (!step.srgb) return vec4(v) / 255.0f;
        return {scene.srgb_bytes[v.x], scene.srgb_bytes[v.y], scene.srgb_bytes[v.z], static_cast<float>(v.w) / 255};
    }
    if (step.format == TexelFormat::real) return static_cast<const Aligned4*>(image.texels)[index].value;
    const uint64_t bits = static_cast<const uint64_t*>(image.texels)[index];
    const vec4 v = vec4(glm::uvec4(bits & 0xffff, bits >> 16 & 0xffff, bits >> 32 & 0xffff, bits >> 48)) / 65535.0f;
    return step.srgb ? vec4(decode_srgb(v.x), decode_srgb(v.y), decode_srgb(v.z), v.w) : v;
}

/// Filtered in software, with full-precision weights and after decoding, so both devices read the same values.
TT_INLINE vec4 sample_image(const SceneView& scene, const TextureStep& step, vec2 uv) {
    const ImageRecord image = scene.images[step.image];
    const vec2 at = vec2(fold_coordinate(uv.x, step.wrap_u), fold_coordinate(uv.y, step.wrap_v)) * vec2(image.size);
    const vec2 corner = glm::floor(step.nearest ? at : at - 0.5f);
    const int x = static_cast<int>(corner.x), y = static_cast<int>(corner.y);
    const int left = wrap_texel(x, image.size.x, step.wrap_u), top = wrap_texel(y, image.size.y, step.wrap_v);
    const vec4 top_left = read_texel(scene, step, image, left, top);
    if (step.nearest) return top_left;

    const int right = wrap_texel(x + 1, image.size.x, step.wrap_u);
    const int bottom = wrap_texel(y + 1, image.size.y, step.wrap_v);
    const vec2 blend = at - 0.5f - corner;
    const vec4 bottom_left = read_texel(scene, step, image, left, bottom);
    const vec4 above = top_left + (read_texel(scene, step, image, right, top) - top_left) * blend.x;
    const vec4 below = bottom_left + (read_texel(scene, step, image, right, bottom) - bottom_left) * blend.x;
    return above + (below - above) * blend.y;
}

TT_INLINE vec3 select_channel(vec4 texel, Channel channel) {
    switch (channel) {
        case Channel::red: return vec3(texel.x);
        case Channel::green: return vec3(texel.y);
        case Channel::blue: return vec3(texel.z);
        case Channel::alpha: return vec3(texel.w);
        case Channel::luminance: return vec3(luminance(vec3(texel)));
        case Channel::average: return vec3(mean_of(vec3(texel)));
        default: return vec3(texel);
    }
}

/// The value of a step that takes nothing from the stack.
TT_INLINE vec3 eval_source(const SceneView& scene, const TextureStep& step, const TexturePoint& point) {
    if (step.kind == TextureStep::Kind::constant) return vec3(1);
    if (step.kind == TextureStep::Kind::vertex_color) {
        const uint32_t first = point.object->first_color;
        return first == none ? vec3(1) : select_channel(interpolate(scene.colors + first, point), step.channel);
    }
    const uint32_t first = step.uv_set == 0 ? none : point.object->first_extra_uv[step.uv_set - 1];
    const vec2 uv = step.uv_transform * vec3(first == none ? point.uv : interpolate(scene.extra_uvs + first, point), 1);
    if (step.kind == TextureStep::Kind::image) return select_channel(sample_image(scene, step, uv), step.channel);
    const float sum = floorf(uv.x) + floorf(uv.y);
    return vec3(sum - 2 * floorf(sum / 2));
}

TT_OUTLINE vec3 eval_texture(const SceneView& scene, uint32_t first_step, TexturePoint point) {
    vec3 stack[TextureStep::max_stack];  // all but the top, which for most textures is all there is
    vec3 top(0);
    int depth = 0;
    for (uint32_t i = first_step;; ++i) {
        const TextureStep step = scene.texture_steps[i];
        if (step.kind == TextureStep::Kind::multiply) {
            top *= stack[--depth];
        } else if (step.kind == TextureStep::Kind::mix) {
            depth -= 2;
            top = stack[depth] + (stack[depth + 1] - stack[depth]) * top;
        } else {
            if (i != first_step) stack[depth++] = top;
            top = eval_source(scene, step, point);
        }
        top *= step.scale;
        if (step.last) return top;
    }
}

TT_INLINE vec3 eval_input(const SceneView& scene, InputRecord input, const TexturePoint& point) {
    return input.texture == none ? input.factor : input.factor * eval_texture(scene, input.texture, point);
}

/// The chance that a ray meets the surface here.
TT_INLINE float eval_opacity(const SceneView& scene, const MaterialRecord& material, const TexturePoint& point) {
    const float opacity = saturate(eval_input(scene, material.opacity, point).x);
    if (material.opacity_cutoff < 0) return opacity;
    return opacity >= material.opacity_cutoff ? 1.0f : 0.0f;
}

}  // namespace tintype::kernel
