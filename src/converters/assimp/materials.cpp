#include "converters/assimp/materials.h"

#include <algorithm>
#include <cctype>

namespace tintype::converters {
namespace {

Json constant(aiVector3D value) { return {{"value", {value.x, value.y, value.z}}}; }
Json constant(float value) { return constant(aiVector3D(value)); }

/// `key` is one of assimp's macros, or a name followed by two zeros.
template <class Value>
std::optional<Value> find(const aiMaterial& material, const char* key, unsigned type = 0, unsigned index = 0) {
    Value value{};
    return material.Get(key, type, index, value) == AI_SUCCESS ? std::optional(value) : std::nullopt;
}

/// A texture takes the place of the constant, which stands in if the image is missing.
Json either(Json map, Json plain) {
    if (map.is_null()) return plain;
    map["fallback"] = plain["value"];
    return map;
}

const char* wrap_name(aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Mirror ? "mirror" : mode == aiTextureMapMode_Clamp ? "clamp" : "repeat";
}

/// A Phong exponent n is as sharp as a microfacet lobe with alpha = sqrt(2 / (n + 2)) (Walter et al. 2007). Blender's
/// FBX has a rule of its own.
float roughness_of(const aiMaterial& material, const Origin& origin) {
    const std::optional<float> exponent = find<float>(material, AI_MATKEY_SHININESS);
    if (!exponent || !(*exponent >= 0)) return 0.5f;
    if (origin.is_blenders_fbx()) return 1 - std::sqrt(*exponent) / 10;
    return std::pow(2 / (*exponent + 2), 0.25f);
}

/// A parameter of a physically based material of 3ds Max or Maya, which FBX holds by that program's own name for it.
template <class Value = float>
std::optional<Value> find_own(const aiMaterial& material, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        for (const std::string owner : {"3dsMax|Parameters|", "3dsMax|main|", "Maya|"}) {
            if (const std::optional value = find<Value>(material, ("$raw." + owner + name).c_str())) return value;
        }
    }
    return std::nullopt;
}

std::optional<float> own_roughness(const aiMaterial& material) {
    const std::optional roughness = find_own(material, {"roughness", "specularRoughness", "specular_roughness"});
    const bool is_gloss = find_own<int>(material, {"roughness_inv"}).value_or(0) != 0;
    return roughness && is_gloss ? 1 - *roughness : roughness;
}

void add_own_parameters(const aiMaterial& material, Json& result) {
    const auto set = [&](const char* key, const auto& value) {
        if (value) result[key][result[key].contains("image") ? "fallback" : "value"] = constant(*value)["value"];
    };
    if (const auto color = find_own<aiColor4D>(material, {"base_color", "baseColor", "basecolor"})) {
        const float weight = find_own(material, {"base_weight", "base"}).value_or(1);
        set("color", std::optional(weight * aiVector3D(color->r, color->g, color->b)));
    }
    set("roughness", own_roughness(material));
    set("metallic", find_own(material, {"metalness", "metallic", "base_metalness"}));
    result["specular"] = constant(find_own(material, {"reflectivity", "specular", "specular_weight"}).value_or(1));
    set("transmission", find_own(material, {"transparency", "transmission", "transmission_weight"}));
    set("clearcoat", find_own(material, {"coating", "coat", "coat_weight"}));
    set("clearcoat_roughness", find_own(material, {"coat_roughness", "coatRoughness"}));
    set("opacity", std::optional(1.0f));
    result["ior"] = find_own(material, {"trans_ior", "specularIOR", "specular_ior"}).value_or(1.5f);
}

}  // namespace

size_t Materials::image(const aiString& path) {
    const auto [entry, is_new] = images_.try_emplace(path.C_Str());
    if (!is_new) return entry->second;
    Json found{{"name", path.C_Str()}};
    if (const aiTexture* own = scene_.GetEmbeddedTexture(path.C_Str()); own != nullptr && own->mHeight == 0)
        found["bytes"] = handover_.store_bytes({reinterpret_cast<const std::byte*>(own->pcData), own->mWidth});
    return entry->second = handover_.add("images", found);
}

Json Materials::texture(const aiMaterial& material, std::initializer_list<aiTextureType> types, const char* channel,
                        float factor) {
    for (const aiTextureType type : types) {
        aiString path;
        unsigned set = 0;
        std::array<aiTextureMapMode, 3> wraps{};
        if (material.GetTexture(type, 0, &path, nullptr, &set, nullptr, nullptr, wraps.data()) != AI_SUCCESS ||
            path.length == 0)
            continue;
        if (material.GetTextureCount(type) > 1) handover_.warn("of layered textures, only the first is used");

        Json map = constant(factor);
        map.update({{"image", image(path)},
                    {"channel", channel},
                    {"uv", set},
                    {"wrap_u", wrap_name(wraps[0])},
                    {"wrap_v", wrap_name(wraps[1])}});
        if (auto t = find<aiUVTransform>(material, AI_MATKEY_UVTRANSFORM(type, 0))) {
            if (origin_.is_blenders_fbx()) {  // it writes the inverses of these
                t->mScaling = {1 / t->mScaling.x, 1 / t->mScaling.y};
                t->mRotation = -t->mRotation;
            }
            const float cosine = std::cos(t->mRotation), sine = std::sin(t->mRotation);
            map["transform"] = {cosine * t->mScaling.x, sine * t->mScaling.x, -sine * t->mScaling.y,
                                cosine * t->mScaling.y, t->mTranslation.x,    t->mTranslation.y};
        }
        return map;
    }
    return nullptr;
}

Json Materials::describe(const aiMaterial& material, bool has_vertex_colors) {
    const auto color = [&](float fallback, auto... key) {
        const std::optional stored = find<aiColor4D>(material, key...);
        return stored ? origin_.material_color(*stored) : aiVector3D(fallback);
    };
    const std::string name = find<aiString>(material, AI_MATKEY_NAME).value_or(aiString()).C_Str();
    const bool is_default = name == AI_DEFAULT_MATERIAL_NAME || name == "%%%DEFAULT";
    const aiVector3D own = is_default ? aiVector3D(0.7f) : color(0.7f, AI_MATKEY_COLOR_DIFFUSE);
    Json result{{"name", name}};
    result["color"] =
        either(texture(material, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, "rgb"), constant(own));
    const bool is_textured = result["color"].contains("image");
    // An FBX does not say what its vertex colours are for. Beside a colour that was chosen, they are likely a mask.
    const bool was_chosen = origin_.extension == ".fbx" && (own != aiVector3D(own.x) || own.x < 0.39f);
    if (has_vertex_colors && !is_textured && !was_chosen) {
        if (is_default) result["color"] = constant(1);
        result["color"]["vertex_colors"] = true;
    }
    if (is_default && !is_textured) {
        result["placeholder"] = !has_vertex_colors;
        return result;
    }

    const bool maps_principled = origin_.is_blenders_fbx();
    Json rough = texture(material, {aiTextureType_DIFFUSE_ROUGHNESS}, "luminance");
    if (rough.is_null()) {
        const bool is_gloss = !maps_principled && !own_roughness(material);
        rough = texture(material, {aiTextureType_SHININESS}, "luminance", is_gloss ? -1 : 1);
        if (!rough.is_null() && is_gloss) rough["bias"] = {1, 1, 1};
    }
    result["roughness"] = either(rough, constant(roughness_of(material, origin_)));
    const std::optional metallic = maps_principled ? find<float>(material, AI_MATKEY_REFLECTIVITY)
                                                   : find<float>(material, AI_MATKEY_METALLIC_FACTOR);
    result["metallic"] =
        either(texture(material, {aiTextureType_METALNESS}, "luminance"), constant(metallic.value_or(0)));
    if (!maps_principled && color(0, AI_MATKEY_COLOR_SPECULAR) == aiVector3D(0)) result["specular"] = constant(0);
    result["emission"] = either(texture(material, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}, "rgb"),
                                constant(color(0, AI_MATKEY_COLOR_EMISSIVE)));

    // The colour's map holds opacity as alpha. A map of its own may hold it as grey instead.
    Json opacity = texture(material, {aiTextureType_OPACITY}, "luminance");
    if (!opacity.is_null() && is_textured && opacity["image"] == result["color"]["image"]) opacity["channel"] = "a";
    if (!opacity.is_null()) opacity["prefers_alpha"] = true;
    const float plain = find<float>(material, AI_MATKEY_OPACITY).value_or(1);
    if (plain <= 0) handover_.warn("an opacity of 0 is taken as 1, since some programs write it backwards");
    result["opacity"] = either(opacity, constant(plain > 0 ? plain : 1));

    result["normal"] = texture(material, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}, "rgb");
    if (material.GetTextureCount(aiTextureType_HEIGHT) + material.GetTextureCount(aiTextureType_DISPLACEMENT) > 0)
        handover_.warn("bump and displacement maps are left out");
    if (material.GetTextureCount(aiTextureType_SPECULAR) > 0) handover_.warn("specular maps are left out");
    if (own_roughness(material)) add_own_parameters(material, result);
    return result;
}

size_t Materials::material_of(const aiMesh& mesh) {
    const auto [entry, is_new] = materials_.try_emplace({mesh.mMaterialIndex, mesh.HasVertexColors(0)});
    if (is_new)
        entry->second =
            handover_.add("materials", describe(*scene_.mMaterials[mesh.mMaterialIndex], mesh.HasVertexColors(0)));
    return entry->second;
}

}  // namespace tintype::converters
