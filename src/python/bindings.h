#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <thread>

#include "core/stopwatch.h"
#include "import/toml/value.h"
#include "scene/settings.h"

// The module tintype._core. It is private to the package, whose Python gives it arrays of the right types and shapes,
// and keeps two threads from using one object at once. python/tintype/_core.pyi lists what it has.

namespace tintype::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using Size = std::pair<int, int>;
using Rows = std::vector<std::vector<double>>;

/// Settings by the names of their options, such as "max_bounces", with values as the command line has them.
using SettingTexts = std::map<std::string, std::string>;

SettingChoices choices_from(const SettingTexts& texts);

glm::dmat4 matrix_from(const Rows& rows);
Rows rows_of(const glm::dmat4& matrix);

/// Names and messages, which may hold any bytes.
std::vector<std::string> as_text(std::vector<std::string> lines);

/// Lets Python handle its signals during long work, for which the GIL has been released.
class SignalWatch {
public:
    /// Whether a handler has raised, as that of Ctrl-C does. Any thread may ask.
    bool is_interrupted();

    /// Throws what it raised, if it did.
    void finish() const;

private:
    std::thread::id caller_ = std::this_thread::get_id();
    Stopwatch since_checked_;
    std::atomic<bool> interrupted_ = false;
    std::exception_ptr raised_;
};

void bind_values(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_rendering(nb::module_& module);

}  // namespace tintype::python
