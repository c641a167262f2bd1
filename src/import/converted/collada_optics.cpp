#include "import/converted/collada_optics.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <pugixml.hpp>

#include "core/text.h"

namespace tintype {
namespace {

/// Any two of the horizontal size, the vertical size and their ratio may be given, or one size alone.
void apply_optics(pugi::xml_node projection, Camera& camera) {
    const bool is_flat = std::string_view(projection.name()) == "orthographic";
    const auto positive = [&](const char* name) {
        const double value = parse_double(trim(projection.child_value(name))).value_or(0);
        return value > 0 && std::isfinite(value) ? value : 0;
    };
    const double across = positive(is_flat ? "xmag" : "xfov"), up = positive(is_flat ? "ymag" : "yfov");
    const double size = up > 0 ? up : across;
    if (size == 0 || (!is_flat && std::max(across, up) >= 180)) return;

    camera.projection = is_flat ? Projection::orthographic : Projection::perspective;
    camera.fov_axis = up > 0 ? FovAxis::vertical : FovAxis::horizontal;
    (is_flat ? camera.orthographic_extent : camera.fov_degrees) = is_flat ? 2 * size : size;
    const auto half_width = [&](double own) { return is_flat ? own : std::tan(glm::radians(own) / 2); };
    const double aspect = across > 0 && up > 0 ? half_width(across) / half_width(up) : positive("aspect_ratio");
    camera.aspect = aspect > 0 ? std::optional(aspect) : std::nullopt;
}

}  // namespace

void read_collada_optics(std::string_view collada, std::span<Camera> cameras) {
    pugi::xml_document document;
    document.load_buffer(collada.data(), collada.size());
    const pugi::xml_node root = document.document_element();
    const double metres = parse_double(root.child("asset").child("unit").attribute("meter").value()).value_or(1);
    for (const pugi::xpath_node use : root.select_nodes("//node/instance_camera[starts-with(@url, '#')]")) {
        const pugi::xml_node node = use.parent();
        const std::string_view name = node.attribute(node.attribute("name") ? "name" : "id").value();
        const pugi::xml_node source =
            root.child("library_cameras").find_child_by_attribute("id", use.node().attribute("url").value() + 1);
        for (Camera& camera : cameras) {
            if (camera.name != name && cameras.size() > 1) continue;
            apply_optics(source.child("optics").child("technique_common").first_child(), camera);
            if (camera.projection == Projection::orthographic && metres > 0) camera.orthographic_extent *= metres;
        }
    }
}

}  // namespace tintype
