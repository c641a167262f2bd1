#pragma once

#include "kernel/math.h"

// Functions that the host's maths library lacks, or spends several times as long on because it serves every argument.
// Each is within a few units in the last place of 1.

namespace tintype::kernel {

/// Horner's rule, lowest power first.
template <class... Rest>
TT_INLINE float polynomial(float x, float constant, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return constant;
    } else {
        return constant + x * polynomial(x, rest...);
    }
}

/// The cosine and sine of an angle in [-pi, pi], which is also where a GPU's fast ones are accurate.
TT_INLINE vec2 cosine_and_sine(float angle) {
#ifdef __CUDA_ARCH__
    return {cosf(angle), sinf(angle)};
#else
    // Taylor series of the half angle.
    const float half = angle / 2, x = -half * half;
    const float sine = half * polynomial(x, 1, 1 / 6.f, 1 / 120.f, 1 / 5040.f, 1 / 362880.f, 1 / 39916800.f);
    const float cosine = polynomial(x, 1, 1 / 2.f, 1 / 24.f, 1 / 720.f, 1 / 40320.f, 1 / 3628800.f, 1 / 479001600.f);
    return {(cosine - sine) * (cosine + sine), 2 * sine * cosine};
#endif
}

/// atan2(y, x). Abramowitz and Stegun, "Handbook of Mathematical Functions", 4.4.49.
TT_INLINE float angle_of(float y, float x) {
    const float across = fabsf(x), up = fabsf(y), ratio = lesser(across, up) / greater(1e-37f, greater(across, up));
    const float least = ratio * polynomial(ratio * ratio, 1, -0.3333314528f, 0.1999355085f, -0.1420889944f,
                                           0.1065626393f, -0.0752896400f, 0.0429096138f, -0.0161657367f, 0.0028662257f);
    const float acute = up > across ? pi / 2 - least : least;
    return copysignf(x < 0 ? pi - acute : acute, y);
}

/// `y` is in (-1, 1). Giles, "Approximating the erfinv Function" (2011).
TT_INLINE float inverse_erf(float y) {
    const float w = -logf((1 - y) * (1 + y));
    if (w < 5) {
        return y * polynomial(w - 2.5f, 1.50140941f, 0.246640727f, -0.00417768164f, -0.00125372503f, 0.00021858087f,
                              -4.39150654e-06f, -3.5233877e-06f, 3.43273939e-07f, 2.81022636e-08f);
    }
    return y * polynomial(sqrtf(w) - 3, 2.83297682f, 1.00167406f, 0.00943887047f, -0.0076224613f, 0.00573950773f,
                          -0.00367342844f, 0.00134934322f, 0.000100950558f, -0.000200214257f);
}

}  // namespace tintype::kernel
