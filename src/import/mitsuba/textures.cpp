#include "import/mitsuba/textures.h"

#include <fmt/core.h>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "import/mitsuba/element.h"
#include "import/mitsuba/values.h"

namespace tintype::mitsuba {
namespace {

constexpr double max_color = 1e18;

bool is_scalar(Quantity quantity) { return quantity == Quantity::number || quantity == Quantity::fraction; }

glm::dvec3 color_of(const SampledSpectrum& spectrum, Quantity quantity) {
    return glm::max(quantity == Quantity::light ? emission_to_rgb(spectrum) : reflectance_to_rgb(spectrum), 0.0);
}

/// Of a property that holds no plugin.
glm::dvec3 color_of(const Property& property, Quantity quantity, Warnings& warnings) {
    if (const auto* number = property.as<double>()) return glm::dvec3(*number);
    if (const auto* rgb = property.as<Rgb>()) return rgb->value;
    if (const auto* spectrum = property.as<SampledSpectrum>()) return color_of(*spectrum, quantity);
    if (const auto* flat = property.as<FlatSpectrum>()) {
        if (quantity != Quantity::light) return glm::dvec3(flat->value);
        if (!flat->is_white) return flat->value * chromaticity_to_rgb(1 / 3.0, 1 / 3.0);
        warnings.note(Correction::mitsuba_white_light);
        return glm::dvec3(flat->value);
    }
    property.fail("has the wrong type", "write it as <float>, <rgb>, <spectrum> or <texture>");
}

/// The "regular" and "irregular" spectra keep their numbers in strings.
SampledSpectrum read_table(const Plugin& spectrum) {
    const auto list = [&](std::string_view name) {
        const Property& property = spectrum.require(name);
        return parse_numbers(*spectrum.text(name), ",", property.where);
    };
    const std::vector<double> values = list("values");
    std::vector<double> wavelengths;
    if (spectrum.type == "irregular") {
        wavelengths = list("wavelengths");
        if (wavelengths.size() != values.size()) spectrum.fail("the wavelengths and the values differ in number");
    } else {
        const double first = spectrum.number("wavelength_min").value_or(360);
        const double last = spectrum.number("wavelength_max").value_or(830);
        for (size_t i = 0; i < values.size(); ++i)
            wavelengths.push_back(first + (last - first) * i / (values.size() - 1));
    }
    std::vector<double> pairs;
    for (size_t i = 0; i < values.size(); ++i) pairs.insert(pairs.end(), {wavelengths[i], values[i]});
    return to_spectrum(pairs, spectrum.where);
}

/// "to_uv" is a transform of space, of which the x and y parts count.
UvMapping read_mapping(const Plugin& texture, float scale = 1) {
    const glm::dmat4 to_uv = texture.transform("to_uv");
    for (const int column : {0, 1, 3}) {
        if (!glm::all(glm::lessThan(glm::abs(to_uv[column]), glm::dvec4(1e9)))) {
            texture.require("to_uv").fail("is too large");
        }
    }
    return {.transform = scale * glm::mat3x2(glm::vec2(to_uv[0]), glm::vec2(to_uv[1]), glm::vec2(to_uv[3]))};
}

Wrap read_wrap(const Plugin& texture) {
    const std::string_view mode = texture.keyword("wrap_mode", {"repeat", "mirror", "clamp", "zero"});
    if (mode == "repeat") return Wrap::repeat;
    if (mode == "mirror") return Wrap::mirror;
    return mode == "clamp" ? Wrap::clamp : Wrap::black;
}

}  // namespace

Input TextureReader::read(const Plugin& owner, std::string_view name, Quantity quantity, const Input& fallback) {
    const Property* property = owner.find(name);
    if (property == nullptr) return fallback;
    const Plugin* texture = property->plugin();
    if (texture == nullptr) return limit(color_of(*property, quantity, warnings_), quantity, property->where);
    if (texture->kind != "texture" && texture->kind != "volume") {
        property->fail(fmt::format("is a <{}>", texture->kind), "give a colour or a texture");
    }
    return read_texture(*texture, quantity).value_or(fallback);
}

std::optional<Input> TextureReader::read_texture(const Plugin& texture, Quantity quantity) {
    const std::pair key(&texture, quantity);
    if (!converted_.contains(key)) converted_.emplace(key, convert(texture, quantity));
    return converted_.at(key);
}

glm::vec3 TextureReader::read_constant(const Plugin& owner, std::string_view name, Quantity quantity, float fallback) {
    const Input input = read(owner, name, quantity, fallback);
    if (input.texture == none) return input.factor;
    warnings_.add({owner.require(name).where, fmt::format("\"{}\" in the {} {} cannot be a texture; {} is used", name,
                                                          owner.type, owner.kind, fallback)});
    return glm::vec3(fallback);
}

Input TextureReader::product(const Input& a, const Input& b) {
    if (a.texture != none && b.texture != none) return {1, add(scene_.textures, ProductTexture{a, b})};
    return {glm::min(a.factor * b.factor, static_cast<float>(max_color)), a.texture == none ? b.texture : a.texture};
}

Input TextureReader::mix(const Input& a, const Input& b, const Input& amount) {
    if (amount.is_zero()) return a;
    if (a.texture == none && b.texture == none && amount.texture == none) {
        return glm::mix(a.factor, b.factor, amount.factor);
    }
    return {1, add(scene_.textures, MixTexture{a, b, amount})};
}

std::optional<Input> TextureReader::convert(const Plugin& texture, Quantity quantity) {
    const std::string& type = texture.type;
    if (type == "bitmap") return read_bitmap(texture, quantity);
    if (type == "checkerboard") return read_checkerboard(texture, quantity);
    if (type == "uniform" || type == "constvolume" || type == "rawconstant") return read(texture, "value", quantity, 1);
    if (type == "volume") return read(texture, "volume", quantity, 0.75f);
    if (type == "regular" || type == "irregular") {
        return limit(color_of(read_table(texture), quantity), quantity, texture.where);
    }
    if (type == "blackbody") {
        texture.require("temperature");
        const glm::dvec3 color = blackbody_to_rgb(*texture.number("temperature", {1, 1e9}));
        return limit(glm::max(color, 0.0), quantity, texture.where);
    }
    if (type == "srgb" || type == "d65" || type == "scale") {
        texture.ignore({"unbounded"});
        const Plugin* nested = texture.child("texture");
        const Input color = nested != nullptr ? read_texture(*nested, quantity).value_or(1)
                                              : read(texture, type == "scale" ? "value" : "color", quantity, 1);
        return product(color, read(texture, "scale", Quantity::coefficient, 1));
    }
    if (type == "mesh_attribute" && texture.text("name") == "vertex_color") {
        const VertexColorTexture colors{.channel = is_scalar(quantity) ? Channel::luminance : Channel::rgb};
        return Input(static_cast<float>(texture.number("scale", non_negative).value_or(1)),
                     add(scene_.textures, colors));
    }
    texture.replace("the parameter keeps its default value", warnings_);
    return std::nullopt;
}

std::optional<Input> TextureReader::read_bitmap(const Plugin& texture, Quantity quantity) {
    texture.ignore({"accel", "format", "max_anisotropy"});
    // The last two choose among smaller copies of the image, and converge to the first.
    const std::string_view filter = texture.keyword("filter_type", {"bilinear", "nearest", "trilinear", "ewa"});
    const Wrap wrap = read_wrap(texture);
    const Lookup file = look_along(*texture.folders, texture.filename());
    // Mitsuba converts every colour as it does light, keeping the tint of the image's white. A number is the
    // luminance of such a colour.
    const Texels texels = quantity == Quantity::coefficient ? Texels::data : Texels::light;
    const ImageTexture image{.image = images_.request_file(file.folder, file.name, texture.where, texels),
                             .mapping = read_mapping(texture),
                             .channel = is_scalar(quantity) ? Channel::luminance : Channel::rgb,
                             .srgb = !texture.boolean("raw", false),
                             .nearest = filter == "nearest",
                             .wrap_u = wrap,
                             .wrap_v = wrap};
    if (image.image == none) return std::nullopt;
    return Input(1, add(scene_.textures, image));
}

Input TextureReader::read_checkerboard(const Plugin& texture, Quantity quantity) {
    Input even = read(texture, "color0", quantity, 0.4f), odd = read(texture, "color1", quantity, 0.2f);
    if (is_scalar(quantity)) std::swap(even, odd);  // scenes are written for this order
    const TextureId squares = add(scene_.textures, CheckerTexture{read_mapping(texture, 2)});
    return mix(even, odd, {1, squares});
}

glm::vec3 TextureReader::limit(glm::dvec3 color, Quantity quantity, const std::string& where) {
    if (!glm::all(glm::lessThanEqual(glm::abs(color), glm::dvec3(max_color)))) {
        throw Error({where, "the value is too large", fmt::format("keep it below {}", max_color)});
    }
    if (is_scalar(quantity)) color = glm::dvec3(color.r + color.g + color.b) / 3.0;

    const bool bounded = quantity == Quantity::reflectance || quantity == Quantity::fraction;
    const glm::dvec3 limited = glm::clamp(color, 0.0, bounded ? 1 : max_color);
    if (glm::any(glm::greaterThan(glm::abs(color - limited), glm::dvec3(1e-3)))) {
        warnings_.add(
            {where, bounded ? "a reflectance or weight outside 0 to 1 is clamped" : "a negative value is read as 0"});
    }
    return limited;
}

}  // namespace tintype::mitsuba
