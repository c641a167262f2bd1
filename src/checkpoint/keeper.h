#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "checkpoint/recipe.h"
#include "core/atomic_file.h"

namespace tintype {

/// A render that took longer than this is never lost to a slip.
inline constexpr double seconds_worth_keeping = 60;

/// Moves a long render to a free name before a file that lacks its samples takes its place. Threads may share one.
class RenderKeeper {
public:
    /// Moves `old` if it should be kept, and returns whether it did. The new file holds `film`, or no samples if that
    /// is null. Throws Error if it cannot be moved.
    bool keep(const fs::path& old, const Accumulation* film, const Recipe* recipe);

    /// A line for each file that has been moved since the last call.
    std::vector<std::string> take_news();

private:
    void drop_outgrown(const fs::path& newest);

    std::mutex mutex_;
    std::vector<fs::path> kept_;
    std::vector<std::string> news_;
};

/// "a.exr" for "a.kept-2.exr". Unset for a name that a RenderKeeper does not give.
std::optional<fs::path> name_before_keeping(const fs::path& file);

/// Calls `keep`. Empty if `keeper` is null.
AtomicFile::Guard guard_of(RenderKeeper* keeper, const Accumulation* film = nullptr, const Recipe* recipe = nullptr);

}  // namespace tintype
