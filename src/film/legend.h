#pragma once

#include <memory>
#include <string>
#include <vector>

namespace tintype {

/// The names of what a film's layers number. A list is null if it is not known.
struct FilmLegend {
    using Names = std::shared_ptr<const std::vector<std::string>>;

    Names objects, materials;  // by index, which is one less than the id; they may be empty or the same
    Names light_groups;
};

/// `own`, with any list that only `more` has.
inline FilmLegend joined(const FilmLegend& own, const FilmLegend& more) {
    return {own.objects ? own.objects : more.objects, own.materials ? own.materials : more.materials,
            own.light_groups ? own.light_groups : more.light_groups};
}

/// Valid UTF-8 that tells the parts apart: "Chair", "Chair (2)", or "Object 7" for the seventh without a name.
std::vector<std::string> labels_of(const FilmLegend::Names& names, std::string_view kind);

/// The same by id, so the first is the background's, which is empty.
std::vector<std::string> labels_by_id(const FilmLegend::Names& names, std::string_view kind);

}  // namespace tintype
