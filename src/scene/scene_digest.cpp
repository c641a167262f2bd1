#include "scene/scene_digest.h"

#include <tbb/parallel_for.h>

#include <type_traits>

#include "core/digest.h"

namespace tintype {
namespace {

/// The digests of a scene's arrays, which stand in for the indices that refer to them.
struct Referents {
    std::vector<std::string> images, textures, materials, media, meshes;
};

/// Collects the bytes of values. Each struct is taken apart by a binding, which stops compiling if it gains a field.
class Digester {
public:
    explicit Digester(const Referents& referents) : referents_(referents) {}

    template <class... Values>
    Digester& add(const Values&... values) {
        (add_one(values), ...);
        if (constexpr size_t most_bytes = 1 << 20; bytes_.size() > most_bytes) bytes_ = digest();
        return *this;
    }

    Digester& add_referent(const std::vector<std::string>& digests, uint32_t index) {
        return index < digests.size() ? add(digests[index]) : add(index);
    }

    std::string digest() const { return digest_of(bytes_); }

private:
    template <class Number>
        requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
    void add_one(Number number) {
        bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
    }

    template <glm::length_t Count, class Number>
    void add_one(const glm::vec<Count, Number>& vector) {
        for (glm::length_t i = 0; i < Count; ++i) add_one(vector[i]);
    }

    template <glm::length_t Columns, glm::length_t Rows, class Number>
    void add_one(const glm::mat<Columns, Rows, Number>& matrix) {
        for (glm::length_t i = 0; i < Columns; ++i) add_one(matrix[i]);
    }

    void add_one(const std::vector<float>& values) { add_bulk(std::as_bytes(std::span(values))); }

    template <glm::length_t Count, class Number>
    void add_one(const std::vector<glm::vec<Count, Number>>& values) {
        add_bulk(std::as_bytes(std::span(values)));
    }

    void add_bulk(std::span<const std::byte> bytes) {
        add(digest_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    }

    template <class Value>
    void add_one(const std::optional<Value>& value) {
        add(value.has_value());
        if (value) add(*value);
    }

    template <class... Kinds>
    void add_one(const std::variant<Kinds...>& value) {
        add(static_cast<uint8_t>(value.index()));
        std::visit([this](const auto& held) { this->add(held); }, value);
    }

    template <class Pixel>
    void add_one(const Raster<Pixel>& image) {
        add(image.size, image.pixels);
    }

    void add_one(const SceneImage& image) { add(*image); }
    void add_one(const std::string& digest) { bytes_ += digest; }
    void add_one(const Input& input) { add(input.factor).add_referent(referents_.textures, input.texture); }
    void add_one(const UvMapping& mapping) { add(mapping.set, mapping.transform); }
    void add_one(const CheckerTexture& checker) { add(checker.mapping); }
    void add_one(const VertexColorTexture& colors) { add(colors.channel); }
    void add_one(const MixTexture& mix) { add(mix.a, mix.b, mix.amount); }

    void add_one(const ProductTexture& product) {
        const auto& [a, b, clamped] = product;
        add(a, b, clamped);
    }

    void add_one(const ImageTexture& texture) {
        const auto& [image, mapping, channel, srgb, nearest, wrap_u, wrap_v] = texture;
        add(mapping, channel, srgb, nearest, wrap_u, wrap_v).add_referent(referents_.images, image);
    }

    void add_one(const Relief& relief) {
        const auto& [normal_map, normal_scale, height, mirror_away_facing, self_shadowing] = relief;
        add(Input(1, normal_map), normal_scale, height, mirror_away_facing, self_shadowing);
    }

    void add_one(const LobeModel& model) {
        const auto& [kind, cover, fresnel, distribution, masking, scale, keep_energy, ior, dispersion, film_ior,
                     saturates, bounces, thickness] = model;
        add(kind, cover, fresnel, distribution, masking, scale, keep_energy, ior, dispersion, film_ior);
        add(saturates, bounces, thickness);
    }

    void add_one(const Lobe& lobe) {
        const auto& [model, weight, color, transmission, f0, eta, k, roughness, roughness_v, anisotropy, tangent_map,
                     tangent_rotation, film_weight, film_thickness, relief, fixed_by_the_format] = lobe;
        add(model, weight, color, transmission, f0, eta, k, roughness, roughness_v, anisotropy);
        add(Input(1, tangent_map), tangent_rotation, film_weight, film_thickness, relief);
    }

    void add_one(const MaterialChoice& choice) {
        const auto& [first, second, amount, by_side] = choice;
        add(amount, by_side).add_referent(referents_.materials, first).add_referent(referents_.materials, second);
    }

    void add_one(const Material& material) {
        const auto& [name, lobes, sides, relief, choice, emission, both_sides, unlit, group, opacity, cutoff,
                     free_panes, boundary_only, is_placeholder] = material;
        for (const Lobe& lobe : lobes) add(lobe);
        add(sides, relief, choice, emission, both_sides, unlit, opacity, cutoff, free_panes, boundary_only, group);
    }

    void add_one(const Medium& medium) {
        const auto& [name, absorption, scattering, anisotropy] = medium;
        add(absorption, scattering, anisotropy);
    }

    void add_one(const MediumBoundary& boundary) {
        add(boundary.outside.has_value()).add_referent(referents_.media, boundary.inside);
        add_referent(referents_.media, boundary.outside.value_or(none));
    }

    void add_one(const Mesh& mesh) {
        const auto& [positions, triangles, normals, tangents, uvs, colors, radii] = mesh;
        add(positions, triangles, normals, tangents, colors);
        for (const std::vector<glm::vec2>& set : uvs) add(set);
        if (mesh.is_cloud()) add(radii);
    }

    void add_one(const SpotCone& cone) {
        const auto& [direction, inner_angle, outer_angle, falloff, warp] = cone;
        add(direction, inner_angle, outer_angle, falloff, warp);
    }

    void add_one(const PointLight& light) {
        const auto& [name, position, intensity, cone, range, group] = light;
        add(position, intensity, cone, range, group);
    }

    void add_one(const SunLight& sun) {
        const auto& [name, to_sun, irradiance, angular_radius, group] = sun;
        add(to_sun, irradiance, angular_radius, group);
    }

    void add_one(const Environment& environment) {
        const auto& [radiance, image, to_world, strength, group] = environment;
        add(radiance, image, to_world, strength, group);
    }

    const Referents& referents_;
    std::string bytes_;
};

Referents referents_of(const Scene& scene, BulkDigests& bulk) {
    Referents referents;
    const auto digest_large = [&](const auto& items, std::vector<std::string>& digests) {
        digests.resize(items.size());
        tbb::parallel_for(size_t{0}, items.size(), [&](size_t i) {
            if (digests[i].empty()) digests[i] = Digester(referents).add(items[i]).digest();
        });
        return digests;
    };
    // Textures and materials refer only to those before them.
    const auto digest_in_order = [&](const auto& items, std::vector<std::string>& digests) {
        for (const auto& item : items) digests.push_back(Digester(referents).add(item).digest());
    };
    referents.images = digest_large(scene.images, bulk.images);
    referents.meshes = digest_large(scene.meshes, bulk.meshes);
    digest_in_order(scene.textures, referents.textures);
    digest_in_order(scene.materials, referents.materials);
    digest_in_order(scene.media, referents.media);
    return referents;
}

}  // namespace

PartDigests digest_parts(const Scene& scene) {
    BulkDigests bulk;
    return digest_parts(scene, bulk);
}

PartDigests digest_parts(const Scene& scene, BulkDigests& bulk) {
    const Referents referents = referents_of(scene, bulk);
    if (bulk.environment.empty()) bulk.environment = Digester(referents).add(scene.environment).digest();
    Digester shapes(referents), materials(referents), lights(referents);
    for (const auto& [name, mesh, material, to_world, inside_out, media, visible] : scene.objects) {
        if (!visible) continue;
        shapes.add(to_world, inside_out).add_referent(referents.meshes, mesh);
        materials.add(media).add_referent(referents.materials, material);
    }
    materials.add(scene.camera_medium.has_value()).add_referent(referents.media, scene.camera_medium.value_or(none));
    for (const PointLight& light : scene.point_lights) lights.add(light);
    for (const SunLight& sun : scene.suns) lights.add(sun);
    return {{"shapes", shapes.digest()},
            {"materials", materials.digest()},
            {"lights", lights.digest()},
            {"environment", bulk.environment}};
}

std::string digest_of(const Scene& scene) {
    std::string digests;
    for (const auto& [part, digest] : digest_parts(scene)) digests += digest;
    return digest_of(digests);
}

std::string digest_of(const Camera& camera) {
    const auto& [name, eye, target, up, mirrored, projection, axis, fov, extent, shift, pixel_aspect, resolution,
                 aspect, aperture, focus, clip] = camera;
    const Referents nothing;
    Digester digester(nothing);
    digester.add(eye, target, up, mirrored, static_cast<int>(projection), axis, fov, extent, aperture, focus, clip);
    if (!has_plain_lens(camera)) digester.add(shift, pixel_aspect);
    return digester.digest();
}

}  // namespace tintype
