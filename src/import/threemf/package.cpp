#include "import/threemf/package.h"

#include <fmt/core.h>

#include "core/text.h"
#include "import/word_reader.h"
#include "import/zip/unpack.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::threemf {
namespace {

std::string part_key(std::string_view name) { return (name.starts_with('/') ? "" : "/") + lower_case(name); }

}  // namespace

std::string_view local_name(pugi::xml_node node) {
    const std::string_view name = node.name();
    return name.substr(name.find(':') + 1);
}

Package::Package(fs::path file) : file_(std::move(file)) {
    for (const fs::path& name : zip::unpack(file_, folder_.path()))
        parts_[part_key(name.string())] = folder_.path() / name;
}

std::string Package::read_part(std::string_view name) const {
    const auto part = parts_.find(part_key(name));
    if (part == parts_.end()) throw damage(fmt::format("its part \"{:.200}\" is missing", name));
    return read_start_of_file(part->second, UINTMAX_MAX);
}

pugi::xml_node Package::open(const std::string& name) {
    const auto [entry, is_new] = documents_.try_emplace(part_key(name));
    pugi::xml_document& document = entry->second;
    if (!is_new) return document.document_element();
    const std::string text = read_part(name);
    if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result)
        throw damage(fmt::format("\"{:.200}\" is not valid XML: {}", name, lower_case(result.description())));
    for (const pugi::xml_node item : document.document_element().child("resources"))
        resources_[{document.root(), item.attribute("id").value()}] = item;
    return document.document_element();
}

pugi::xml_node Package::open_if_there(const std::string& name) {
    return parts_.contains(part_key(name)) ? open(name) : pugi::xml_node();
}

pugi::xml_node Package::root() {
    for (const pugi::xml_node link : open("/_rels/.rels")) {
        if (std::string_view(link.attribute("Type").value()).ends_with("/3dmodel"))
            return open(link.attribute("Target").value());
    }
    throw damage("it names no model");
}

pugi::xml_node Package::resource(pugi::xml_node user, const char* attribute) {
    const pugi::xml_attribute path =
        user.find_attribute([](pugi::xml_attribute each) { return std::string_view(each.name()).ends_with(":path"); });
    const std::string id = user.attribute(attribute).value();
    const auto found = resources_.find({(path ? open(path.value()) : user).root(), id});
    if (found == resources_.end()) throw damage(fmt::format("there is no resource \"{:.40}\"", id));
    return found->second;
}

double Package::number(pugi::xml_node node, const char* attribute) const {
    const char* text = node.attribute(attribute).value();
    const std::optional<double> value = parse_double(trim(text));
    if (value && std::abs(*value) <= max_coordinate) return *value;
    throw damage(fmt::format("the {} of a {} is \"{:.40}\", which is not a number with a decimal point", attribute,
                             local_name(node), text));
}

uint32_t Package::index(pugi::xml_node node, const char* attribute, size_t count) const {
    const char* text = node.attribute(attribute).value();
    if (const std::optional<uint64_t> value = parse_whole(trim(text)); value && *value < count) return *value;
    throw damage(
        fmt::format("the {} of a {} is \"{:.40}\", which is not one of {}", attribute, local_name(node), text, count));
}

glm::dmat4 Package::transform(pugi::xml_node node) const {
    glm::dmat4 matrix(1);
    if (!node.attribute("transform")) return matrix;
    WordReader words(node.attribute("transform").value());
    for (int i = 0; i < 12; ++i) {
        const std::optional<double> value = parse_double(words.next_word());
        if (!value) throw damage("a transform is not twelve numbers with decimal points");
        matrix[i / 3][i % 3] = *value;
    }
    return matrix;
}

}  // namespace tintype::threemf
