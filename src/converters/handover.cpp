#include "converters/handover.h"

#include <iostream>
#include <stdexcept>

namespace tintype::converters {

Json Handover::store_bytes(std::span<const std::byte> bytes) {
    const std::streamoff offset = out_.tellp();
    out_.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    return {offset, bytes.size()};
}

size_t Handover::add(const std::string& list, Json item) {
    description_[list].push_back(std::move(item));
    return description_[list].size() - 1;
}

void Handover::finish() {
    out_ << '\n' << description_.dump(-1, ' ', false, Json::error_handler_t::replace);
    if (!out_.flush()) throw std::runtime_error("there is no room for the result");
}

int run_converter(std::span<char*> arguments, const std::function<void(const Request&, Handover&)>& convert) {
    if (arguments.size() != 6) return arguments.size() == 1 ? 0 : 2;
    try {
        Request request{.file = arguments[1], .clip = arguments[4]};
        if (*arguments[3] != '\0') request.seconds = std::stod(arguments[3]);
        Handover handover(arguments[2]);
        convert(request, handover);
        handover.finish();
        return 0;
    } catch (const std::exception& error) {
        std::cout << '\n' << error.what() << '\n';
        return 1;
    }
}

}  // namespace tintype::converters
