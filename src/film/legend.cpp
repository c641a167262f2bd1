#include "film/legend.h"

#include "scene/edit/scene_parts.h"

namespace tintype {

std::vector<std::string> labels_of(const FilmLegend::Names& names, std::string_view kind) {
    if (!names) return {};
    const PartNames parts(std::vector<std::string_view>(names->begin(), names->end()));
    std::vector<std::string> labels(parts.size());
    for (uint32_t i = 0; i < parts.size(); ++i) labels[i] = parts.label(i, kind);
    return labels;
}

std::vector<std::string> labels_by_id(const FilmLegend::Names& names, std::string_view kind) {
    std::vector<std::string> labels = labels_of(names, kind);
    labels.emplace(labels.begin());
    return labels;
}

}  // namespace tintype
