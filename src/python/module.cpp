#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "cli/program.h"
#include "core/text.h"
#include "core/unicode.h"
#include "python/bindings.h"

namespace tintype::python {
namespace {

using native::Value;

std::string keyword_of(const Setting& setting) {
    std::string keyword(setting.option.substr(2));
    std::ranges::replace(keyword, '-', '_');
    return keyword;
}

template <class Number>
Image image_from(const nb::ndarray<nb::ro, nb::c_contig>& array) {
    Raster<glm::vec<4, Number>> image({array.shape(1), array.shape(0)});
    std::copy_n(static_cast<const Number*>(array.data()), array.size(), glm::value_ptr(image.pixels.front()));
    return image;
}

Image image_from(const nb::ndarray<nb::ro, nb::c_contig>& array) {
    if (array.ndim() != 3 || array.shape(2) != 4 || array.size() == 0) throw nb::type_error("an image is H x W x 4");
    if (array.dtype() == nb::dtype<uint8_t>()) return image_from<uint8_t>(array);
    if (array.dtype() == nb::dtype<uint16_t>()) return image_from<uint16_t>(array);
    if (array.dtype() == nb::dtype<float>()) return image_from<float>(array);
    throw nb::type_error("an image is of uint8, uint16 or float32");
}

/// From plain data: booleans, floats, bytes, lists, dictionaries and images.
Value value_from(nb::handle given, const std::string& key, const std::string& where) {
    Value value{.key = key, .where = where};
    if (nb::isinstance<nb::bool_>(given) || nb::isinstance<nb::float_>(given)) {
        value.kind = nb::isinstance<nb::bool_>(given) ? Value::Kind::boolean : Value::Kind::number;
        value.scalar = nb::cast<double>(nb::float_(given));
    } else if (nb::isinstance<nb::bytes>(given)) {
        const auto text = nb::borrow<nb::bytes>(given);
        value.kind = Value::Kind::text;
        value.string.assign(text.c_str(), text.size());
    } else if (nb::isinstance<nb::list>(given)) {
        value.kind = Value::Kind::array;
        for (const nb::handle item : given) value.children.push_back(value_from(item, key, where));
    } else if (nb::isinstance<nb::dict>(given)) {
        for (const auto [name, item] : nb::borrow<nb::dict>(given))
            value.children.push_back(value_from(item, nb::cast<std::string>(name), where));
    } else {
        value.kind = Value::Kind::image;
        value.pixels = std::make_shared<Image>(image_from(nb::cast<nb::ndarray<nb::ro, nb::c_contig>>(given)));
    }
    return value;
}

void translate_error(const std::exception_ptr& thrown, void* type) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Error& error) {
        PyErr_SetString(static_cast<PyObject*>(type), valid_utf8(error.what()).c_str());
    }
}

}  // namespace

SettingChoices choices_from(const SettingTexts& texts) {
    std::vector<std::string> keywords(all_settings().size());
    std::ranges::transform(all_settings(), keywords.begin(), keyword_of);
    SettingChoices choices;
    for (const auto& [keyword, text] : texts) {
        const size_t row = std::ranges::find(keywords, keyword) - keywords.begin();
        if (row == keywords.size()) {
            throw Error({"", fmt::format("there is no setting \"{}\"", keyword),
                         suggest(keyword == "samples" ? "spp" : keyword,
                                 std::vector<std::string_view>(keywords.begin(), keywords.end()))});
        }
        const Setting& setting = all_settings()[row];
        const std::optional<SettingValue> value = setting.parse(text);
        if (!value) throw Error({keyword, fmt::format("{} is not valid", text), setting.advice()});
        choices.set(setting, *value);
    }
    return choices;
}

glm::dmat4 matrix_from(const Rows& rows) {
    glm::dmat4 matrix(1);
    for (size_t row = 0; row < std::min<size_t>(rows.size(), 4); ++row) {
        for (size_t column = 0; column < std::min<size_t>(rows[row].size(), 4); ++column)
            matrix[static_cast<int>(column)][static_cast<int>(row)] = rows[row][column];
    }
    return matrix;
}

Rows rows_of(const glm::dmat4& matrix) {
    Rows rows(4);
    for (int row = 0; row < 4; ++row) rows[row] = {matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]};
    return rows;
}

std::vector<std::string> as_text(std::vector<std::string> lines) {
    for (std::string& line : lines) line = valid_utf8(line);
    return lines;
}

bool SignalWatch::is_interrupted() {
    constexpr double seconds_between_checks = 0.03;
    if (interrupted_ || std::this_thread::get_id() != caller_ || since_checked_.seconds() < seconds_between_checks)
        return interrupted_;
    since_checked_ = {};
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() == 0) return false;
    raised_ = std::make_exception_ptr(nb::python_error());
    return interrupted_ = true;
}

void SignalWatch::finish() const {
    if (raised_) std::rethrow_exception(raised_);
}

void bind_values(nb::module_& module) {
    nb::object error = nb::module_::import_("tintype.errors").attr("Error");
    nb::register_exception_translator(translate_error, error.release().ptr());
    nb::class_<Value>(module, "Keys").def(nb::new_(&value_from));
    module.attr("version") = TINTYPE_VERSION;
    module.def("run_program", [](const std::vector<nb::bytes>& words) {
        std::vector<std::string> arguments;
        arguments.reserve(words.size());
        for (const nb::bytes& word : words) arguments.emplace_back(word.c_str(), word.size());
        const nb::gil_scoped_release released;
        return cli::run_program(arguments);
    });
}

}  // namespace tintype::python

NB_MODULE(_core, module) {
    nanobind::set_leak_warnings(false);  // of objects that a script still holds when it ends
    tintype::python::bind_values(module);
    tintype::python::bind_scenes(module);
    tintype::python::bind_rendering(module);
}
