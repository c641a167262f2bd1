#include "import/obj/mtl.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/mat3x3.hpp>

#include "core/files.h"
#include "core/text.h"
#include "import/names.h"
#include "import/obj/statements.h"

namespace tintype::obj {
namespace {

struct Property {
    std::string_view keyword;  // also with "map_" before it, if it can be textured
    MtlValue MtlMaterial::* member;
    enum { constant, either, texture } takes;
};

constexpr auto properties = std::to_array<Property>({
    {"illum", &MtlMaterial::illum, Property::constant},
    {"ka", &MtlMaterial::ambient, Property::constant},
    {"kd", &MtlMaterial::diffuse, Property::either},
    {"ks", &MtlMaterial::specular, Property::either},
    {"ns", &MtlMaterial::shininess, Property::either},
    {"ke", &MtlMaterial::emission, Property::either},
    {"ni", &MtlMaterial::ior, Property::constant},
    {"tf", &MtlMaterial::filter, Property::constant},
    {"kt", &MtlMaterial::filter, Property::constant},
    {"d", &MtlMaterial::dissolve, Property::either},
    {"opacity", &MtlMaterial::dissolve, Property::either},
    {"tr", &MtlMaterial::transparency, Property::constant},
    {"bump", &MtlMaterial::bump, Property::texture},
    {"norm", &MtlMaterial::normal, Property::texture},
    {"normal", &MtlMaterial::normal, Property::texture},
    {"kn", &MtlMaterial::normal, Property::texture},
    {"pr", &MtlMaterial::roughness, Property::either},
    {"pm", &MtlMaterial::metallic, Property::either},
    {"ps", &MtlMaterial::sheen, Property::either},
    {"pc", &MtlMaterial::clearcoat, Property::either},
    {"pcr", &MtlMaterial::clearcoat_roughness, Property::either},
    {"aniso", &MtlMaterial::anisotropy, Property::constant},
    {"anisor", &MtlMaterial::anisotropy_turns, Property::constant},
});

/// Fills as many of `values` as there are numbers for. A decimal comma is an error, not the start of the file's name.
void read_numbers(Statements& line, std::initializer_list<float*> values) {
    for (float* value : values) {
        std::string word(line.peek());
        std::ranges::replace(word, ',', '.');
        if (!parse_double(word)) return;
        *value = line.number();
    }
}

std::optional<Channel> channel_named(const std::string& letter) {
    if (letter == "r") return Channel::red;
    if (letter == "g") return Channel::green;
    if (letter == "b") return Channel::blue;
    if (letter == "m") return Channel::alpha;
    if (letter == "l") return Channel::luminance;
    return std::nullopt;
}

/// Takes the next word and its arguments if it is an option.
bool read_option(Statements& line, MtlMap& map, Warnings& warnings) {
    const std::string option = lower_case(line.peek());
    const auto take = [&](std::string_view name) { return option == name && !line.word().empty(); };
    glm::vec3 unused(0);
    float depth = 0;
    if (take("-s")) {
        read_numbers(line, {&map.scale.x, &map.scale.y, &depth});
    } else if (take("-o")) {
        read_numbers(line, {&map.offset.x, &map.offset.y, &depth});
    } else if (take("-t")) {
        read_numbers(line, {&unused.x, &unused.y, &unused.z});
    } else if (take("-mm")) {
        read_numbers(line, {&unused.x, &map.gain});
        map.gain = std::max(map.gain, 0.0f);
    } else if (take("-bm")) {
        read_numbers(line, {&map.bump_strength});
    } else if (take("-clamp")) {
        map.clamp = lower_case(line.word()) == "on";
    } else if (take("-imfchan")) {
        map.channel = channel_named(lower_case(line.word()));
    } else if (take("-blendu") || take("-blendv") || take("-boost") || take("-cc") || take("-texres") ||
               take("-type") || take("-colorspace")) {
        line.word();
    } else {
        return false;
    }
    if (unused != glm::vec3(0)) {
        warnings.add({line.where(), "a texture's turbulence (-t) and base (-mm) are ignored", ""});
    }
    return true;
}

/// Options may come before the file's name or after it, and the name may hold spaces.
std::optional<MtlMap> read_map(Statements& line, Warnings& warnings) {
    MtlMap map{.where = line.where()};
    std::string_view name;
    while (line.has_word()) {
        if (read_option(line, map, warnings)) continue;
        const std::string_view word = line.word();
        name = name.empty() ? word : std::string_view(name.begin(), word.end());
    }
    // What looks like a comment may be the rest of a name such as "wood #2.png".
    if (const std::string_view tail = line.name(); tail.find('.') != std::string_view::npos) {
        if (name.empty()) name = tail;
        if (name.find('.') == std::string_view::npos) name = {name.begin(), tail.end()};
    }
    map.file = unquote(name).substr(0, longest_name);
    return map.file.empty() ? std::nullopt : std::optional(map);
}

std::optional<glm::vec3> read_value(Statements& line, Warnings& warnings) {
    const std::string form = lower_case(line.peek());
    if (form == "spectral" || form == "-halo") {
        warnings.add({line.where(), fmt::format("values of the form {} are ignored", quote(form)), ""});
        return std::nullopt;
    }
    if (form == "xyz") line.word();
    glm::vec3 value(line.number());
    if (line.has_word()) value = glm::vec3{value.r, line.number(), line.number()};
    if (form == "xyz") {
        value = value * glm::mat3(3.2406f, -1.5372f, -0.4986f, -0.9689f, 1.8758f, 0.0415f, 0.0557f, -0.2040f, 1.0570f);
    }
    const glm::vec3 positive = glm::max(value, 0.0f);
    if (positive != value) warnings.add({line.where(), "negative values in materials are read as 0", ""});
    return positive;
}

/// False if the statement means nothing to us.
bool read_property(Statements& line, MtlMaterial& material, Warnings& warnings) {
    const bool mapped = line.keyword().starts_with("map_");
    const auto property = std::ranges::find(properties, line.keyword().substr(mapped ? 4 : 0), &Property::keyword);
    if (property == properties.end() || (mapped && property->takes == Property::constant)) return false;
    MtlValue& target = material.*property->member;
    if (mapped || property->takes == Property::texture) {
        target.map = read_map(line, warnings);
    } else if (line.has_word()) {
        target.value = read_value(line, warnings);
    }
    return true;
}

/// A model can do without a library that cannot be read, as without one that is missing.
std::string read_library(const fs::path& file, Warnings& warnings) {
    try {
        return read_text_file(file);
    } catch (const Error& error) {
        const Problem& problem = error.problem();
        warnings.add({"", fmt::format("the material library \"{}\" is left out: {}", problem.where, problem.cause),
                      problem.fix});
        warnings.note_file(file, problem.cause);
        return "";
    }
}

}  // namespace

std::vector<MtlMap*> MtlMaterial::maps() {
    std::vector<MtlMap*> found;
    for (const Property& property : properties) {
        std::optional<MtlMap>& map = (this->*property.member).map;
        if (map && std::ranges::count(found, &*map) == 0) found.push_back(&*map);
    }
    return found;
}

std::vector<MtlMaterial> read_mtl(const fs::path& file, Warnings& warnings,
                                  const std::function<bool(const std::string& name)>& keep) {
    constexpr size_t most_named = 8;  // a file that is not MTL at all has a new keyword on every line
    const std::string text = read_library(file, warnings);
    const bool from_blender = lower_case(trim(text).substr(0, 9)) == "# blender";
    std::vector<MtlMaterial> materials;
    MtlMaterial unwanted;
    MtlMaterial* current = nullptr;
    std::vector<std::string> ignored{"map_ka", "sharpness"};  // a path tracer has no use for these two
    for (Statements line(text, file.string()); line.next();) {
        if (line.keyword() == "newmtl") {
            MtlMaterial next{line.label(warnings), line.where(), file.parent_path(), from_blender};
            current = !keep || keep(next.name) ? &materials.emplace_back() : &unwanted;
            *current = std::move(next);
        } else if (current == nullptr || !read_property(line, *current, warnings)) {
            if (ignored.size() > most_named || std::ranges::count(ignored, line.keyword()) > 0) continue;
            ignored.emplace_back(line.keyword());
            warnings.add({line.where(), fmt::format("the statement {} is ignored", quote(line.keyword())), ""});
        }
    }
    return materials;
}

}  // namespace tintype::obj
