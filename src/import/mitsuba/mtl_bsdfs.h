#pragma once

#include <deque>

#include "import/mitsuba/plugin.h"
#include "import/obj/mtl.h"

namespace tintype::mitsuba {

/// The BSDFs that Mitsuba 0.6 makes of an OBJ's materials. They last as long as this does.
class MtlBsdfs {
public:
    /// Textures are looked for beside the library, and then along the search path of `shape`.
    const Plugin* convert(const obj::MtlMaterial& mtl, const Plugin& shape);

private:
    Plugin& add_plugin(std::string kind, std::string type, const obj::MtlMaterial& mtl);
    Plugin& add_surface(const obj::MtlMaterial& mtl);
    Value bitmap(const obj::MtlMap& map, bool raw, const obj::MtlMaterial& mtl);

    std::deque<Plugin> plugins_;
    std::deque<SearchPath> search_paths_;
};

}  // namespace tintype::mitsuba
