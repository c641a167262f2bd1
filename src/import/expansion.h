#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>

#include "core/error.h"
#include "core/platform/memory.h"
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
        if (triangles > 0) latest_ = {where, "", fix};
        if (spent_ <= static_cast<double>(most)) return;
        throw Error({where, fmt::format("the scene's meshes come to more than {} triangles", format_count(most)), fix});
    }

    /// Throws Error unless the total fits in memory. Call it once that is known.
    void check_memory() const {
        constexpr uint64_t least_bytes_each = 24;  // its indices, and half a vertex with a normal
        const uint64_t bytes = static_cast<uint64_t>(spent_) * least_bytes_each;
        if (fits_in_memory(bytes)) return;
        throw Error({latest_.where,
                     fmt::format("the scene's meshes would take {} or more, and there is {} of memory",
                                 format_bytes(bytes), format_bytes(memory_limit_bytes())),
                     latest_.fix});
    }

private:
    double spent_ = 0;
    Problem latest_;
};

}  // namespace tintype
