#pragma once

#include <set>

#include "checkpoint/attributes.h"
#include "film/accumulation.h"

// The names of objects, materials and light groups in an EXR's header, as JSON.

namespace tintype {

/// A longer list is left out, since the header has a limit.
inline constexpr size_t max_name_list_bytes = max_exr_header_bytes / 6;

/// Writes the lists that these layers need.
void write_legend(AttributeWriter& header, const FilmLegend& legend, const std::set<FilmLayer>& layers);

/// Throws Error.
FilmLegend read_legend(const AttributeReader& header);

/// A JSON object. The keys are valid UTF-8.
std::string json_text(const std::map<std::string, std::string>& members);

}  // namespace tintype
