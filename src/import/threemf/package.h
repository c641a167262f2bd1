#pragma once

#include <glm/mat4x4.hpp>
#include <map>
#include <pugixml.hpp>
#include <string>

#include "core/error.h"
#include "core/platform/temporary_folder.h"

// A 3MF file is a zip archive of XML models, whose resources have ids that are unique within each.

namespace tintype::threemf {

/// Without the prefix of its namespace, which each file chooses for itself.
std::string_view local_name(pugi::xml_node node);

/// Its functions throw Error.
class Package {
public:
    explicit Package(fs::path file);

    /// The `model` element of the file that says what is built.
    pugi::xml_node root();

    /// What `attribute` of `user` names: in the same model, or in the one that its `path` gives.
    pugi::xml_node resource(pugi::xml_node user, const char* attribute);

    /// The outermost element of an XML part. Empty if there is no such part.
    pugi::xml_node open_if_there(const std::string& name);

    std::string read_part(std::string_view name) const;

    double number(pugi::xml_node node, const char* attribute) const;
    uint32_t index(pugi::xml_node node, const char* attribute, size_t count) const;
    glm::dmat4 transform(pugi::xml_node node) const;

    Error damage(const std::string& cause) const { return Error({file_.string(), cause, "export it again"}); }

private:
    pugi::xml_node open(const std::string& name);

    fs::path file_;
    TemporaryFolder folder_;
    std::map<std::string, fs::path> parts_;  // by name, in lower case and from a slash
    std::map<std::string, pugi::xml_document> documents_;
    std::map<std::pair<pugi::xml_node, std::string>, pugi::xml_node> resources_;  // by document and id
};

}  // namespace tintype::threemf
