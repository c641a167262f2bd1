#include "import/pbrt/textures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "core/files.h"
#include "import/pbrt/colors.h"
#include "import/pbrt/reflectances.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::pbrt {
namespace {

constexpr size_t max_depth = 32;

Wrap read_wrap(const Entity& texture) {
    const std::string wrap = texture.text("wrap", "repeat");
    if (wrap == "repeat") return Wrap::repeat;
    if (wrap == "black") return Wrap::black;
    if (wrap == "clamp" || wrap == "octahedralsphere") return Wrap::clamp;
    throw texture.find("wrap")->error("is not a wrap mode", "use repeat, clamp, black or octahedralsphere");
}

struct Encoding {
    bool srgb = true;
    float gamma = 1;
};

/// What an image file says of itself. Its extension may be wrong.
struct Header {
    bool png = false, grey = false;
};

Header read_header(const Entity& texture, const Context& context) {
    constexpr size_t png_color_type = 25, tga_image_type = 2;
    const std::optional<FoundFile> file = find_file(context.folder, texture.text("filename"));
    try {
        const std::string start = file ? read_start_of_file(file->path, png_color_type + 1) : "";
        if (start.size() <= tga_image_type) return {};
        if (start.starts_with("\x89PNG") && start.size() > png_color_type)
            return {.png = true, .grey = (start[png_color_type] & 2) == 0};
        return {.grey = lower_extension(file->path) == ".tga" && (start[tga_image_type] & 7) == 3};
    } catch (const Error&) {
        return {};  // decoding will say why it cannot be read
    }
}

/// pbrt heeds "encoding" for PNG alone: other integer formats are always sRGB.
Encoding read_encoding(const Entity& texture, Header header, Warnings& warnings) {
    const std::string name = lower_case(texture.text("encoding", "srgb"));
    if (name == "srgb") return {};
    if (header.png != (lower_extension(texture.text("filename")) == ".png"))
        warnings.note(Correction::pbrt_png_encoding);
    if (!header.png) return {};
    if (name == "linear") return {.srgb = false};
    const std::optional<double> gamma = name.starts_with("gamma") ? parse_double(trim(name.substr(5))) : std::nullopt;
    if (gamma && *gamma > 0 && *gamma < 100) return {.srgb = false, .gamma = static_cast<float>(*gamma)};
    throw texture.find("encoding")->error("is not an encoding", R"(use "sRGB", "linear" or, say, "gamma 2.2")");
}

std::optional<TextureProjection> read_projection(const Entity& texture, Warnings& warnings) {
    const std::string mapping = texture.text("mapping", "uv");
    if (mapping == "uv") return std::nullopt;
    check_transform(texture.transform, texture.where.text());
    const glm::dmat4 from_world = glm::inverse(texture.transform);
    if (mapping == "planar") {
        const glm::dmat4 rows({texture.point("v1", {1, 0, 0}), texture.number("udelta", 0)},
                              {texture.point("v2", {0, 1, 0}), texture.number("vdelta", 0)}, {0, 0, 1, 0},
                              {0, 0, 0, 1});
        return TextureProjection{TextureProjection::Kind::planar, glm::transpose(rows) * from_world};
    }
    if (mapping != "spherical" && mapping != "cylindrical") {
        throw texture.find("mapping")->error("is not a mapping", "use uv, planar, spherical or cylindrical");
    }
    warnings.add({texture.where.text(), fmt::format("{} texture mapping is exact only at vertices", mapping), ""});
    return TextureProjection{
        mapping == "spherical" ? TextureProjection::Kind::spherical : TextureProjection::Kind::cylindrical, from_world};
}

bool has_transparency(const Image& image) {
    const auto in_raster = []<class Texel>(const Raster<Texel>& raster) {
        using Number = Texel::value_type;
        constexpr Number opaque = std::is_integral_v<Number> ? std::numeric_limits<Number>::max() : 1;
        return std::ranges::any_of(raster.pixels, [](const Texel& texel) { return texel.a != opaque; });
    };
    return std::visit(in_raster, image);
}

}  // namespace

Input Textures::scalar(const Entity& entity, std::string_view name, const Input& fallback) {
    return read(entity, name, Values::scalar, fallback);
}

Input Textures::color(const Entity& entity, std::string_view name, const Input& fallback) {
    return read(entity, name, Values::color, fallback);
}

Input Textures::reflectance(const Entity& entity, std::string_view name, float fallback, float scale) {
    const Input input = multiply(color(entity, name, fallback), scale, entity);
    if (glm::all(glm::lessThanEqual(input.factor, glm::vec3(1)))) return input;
    if (input.texture == none) return glm::min(input.factor, 1.0f);
    std::vector<Texture>& textures = context_.scene.textures;
    if (!std::holds_alternative<ImageTexture>(textures[input.texture])) return input;  // see clamp_reflectances
    const TextureId copy = add(textures, textures[input.texture]);
    if (projections_.contains(input.texture)) projections_[copy] = projections_.at(input.texture);
    adjustments_.push_back(
        {.source = input.texture, .target = copy, .where = entity.where.text(), .scale = input.factor, .ceiling = 1});
    return {1, copy};
}

TextureId Textures::image_file(const Entity& entity, std::string_view name, Texels texels, Wrap wrap) {
    const std::string file = entity.text(name);
    const ImageId image =
        file.empty() ? none : images_.request_file(context_.folder, file, entity.where.text(), texels);
    if (image == none) return none;
    const bool srgb = texels != Texels::data;
    return add(
        context_.scene.textures,
        ImageTexture{.image = image, .mapping = {.transform = flip_v}, .srgb = srgb, .wrap_u = wrap, .wrap_v = wrap});
}

Input Textures::read(const Entity& entity, std::string_view name, Values values, const Input& fallback) {
    const Parameter* parameter = entity.find(name);
    if (parameter == nullptr) return fallback;
    if (parameter->type == ValueType::texture) return find({entity.text(name), parameter->where}, values);
    if (values == Values::scalar) return static_cast<float>(entity.number(name, 0, {-1e30, 1e30}));
    return checked_color(factor_color(*parameter, context_), entity);
}

Input Textures::find(const Reference& reference, Values values) {
    if (values == Values::color && !description_.spectrum_textures.contains(reference.name) &&
        description_.float_textures.contains(reference.name)) {
        values = Values::scalar;
    }
    const Entity& texture = values == Values::scalar
                                ? resolve(description_.float_textures, reference, "float texture")
                                : resolve(description_.spectrum_textures, reference, "spectrum texture");
    if (const auto found = made_.find(&texture); found != made_.end()) return found->second;
    if (!being_made_.insert(&texture).second || being_made_.size() > max_depth) {
        throw Error(
            {reference.where.text(),
             fmt::format("the texture \"{}\" uses itself, or lies more than {} deep", reference.name, max_depth),
             "simplify it"});
    }
    const Input input = make(texture, values);
    texture.warn_of_unused(context_.warnings);
    being_made_.erase(&texture);
    return made_[&texture] = input;
}

Input Textures::make(const Entity& texture, Values values) {
    if (texture.type == "imagemap") return make_image(texture, values);
    if (texture.type == "checkerboard") return make_checkerboard(texture, values);
    if (texture.type == "bilerp") return make_bilinear(texture, values);
    if (texture.type == "constant") return read(texture, "value", values, 1);
    if (texture.type == "scale") {
        const Input scaled = read(texture, "tex", values, 1);
        return multiply(scaled, scalar(texture, "scale", 1), texture);
    }
    if (texture.type == "product") {  // pbrt-v3's "scale"
        const Input first = read(texture, "tex1", values, 1);
        return multiply(first, read(texture, "tex2", values, 1), texture);
    }
    if (texture.type == "mix") {
        const Input first = read(texture, "tex1", values, 0), second = read(texture, "tex2", values, 1);
        return mix(first, second, scalar(texture, "amount", 0.5f));
    }
    const Input average = make_stand_in(texture, values);
    context_.warnings.add(texture.problem("is replaced by a typical value"));
    texture.ignore_rest();
    return average;
}

Input Textures::make_image(const Entity& texture, Values values) {
    if (!texture.has("filename")) throw Error(texture.problem("has no image", "add \"string filename\""));
    texture.ignore({"maxanisotropy"});
    const auto scale = static_cast<float>(texture.number("scale", 1, {-1e30, 1e30}));
    const bool invert = texture.flag("invert", false);
    const Header header = read_header(texture, context_);
    const Encoding encoding = read_encoding(texture, header, context_.warnings);
    const Wrap wrap = read_wrap(texture);
    const ImageTexture image{
        .image = images_.request_file(context_.folder, texture.text("filename"), texture.where.text(),
                                      values == Values::scalar ? Texels::data : Texels::reflectance),
        .mapping = {.transform = flip_v},
        .channel = values == Values::scalar ? Channel::average : Channel::rgb,
        .srgb = encoding.srgb,
        .nearest = texture.text("filter") == "point",
        .wrap_u = wrap,
        .wrap_v = wrap};
    if (image.image == none) {
        texture.ignore_rest();
        return scale * (values == Values::scalar ? 1 : 0.5f);  // no holes, if it is an alpha
    }
    if (header.grey) grey_images_.insert(image.image);
    const TextureId id = add_mapped(image, texture);
    if (!invert && encoding.gamma == 1) return {scale, id};
    adjustments_.push_back({id, id, texture.where.text(), encoding.gamma, glm::vec3(scale), invert});
    return {1, id};
}

Input Textures::make_checkerboard(const Entity& texture, Values values) {
    const Input even = read(texture, "tex1", values, 1), odd = read(texture, "tex2", values, 0);
    if (texture.integer("dimension", 2, {2, 3}) == 2) return mix(even, odd, {1, add_mapped(CheckerTexture{}, texture)});
    context_.warnings.add(texture.problem("in three dimensions is replaced by its average"));
    return mix(even, odd, 0.5f);
}

/// An image of 2 by 2 texels, whose centres are put on the corners of the unit square.
Input Textures::make_bilinear(const Entity& texture, Values values) {
    FloatImage corners({2, 2});
    for (int i = 0; i < 4; ++i) {
        const int u = i / 2, v = i % 2;
        corners.at(u, v) = {read(texture, fmt::format("v{}{}", u, v), values, static_cast<float>(v)).factor, 1};
    }
    const ImageTexture image{.image = add(context_.scene.images, std::move(corners)),
                             .mapping = {.transform = {0.5f, 0, 0, 0.5f, 0.25f, 0.25f}},
                             .wrap_u = Wrap::clamp,
                             .wrap_v = Wrap::clamp};
    return {1, add_mapped(image, texture)};
}

Input Textures::make_stand_in(const Entity& texture, Values values) {
    if (texture.type == "fbm" || texture.type == "windy") return 0;
    if (texture.type == "wrinkled" || texture.type == "marble" || texture.type == "ptex") return 0.5f;
    if (texture.type == "directionmix") {
        const Input first = read(texture, "tex1", values, 0);
        return mix(first, read(texture, "tex2", values, 1), 0.5f);
    }
    if (texture.type == "dots") {
        const Input outside = read(texture, "outside", values, 0);
        return mix(outside, read(texture, "inside", values, 1), 0.19f);  // half the cells have one of radius 0.35
    }
    throw texture.unknown_type({"imagemap", "checkerboard", "bilerp", "constant", "scale", "mix", "directionmix",
                                "dots", "fbm", "windy", "wrinkled", "marble", "ptex"});
}

Input Textures::multiply(const Input& a, const Input& b, const Entity& entity) {
    const glm::vec3 factor = checked_color(glm::dvec3(a.factor) * glm::dvec3(b.factor), entity);
    if (a.texture == none) return {factor, b.texture};
    if (b.texture == none) return {factor, a.texture};
    return {factor, add(context_.scene.textures, ProductTexture{{1, a.texture}, {1, b.texture}})};
}

Input Textures::mix(const Input& a, const Input& b, const Input& amount) {
    const bool constant = a.texture == none && b.texture == none && amount.texture == none;
    if (constant) return glm::clamp(a.factor + (b.factor - a.factor) * amount.factor, -1e30f, 1e30f);
    return {1, add(context_.scene.textures, MixTexture{a, b, amount})};
}

template <class Mapped>
TextureId Textures::add_mapped(Mapped texture, const Entity& entity) {
    std::optional<TextureProjection> projection = read_projection(entity, context_.warnings);
    if (!projection) {
        const glm::mat3 to_st(entity.number("uscale", 1), 0, 0, 0, entity.number("vscale", 1), 0,
                              entity.number("udelta", 0), entity.number("vdelta", 0), 1);
        texture.mapping.transform = texture.mapping.transform * to_st;
        return add(context_.scene.textures, texture);
    }
    // The spare sets are dealt out in turn, so the textures of one material get different ones.
    const size_t index = distinct_projections_.try_emplace(*projection, distinct_projections_.size()).first->second;
    texture.mapping.set = projection->uv_set = 1 + index % (max_uv_sets - 1);
    const TextureId id = add(context_.scene.textures, texture);
    projections_[id] = *projection;
    return id;
}

void Textures::finish() {
    images_.finish();
    Scene& scene = context_.scene;
    std::vector<std::optional<bool>> transparent(scene.images.size());
    for (Texture& texture : scene.textures) {
        // A float texture is its image's alpha, if it has any and is in colour.
        auto* image = std::get_if<ImageTexture>(&texture);
        if (image == nullptr || image->channel != Channel::average) continue;
        std::optional<bool>& known = transparent[image->image];
        if (!known) known = has_transparency(scene.images[image->image]);
        if (!*known) continue;
        if (grey_images_.contains(image->image)) {
            context_.warnings.note(Correction::pbrt_grey_alpha);
        } else {
            image->channel = Channel::alpha;
        }
    }
    apply_adjustments(adjustments_, scene);
    bake_projections(projections_, context_);
    if (clamp_reflectances(scene)) context_.warnings.note(Correction::pbrt_bright_reflectance);
}

}  // namespace tintype::pbrt
