#pragma once

#include "scene/material.h"

// The parts of materials and textures that refer to others, for whoever renumbers a scene's arrays.

namespace tintype {

template <class AnyMaterial, class Visit>
void for_each_relief(AnyMaterial& material, const Visit& visit) {
    visit(material.relief);
    for (auto& lobe : material.lobes) {
        if (lobe.relief) visit(*lobe.relief);
    }
}

/// Calls `visit` with each TextureId, those that are `none` included.
template <class Visit>
void for_each_texture(Material& material, const Visit& visit) {
    for (Input* input : {&material.emission, &material.opacity}) visit(input->texture);
    if (material.choice) visit(material.choice->amount.texture);
    for (Lobe& lobe : material.lobes) {
        for (Input* input : {&lobe.weight, &lobe.color, &lobe.transmission, &lobe.f0, &lobe.eta, &lobe.k,
                             &lobe.roughness, &lobe.anisotropy, &lobe.film_weight, &lobe.film_thickness})
            visit(input->texture);
        if (lobe.roughness_v) visit(lobe.roughness_v->texture);
        visit(lobe.tangent_map);
    }
    for_each_relief(material, [&](Relief& relief) {
        visit(relief.normal_map);
        visit(relief.height.texture);
    });
}

template <class Visit>
void for_each_texture(Texture& texture, const Visit& visit) {
    if (auto* product = std::get_if<ProductTexture>(&texture)) {
        for (Input* input : {&product->a, &product->b}) visit(input->texture);
    } else if (auto* mix = std::get_if<MixTexture>(&texture)) {
        for (Input* input : {&mix->a, &mix->b, &mix->amount}) visit(input->texture);
    }
}

}  // namespace tintype
