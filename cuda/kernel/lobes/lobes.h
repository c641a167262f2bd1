#pragma once

#include "kernel/lobes/coated_diffuse.h"
#include "kernel/lobes/diffuse.h"
#include "kernel/lobes/diffuse_transmission.h"
#include "kernel/lobes/reflection.h"
#include "kernel/lobes/refraction.h"
#include "kernel/lobes/sheen.h"
#include "kernel/lobes/thin_transmission.h"
#include "kernel/type_list.h"

namespace tintype::kernel {

/// In the order of LobeKind.
using Lobes = TypeList<DiffuseLobe, DiffuseTransmissionLobe, CoatedDiffuseLobe, SheenLobe, ReflectionLobe,
                       RefractionLobe, ThinTransmissionLobe>;

/// What `question` answers for the std::type_identity of that kind of lobe.
template <class Question>
TT_INLINE auto ask_lobe(LobeKind kind, const Question& question) {
    decltype(question(std::type_identity<DiffuseLobe>{})) answer{};
    Lobes::visit(static_cast<uint32_t>(kind), [&](auto lobe) { answer = question(lobe); });
    return answer;
}

}  // namespace tintype::kernel
