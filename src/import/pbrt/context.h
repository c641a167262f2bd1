#pragma once

#include <map>

#include "core/text.h"
#include "import/image_loader.h"
#include "import/pbrt/description.h"

namespace tintype::pbrt {

/// What every part of the importer writes to.
struct Context {
    Scene& scene;
    Warnings& warnings;
    fs::path folder;  // the main file's, from which all names are looked up

    std::optional<fs::path> locate(std::string_view name, const Location& where) const {
        return locate_source(scene, folder, name, where.text(), warnings);
    }
};

/// The definition of a `kind` of thing, such as "material", that `reference` names. Throws Error.
template <class Definition>
const Definition& resolve(const std::map<std::string, Definition>& definitions, const Reference& reference,
                          std::string_view kind) {
    if (const auto found = definitions.find(reference.name); found != definitions.end()) return found->second;
    std::vector<std::string_view> names;
    names.reserve(definitions.size());
    for (const auto& definition : definitions) names.push_back(definition.first);
    const std::optional<std::string_view> nearest = nearest_word(reference.name, names);
    throw Error({reference.where.text(), "there is no " + std::string(kind) + " named \"" + reference.name + "\"",
                 nearest ? "did you mean \"" + std::string(*nearest) + "\"?" : "define it"});
}

}  // namespace tintype::pbrt
