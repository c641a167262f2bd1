#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>

#include "core/error.h"
#include "core/text.h"

namespace tintype {

/// A few bytes can ask for a mesh to be decompressed, subdivided, posed or copied. An importer adds up the triangles
/// that this will give before it makes any. An instance costs none.
class TriangleBudget {
public:
    static constexpr uint64_t most = uint64_t{1} << 28;

    /// Throws Error, naming `where`, once the total is beyond the limit. Doubles, since counts are multiplied together.
    void spend(double triangles, const std::string& where, const std::string& fix) {
        spent_ += triangles;
        if (spent_ <= static_cast<double>(most)) return;
        throw Error({where, fmt::format("the scene's meshes come to more than {} triangles", format_count(most)), fix});
    }

private:
    double spent_ = 0;
};

}  // namespace tintype
