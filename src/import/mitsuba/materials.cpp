#include "import/mitsuba/materials.h"

#include <fmt/core.h>

#include <algorithm>

#include "import/mitsuba/lobes.h"

namespace tintype::mitsuba {
namespace {

/// Each BSDF that a blend reaches is made once for each normal and bump map on the way to it, which multiply.
constexpr size_t max_alternatives = 100'000;

std::vector<const Plugin*> nested_bsdfs(const Plugin& wrapper, size_t least, size_t most) {
    std::vector<const Plugin*> nested = wrapper.children("bsdf");
    if (nested.size() >= least && nested.size() <= most) return nested;
    wrapper.fail(fmt::format("the {} bsdf holds {} others", wrapper.type, nested.size()),
                 least == most ? fmt::format("give it {}", least) : fmt::format("give it {} or {}", least, most));
}

const Plugin* nested_bsdf(const Plugin& wrapper) { return nested_bsdfs(wrapper, 1, 1).front(); }

Material either_side(MaterialId front, MaterialId back) {
    return {.choice = MaterialChoice{.first = front, .second = back, .by_side = true}};
}

}  // namespace

MaterialId MaterialReader::read(Appearance appearance) {
    const Plugin *bsdf = appearance.bsdf, *emitter = appearance.emitter;
    appearance.left_handed = appearance.left_handed && has_normal_map(bsdf);
    if (const auto known = materials_.find(appearance); known != materials_.end()) return known->second;

    Material material{.name = emitter != nullptr ? "light" : "default", .sides = Sides::front};
    if (bsdf != nullptr) {
        // A mask or a null BSDF takes nothing from the light that the surface emits.
        material = convert({.bsdf = bsdf, .left_handed = appearance.left_handed, .owns_opacity = emitter == nullptr});
        material.name = bsdf->id.empty() ? bsdf->type : bsdf->id;
    } else if (emitter == nullptr) {
        material.lobes = {{.color = 0.5f}};
    }
    if (emitter != nullptr) {
        if (emitter->type != "area") emitter->replace("an area light is used", warnings_);
        emitter->ignore({"sampling_weight"});
        material.emission = textures_.read(*emitter, "radiance", Quantity::light, 1);
    }
    return materials_[appearance] = add(scene_.materials, std::move(material));
}

bool MaterialReader::has_normal_map(const Plugin* bsdf) {
    if (bsdf == nullptr) return false;
    if (const auto known = normal_mapped_.find(bsdf); known != normal_mapped_.end()) return known->second;
    const bool within = std::ranges::any_of(bsdf->children("bsdf"), [&](auto* inner) { return has_normal_map(inner); });
    return normal_mapped_[bsdf] = within || bsdf->type == "normalmap";
}

MaterialReader::Wrapped MaterialReader::Wrapped::around(const Plugin* inner) const {
    Wrapped copy = *this;
    copy.bsdf = inner;
    return copy;
}

Material MaterialReader::convert(Wrapped wrapped) {
    const Plugin& bsdf = *wrapped.bsdf;
    if (bsdf.type == "twosided") return convert_two_sided(wrapped);
    if (bsdf.type == "mask") return convert_mask(wrapped);
    if (bsdf.type == "blendbsdf") return convert_blend(wrapped);
    if (bsdf.type == "null" && wrapped.owns_opacity) return {.boundary_only = true};

    if (bsdf.type == "normalmap" || bsdf.type == "bumpmap" || bsdf.type == "bump") {
        const Plugin*& map = bsdf.type == "normalmap" ? wrapped.normal_map : wrapped.bump_map;
        if (map != nullptr) warnings_.add({map->where, fmt::format("a {} around another is ignored", map->type)});
        map = &bsdf;
        return convert(wrapped.around(nested_bsdf(bsdf)));
    }
    if (const std::vector<const Plugin*> nested = bsdf.children("bsdf"); !nested.empty()) {
        bsdf.replace("the first one inside it is used", warnings_);
        return convert(wrapped.around(nested.front()));
    }
    return convert_lobes(wrapped);
}

Material MaterialReader::convert_two_sided(Wrapped wrapped) {
    const std::vector<const Plugin*> sides = nested_bsdfs(*wrapped.bsdf, 1, 2);
    wrapped.two_sided = true;
    if (sides.size() == 1) return convert(wrapped.around(sides[0]));
    const MaterialId front = add_alternative(wrapped.around(sides[0]));
    return either_side(front, add_alternative(wrapped.around(sides[1])));
}

Material MaterialReader::convert_mask(const Wrapped& wrapped) {
    const Input opacity = textures_.read(*wrapped.bsdf, "opacity", Quantity::fraction, 0.5f);
    const Wrapped masked = wrapped.around(nested_bsdf(*wrapped.bsdf));
    if (wrapped.owns_opacity) {
        Material material = convert(masked);
        material.opacity = textures_.product(material.opacity, opacity);
        return material;
    }
    const MaterialId hole = add(scene_.materials, {.name = "hole", .lobes = {plain_lobe(LobeKind::thin_transmission)}});
    return {.choice = MaterialChoice{.first = hole, .second = add_alternative(masked), .amount = opacity}};
}

Material MaterialReader::convert_blend(const Wrapped& wrapped) {
    const std::vector<const Plugin*> parts = nested_bsdfs(*wrapped.bsdf, 2, 2);
    return {.choice = MaterialChoice{.first = add_alternative(wrapped.around(parts[0])),
                                     .second = add_alternative(wrapped.around(parts[1])),
                                     .amount = textures_.read(*wrapped.bsdf, "weight", Quantity::fraction, 0.5f)}};
}

Material MaterialReader::convert_lobes(const Wrapped& wrapped) {
    LobeStack stack = read_lobes(*wrapped.bsdf, textures_, warnings_);
    Material material{.name = wrapped.bsdf->type,
                      .lobes = std::move(stack.lobes),
                      .sides = wrapped.two_sided || stack.transmits ? Sides::both : Sides::front,
                      .relief = read_relief(wrapped)};
    if (stack.back_lobes.empty()) return material;
    const MaterialId front = add(scene_.materials, material);
    material.lobes = std::move(stack.back_lobes);
    return either_side(front, add(scene_.materials, std::move(material)));
}

Relief MaterialReader::read_relief(const Wrapped& wrapped) {
    Relief relief;
    if (const Plugin* bump = wrapped.bump_map) {
        const Plugin* heights = bump->child("texture");
        if (heights == nullptr) bump->fail("the bump map has no <texture>", "add one");
        const auto scale = static_cast<float>(bump->number("scale").value_or(1));
        relief.height = textures_.product(textures_.read_texture(*heights, Quantity::number).value_or(0), scale);
    }
    if (const Plugin* map = wrapped.normal_map) {
        const Input normals = textures_.read(*map, "normalmap", Quantity::coefficient, 0);
        const bool is_constant = normals.texture == none && !normals.is_zero();
        relief.normal_map = is_constant ? add(scene_.textures, ProductTexture{normals, 1}) : normals.texture;
        relief.normal_scale.y = wrapped.left_handed ? -1 : 1;
    }
    for (const Plugin* map : {wrapped.bump_map, wrapped.normal_map}) {
        if (map == nullptr) continue;
        relief.mirror_away_facing = map->boolean("flip_invalid_normals", true);
        relief.self_shadowing = map->boolean("use_shadowing_function", true);
    }
    return relief;
}

MaterialId MaterialReader::add_alternative(Wrapped wrapped) {
    wrapped.owns_opacity = false;
    if (const auto known = alternatives_.find(wrapped); known != alternatives_.end()) return known->second;
    if (alternatives_.size() >= max_alternatives) {
        wrapped.bsdf->fail(fmt::format("blended BSDFs expand to more than {} materials", max_alternatives),
                           "nest fewer blends and maps");
    }
    return alternatives_[wrapped] = add(scene_.materials, convert(wrapped));
}

}  // namespace tintype::mitsuba
