#include "import/toml/textures.h"

#include <cmath>
#include <glm/trigonometric.hpp>

namespace tintype::native {
namespace {

// In the order of their enumerations.
constexpr auto wrap_names = std::to_array<std::string_view>({"repeat", "mirror", "clamp", "black"});
constexpr auto channel_names =
    std::to_array<std::string_view>({"rgb", "red", "green", "blue", "alpha", "luminance", "average"});

/// Repeats, then turns the pattern anticlockwise about its top left corner, then slides it.
UvMapping read_mapping(Table& table, double default_repeat) {
    const Value *repeat = table.find("repeat"), *offset = table.find("offset"), *set = table.find("uv_set");
    const glm::dvec2 scale = repeat != nullptr ? repeat->pair_or_number() : glm::dvec2(default_repeat);
    const double angle = glm::radians(table.number("rotation", 0)), c = std::cos(angle), s = std::sin(angle);
    return {.set = set != nullptr ? static_cast<uint32_t>(set->integer({0, max_uv_sets - 1, "use 0, 1, 2 or 3"})) : 0,
            .transform = glm::mat3x2(glm::vec2(scale.x * glm::dvec2(c, s)), glm::vec2(scale.y * glm::dvec2(-s, c)),
                                     offset != nullptr ? glm::vec2(offset->pair_or_number()) : glm::vec2(0))};
}

}  // namespace

Input TextureReader::color(Table& table, std::string_view key, float fallback, const Range& range) {
    return read(table.find(key), {Kind::color, fallback, range});
}

Input TextureReader::scalar(Table& table, std::string_view key, float fallback, const Range& range) {
    return read(table.find(key), {Kind::scalar, fallback, range});
}

TextureId TextureReader::vectors(Table& table, std::string_view key) {
    return read(table.find(key), {Kind::vectors, 0, fraction}).texture;
}

Input TextureReader::read(const Value* value, const Parameter& parameter) {
    if (value == nullptr) return parameter.fallback;
    if (value->kind == Value::Kind::table) {
        Table table(*value, "a texture");
        const bool checker = parameter.kind != Kind::vectors && table.find("checker") != nullptr;
        const Input input =
            checker ? read_checker(table, parameter) : read_image(table.require("file"), table, parameter);
        table.finish();
        return input;
    }
    if (value->string == "vertex" && parameter.kind == Kind::color)
        return {1, add(scene_.textures, VertexColorTexture{})};
    // Text without an extension is a colour, or a slip that deserves better than "the texture is missing".
    const size_t dot = value->string.rfind('.');
    const bool names_file =
        dot != std::string::npos && value->string.find_first_not_of(".0123456789", dot) != std::string::npos;
    if (names_file || value->pixels || parameter.kind == Kind::vectors) {
        const Value no_options;
        Table options(no_options, "a texture");
        return read_image(*value, options, parameter);
    }
    return parameter.kind == Kind::color ? value->color(parameter.range) : glm::vec3(value->number(parameter.range));
}

Input TextureReader::read_checker(Table& table, const Parameter& parameter) {
    table.set_subject("a checker");
    const std::span<const Value> squares = table.require("checker").array(2);
    MixTexture mix{.a = read(&squares[0], parameter), .b = read(&squares[1], parameter)};
    mix.amount = {1, add(scene_.textures, CheckerTexture{read_mapping(table, 8)})};
    return {1, add(scene_.textures, mix)};
}

Input TextureReader::read_image(const Value& file, Table& options, const Parameter& parameter) {
    const bool is_fraction = parameter.range.most <= 1;
    const Texels texels = parameter.kind != Kind::color ? Texels::data
                          : is_fraction                 ? Texels::reflectance
                                                        : Texels::light;
    ImageTexture texture{.image = file.pixels ? add(scene_.images, *file.pixels)
                                              : images_.request_file(folder_, file.text(), file.where, texels),
                         .mapping = read_mapping(options, 1),
                         .channel = parameter.kind == Kind::scalar ? Channel::luminance : Channel::rgb,
                         .srgb = options.boolean("srgb", parameter.kind == Kind::color),
                         .nearest = options.boolean("nearest", false)};
    if (const Value* wrap = options.find("wrap")) texture.wrap_u = texture.wrap_v = wrap->as<Wrap>(wrap_names);
    glm::vec3 factor(1);
    if (parameter.kind != Kind::vectors) {
        if (const Value* channel = options.find("channel")) texture.channel = channel->as<Channel>(channel_names);
        factor = parameter.kind == Kind::color ? options.color("factor", factor, parameter.range)
                                               : glm::vec3(options.number("factor", 1, parameter.range));
    }
    return texture.image == none ? parameter.fallback : Input(factor, add(scene_.textures, texture));
}

}  // namespace tintype::native
