#include "checkpoint/legend_header.h"

#include <nlohmann/json.hpp>

namespace tintype {
namespace {

void write_names(AttributeWriter& header, std::string_view name, const std::vector<std::string>& labels) {
    const std::string text = nlohmann::json(labels).dump();
    if (!labels.empty() && text.size() <= max_name_list_bytes) header.text(name, text);
}

FilmLegend::Names read_names(const AttributeReader& header, std::string_view name) {
    if (!header.has(name)) return nullptr;
    try {
        return std::make_shared<std::vector<std::string>>(
            nlohmann::json::parse(header.text(name)).get<std::vector<std::string>>());
    } catch (const nlohmann::json::exception&) {
        throw bad_attribute(name, "is not a list of names");
    }
}

}  // namespace

void write_legend(AttributeWriter& header, const FilmLegend& legend, const std::set<FilmLayer>& layers) {
    const bool has_mattes = layers.contains(FilmLayer::cryptomatte);
    if (has_mattes || layers.contains(FilmLayer::object))
        write_names(header, "objects", labels_of(legend.objects, "Object"));
    if (has_mattes || layers.contains(FilmLayer::material))
        write_names(header, "materials", labels_of(legend.materials, "Material"));
    if (layers.contains(FilmLayer::light_groups))
        write_names(header, "lightGroups", labels_of(legend.light_groups, "group"));
}

FilmLegend read_legend(const AttributeReader& header) {
    return {read_names(header, "objects"), read_names(header, "materials"), read_names(header, "lightGroups")};
}

std::string json_text(const std::map<std::string, std::string>& members) { return nlohmann::json(members).dump(); }

}  // namespace tintype
