#pragma once

#include <map>
#include <utility>

#include "import/image_loader.h"
#include "import/mitsuba/plugin.h"

namespace tintype::mitsuba {

/// What a value stands for, which decides how a colour or a spectrum is converted and how large it may be.
enum class Quantity {
    reflectance,  // a colour from 0 to 1
    coefficient,  // a colour of any size: an index of refraction, a density
    light,
    number,
    fraction,  // a number from 0 to 1
};

/// Turns the properties that may be numbers, colours, spectra or textures into Inputs.
class TextureReader {
public:
    TextureReader(Scene& scene, ImageLoader& images, Warnings& warnings)
        : scene_(scene), images_(images), warnings_(warnings) {}

    /// `fallback` also stands in for a texture that is missing or not supported.
    Input read(const Plugin& owner, std::string_view name, Quantity quantity, const Input& fallback);

    /// Unset if the texture is missing or not supported.
    std::optional<Input> read_texture(const Plugin& texture, Quantity quantity);

    /// For a property that cannot vary from place to place here. A texture gets a warning.
    glm::vec3 read_constant(const Plugin& owner, std::string_view name, Quantity quantity, float fallback);

    /// These add a texture to the scene only if they must.
    Input product(const Input& a, const Input& b);
    Input mix(const Input& a, const Input& b, const Input& amount);

private:
    std::optional<Input> convert(const Plugin& texture, Quantity quantity);
    std::optional<Input> read_bitmap(const Plugin& texture, Quantity quantity);
    Input read_checkerboard(const Plugin& texture, Quantity quantity);
    glm::vec3 limit(glm::dvec3 color, Quantity quantity, const std::string& where);

    Scene& scene_;
    ImageLoader& images_;
    Warnings& warnings_;
    std::map<std::pair<const Plugin*, Quantity>, std::optional<Input>> converted_;
};

}  // namespace tintype::mitsuba
