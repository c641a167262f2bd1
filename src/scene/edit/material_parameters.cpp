#include "scene/edit/material_parameters.h"

#include <array>

namespace tintype {
namespace {

using Map = MaterialParameter::Map;
using Surface = MetallicRoughness;

// clang-format off
constexpr auto table = std::to_array<MaterialParameter>({
    {.key = "color", .section = "Surface", .label = "Colour", .help = "Of the paint, the metal or the glass",
     .color = &MaterialEdit::color, .map = Map::color, .input = &Surface::base_color, .keeps_model = true},
    {.key = "roughness", .section = "Surface", .label = "Roughness", .help = "From smooth (0) to rough (1)",
     .number = &MaterialEdit::roughness, .map = Map::scalar, .input = &Surface::roughness, .keeps_model = true},
    {.key = "metallic", .section = "Surface", .label = "Metallic",
     .help = "1 is bare metal, which reflects in its own colour",
     .number = &MaterialEdit::metallic, .map = Map::scalar, .input = &Surface::metallic},
    {.key = "specular", .section = "Surface", .label = "Shine", .help = "The gloss of paint or plastic. 0 is chalk",
     .number = &MaterialEdit::specular, .map = Map::scalar, .input = &Surface::specular},
    {.key = "specular_color", .section = "Surface", .label = "Shine tint",
     .help = "Tints that gloss, except at grazing angles",
     .color = &MaterialEdit::specular_color, .map = Map::color, .input = &Surface::specular_color},
    {.key = "opacity", .section = "Surface", .label = "Opacity",
     .help = "Below 1, some rays pass as if it were not there",
     .number = &MaterialEdit::opacity, .map = Map::scalar, .keeps_model = true},
    {.key = "emission_strength", .section = "Glow", .label = "Glow", .help = "The light that it gives off; 0 is none",
     .number = &MaterialEdit::emission_strength, .least = 0, .most = 1e18f, .keeps_model = true},
    {.key = "emission", .section = "Glow", .label = "Glow colour", .help = "Of that light",
     .color = &MaterialEdit::emission, .map = Map::color, .keeps_model = true},
    {.key = "transmission", .section = "Glass", .label = "Glass",
     .help = "How much light goes through. 1 is clear glass",
     .number = &MaterialEdit::transmission, .map = Map::scalar, .input = &Surface::transmission},
    {.key = "ior", .section = "Glass", .label = "Refraction",
     .help = "The index: water is 1.33, glass 1.5 and diamond 2.42. Higher also reflects more",
     .number = &MaterialEdit::ior, .least = 1, .most = 10, .constant = &Surface::ior, .keeps_model = true},
    {.key = "dispersion", .section = "Glass", .label = "Dispersion",
     .help = "20 over the Abbe number: crown glass is 0.33 and dense flint 0.7",
     .number = &MaterialEdit::dispersion, .least = 0, .most = 10, .constant = &Surface::dispersion},
    {.key = "diffuse_transmission", .section = "Glass", .label = "Translucency",
     .help = "The light that comes through diffusely, as in paper and leaves",
     .number = &MaterialEdit::diffuse_transmission, .map = Map::scalar, .input = &Surface::diffuse_transmission},
    {.key = "diffuse_transmission_color", .section = "Glass", .label = "Its colour", .help = "Of that light",
     .color = &MaterialEdit::diffuse_transmission_color,
     .map = Map::color, .input = &Surface::diffuse_transmission_color},
    {.key = "clearcoat", .section = "Coats", .label = "Clear coat", .help = "A layer of varnish on top",
     .number = &MaterialEdit::clearcoat, .map = Map::scalar, .input = &Surface::clearcoat},
    {.key = "clearcoat_roughness", .section = "Coats", .label = "Coat rough", .help = "The varnish's roughness",
     .number = &MaterialEdit::clearcoat_roughness, .map = Map::scalar, .input = &Surface::clearcoat_roughness},
    {.key = "sheen", .section = "Coats", .label = "Sheen", .help = "What cloth shows at grazing angles. Black is none",
     .color = &MaterialEdit::sheen, .map = Map::color, .input = &Surface::sheen_color},
    {.key = "sheen_roughness", .section = "Coats", .label = "Sheen rough",
     .help = "Higher spreads the sheen away from the outline",
     .number = &MaterialEdit::sheen_roughness, .map = Map::scalar, .input = &Surface::sheen_roughness},
    {.key = "iridescence", .section = "Coats", .label = "Iridescence",
     .help = "The colours of a thin film, as on soap or oil",
     .number = &MaterialEdit::iridescence, .map = Map::scalar, .input = &Surface::iridescence},
    {.key = "iridescence_thickness", .section = "Coats", .label = "Film, nm", .help = "The film's thickness",
     .number = &MaterialEdit::iridescence_thickness, .least = 0, .most = 1e4f,
     .map = Map::scalar, .input = &Surface::iridescence_thickness},
    {.key = "iridescence_ior", .section = "Coats", .label = "Film index", .help = "The film's index of refraction",
     .number = &MaterialEdit::iridescence_ior, .least = 1, .most = 10, .constant = &Surface::iridescence_ior},
    {.key = "normal_strength", .section = "Relief", .label = "Normal map",
     .help = "How strongly its map tilts the surface",
     .number = &MaterialEdit::normal_strength, .least = 0, .most = 10,
     .map = Map::vectors, .map_key = "normal_map", .keeps_model = true},
    {.key = "clearcoat_normal_strength", .section = "Relief", .label = "Coat normals",
     .help = "The same for the varnish",
     .number = &MaterialEdit::clearcoat_normal_strength, .least = 0, .most = 10,
     .map = Map::vectors, .map_key = "clearcoat_normal_map"},
    {.key = "bump_height", .section = "Relief", .label = "Bump map",
     .help = "The height from its black to its white, in the scene's units",
     .number = &MaterialEdit::bump_height, .least = -1e18f, .most = 1e18f,
     .map = Map::scalar, .map_key = "bump_map", .keeps_model = true},
    {.key = "anisotropy", .section = "Relief", .label = "Brushing",
     .help = "Stretches highlights along the u direction",
     .number = &MaterialEdit::anisotropy, .map = Map::scalar, .input = &Surface::anisotropy},
    {.key = "anisotropy_rotation", .section = "Relief", .label = "Brush angle",
     .help = "Turns that direction, or the one in its map, by degrees",
     .number = &MaterialEdit::anisotropy_rotation, .least = -360, .most = 360,
     .map = Map::vectors, .map_key = "anisotropy_map"},
});
// clang-format on

}  // namespace

std::span<const MaterialParameter> material_parameters() { return table; }

}  // namespace tintype
