#include "import/pbrt/upgrade.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tintype::pbrt {
namespace {

/// A type that has another name now. A parameter of it may have too.
struct Renaming {
    std::string_view keyword, type, new_type;
    std::string_view parameter{}, new_parameter{};
};

constexpr auto renamings = std::to_array<Renaming>({
    {"Film", "image", "rgb", "maxsampleluminance", "maxcomponentvalue"},
    {"Material", "matte", "diffuse", "Kd", "reflectance"},
    {"Material", "plastic", "coateddiffuse", "Kd", "reflectance"},
    {"Material", "substrate", "coateddiffuse", "Kd", "reflectance"},
    {"Material", "uber", "coateddiffuse", "Kd", "reflectance"},
    {"Material", "translucent", "diffusetransmission", "Kd", "transmittance"},
    {"Material", "kdsubsurface", "subsurface", "Kd", "reflectance"},
    {"Material", "disney", "diffuse", "color", "reflectance"},
    {"Material", "glass", "dielectric"},
    {"Material", "metal", "conductor"},
    {"Material", "mirror", "conductor"},
    {"Material", "fourier", "measured"},
    {"Camera", "environment", "spherical"},
    {"Sampler", "lowdiscrepancy", "paddedsobol"},
    {"Sampler", "02sequence", "paddedsobol"},
    {"Sampler", "maxmindist", "pmj02bn"},
    {"Sampler", "random", "independent"},
    {"Integrator", "directlighting", "path"},
    {"Integrator", "whitted", "path"},
    {"Medium", "heterogeneous", "uniformgrid"},
    {"Texture", "scale", "product"},
    {"AreaLightSource", "area", "diffuse"},
});

const Renaming* renaming_of(const Entity& entity) {
    const auto* found = std::ranges::find_if(
        renamings, [&](const Renaming& row) { return row.keyword == entity.keyword && row.type == entity.type; });
    return found != renamings.end() ? found : nullptr;
}

Parameter* parameter_of(Entity& entity, std::string_view name) {
    const auto found = std::ranges::find(entity.parameters, name, &Parameter::name);
    return found != entity.parameters.end() ? &*found : nullptr;
}

void rename(Entity& entity, std::string_view name, std::string_view new_name) {
    if (Parameter* parameter = parameter_of(entity, name)) parameter->name = new_name;
}

void remove(Entity& entity, std::initializer_list<std::string_view> names) {
    std::erase_if(entity.parameters, [&](const Parameter& p) { return std::ranges::count(names, p.name) > 0; });
}

/// Returns whether it was there, with that value in every channel.
bool remove_if_at(Entity& entity, std::string_view name, double value) {
    const Parameter* parameter = parameter_of(entity, name);
    if (parameter == nullptr || parameter->numbers.empty() ||
        std::ranges::count(parameter->numbers, value) < std::ssize(parameter->numbers))
        return false;
    remove(entity, {name});
    return true;
}

void set(Entity& entity, Parameter parameter) {
    remove(entity, {parameter.name});
    parameter.where = entity.where;
    entity.parameters.push_back(std::move(parameter));
}

double mean_of(const Parameter& parameter) {
    return std::reduce(parameter.numbers.begin(), parameter.numbers.end()) /
           std::max<size_t>(parameter.numbers.size(), 1);
}

/// Before it is renamed.
void rewrite_material(Entity& material) {
    const std::string& type = material.type;
    rename(material, "bumpmap", "displacement");
    rename(material, "index", "eta");
    remove_if_at(material, "sigma", 0);
    remove_if_at(material, "opacity", 1);
    for (const std::string_view tint : {"Kr", "Kt"}) remove_if_at(material, tint, type == "uber" ? 0 : 1);
    if (type == "mirror") {
        set(material, {.name = "eta", .type = ValueType::spectrum, .strings = {"metal-Ag-eta"}});
        set(material, {.name = "k", .type = ValueType::spectrum, .strings = {"metal-Ag-k"}});
    }
    if ((type == "plastic" || type == "uber") && remove_if_at(material, "Ks", 0)) {
        remove(material, {"eta", "roughness", "uroughness", "vroughness", "remaproughness"});
        material.type = "matte";
    }
}

/// A light's scale was a colour, and a black body had a scale of its own.
void rewrite_light(Entity& light) {
    remove(light, {"samples", "nsamples"});
    if (light.type == "infinite" && parameter_of(light, "mapname") != nullptr)
        set(light, {.name = "equirectangular", .type = ValueType::boolean, .numbers = {1}});
    rename(light, "mapname", "filename");

    const bool has_intensity = light.keyword == "LightSource" && light.type != "infinite" && light.type != "distant";
    const std::string name = has_intensity ? "I" : "L";
    if (parameter_of(light, name) == nullptr) set(light, {.name = name, .type = ValueType::rgb, .numbers = {1, 1, 1}});
    Parameter& color = *parameter_of(light, name);
    double scale = 1;
    if (const Parameter* tint = parameter_of(light, "scale")) {
        const bool keeps_hue = color.type == ValueType::rgb && color.numbers.size() == tint->numbers.size();
        for (size_t i = 0; keeps_hue && i < color.numbers.size(); ++i) color.numbers[i] *= tint->numbers[i];
        if (!keeps_hue) scale = mean_of(*tint);
    }
    if (color.type == ValueType::blackbody && color.numbers.size() == 2) {
        scale *= color.numbers.back();
        color.numbers.pop_back();
    }
    set(light, {.name = "scale", .numbers = {scale}});
}

void rewrite_texture(Entity& texture) {
    remove(texture, {"trilinear"});
    const Parameter* gamma = parameter_of(texture, "gamma");
    if (gamma == nullptr) return;
    const double value = mean_of(*gamma);
    const std::string encoding = gamma->type != ValueType::boolean ? fmt::format("gamma {}", value)
                                 : value != 0                      ? "sRGB"
                                                                   : "linear";
    remove(texture, {"gamma"});
    set(texture, {.name = "encoding", .type = ValueType::string, .strings = {encoding}});
}

void rewrite_options(Entity& entity) {
    if (entity.keyword == "Film") {
        if (const Parameter* scale = parameter_of(entity, "scale"))
            set(entity, {.name = "iso", .numbers = {100 * mean_of(*scale)}});
        remove(entity, {"scale"});
    } else if (entity.keyword == "PixelFilter") {
        rename(entity, "xwidth", "xradius");
        rename(entity, "ywidth", "yradius");
        if (const Parameter* alpha = parameter_of(entity, "alpha"); alpha != nullptr && mean_of(*alpha) > 0)
            set(entity, {.name = "sigma", .numbers = {1 / std::sqrt(2 * mean_of(*alpha))}});
    } else if (entity.keyword == "Integrator" && entity.type == "directlighting") {
        set(entity, {.name = "maxdepth", .numbers = {1}});
    } else if (entity.keyword == "Camera" && entity.type == "environment") {
        set(entity, {.name = "mapping", .type = ValueType::string, .strings = {"equirectangular"}});
    }
}

}  // namespace

bool is_from_version_3(const Entity& entity) {
    return (entity.keyword == "Film" || entity.keyword == "Material") && renaming_of(entity) != nullptr;
}

std::string Upgrade::latest(const std::string& kind, const std::string& name) const {
    const auto found = redefinitions_.find({kind, name});
    return found == redefinitions_.end() ? name : fmt::format("{} ({})", name, found->second + 1);
}

/// The amount was a colour, and was that of the first material.
void Upgrade::rewrite_mix(Entity& material) const {
    std::vector<std::string> names;
    for (const std::string_view name : {"namedmaterial2", "namedmaterial1"}) {
        if (material.has(name)) names.push_back(latest("Material", material.text(name)));
    }
    if (!names.empty()) set(material, {.name = "materials", .type = ValueType::string, .strings = names});
    if (const Parameter* amount = parameter_of(material, "amount"); amount != nullptr && amount->type == ValueType::rgb)
        set(material, {.name = "amount", .numbers = {mean_of(*amount)}});
}

void Upgrade::rewrite(Entity& entity) const {
    for (Parameter& parameter : entity.parameters) {
        if (parameter.type != ValueType::texture) continue;
        for (std::string& name : parameter.strings) name = latest("Texture", name);
    }
    if (entity.keyword == "Material") {
        entity.type == "mix" ? rewrite_mix(entity) : rewrite_material(entity);
    } else if (entity.keyword.ends_with("LightSource")) {
        rewrite_light(entity);
    } else if (entity.keyword == "Texture") {
        rewrite_texture(entity);
    } else if (entity.keyword == "Shape") {
        rename(entity, "st", "uv");
        rename(entity, "nlevels", "levels");
        remove(entity, {"discarddegenerateUVs", "shadowalpha"});
    } else {
        rewrite_options(entity);
    }
    if (const Renaming* renaming = renaming_of(entity)) {
        entity.type = renaming->new_type;
        rename(entity, renaming->parameter, renaming->new_parameter);
    }
}

}  // namespace tintype::pbrt
