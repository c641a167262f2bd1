#include "import/converted/handover.h"

namespace tintype::converted {
namespace {

/// The description is the last line.
std::string_view data_in(std::string_view bytes) { return bytes.substr(0, bytes.rfind('\n') + 1); }

}  // namespace

Handover::Handover(std::string_view bytes, const std::string& file)
    : data_(data_in(bytes)), tree_(bytes.substr(data_.size()), file) {}

std::string_view Handover::bytes(const Json& range) const {
    if (!range) return {};
    const uint64_t offset = range.at(0).integer(), length = range.at(1).integer();
    if (offset + length > data_.size()) range.fail("the converter's data ends early");
    return data_.substr(offset, length);
}

}  // namespace tintype::converted
