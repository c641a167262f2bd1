#include "viewer/panels/swatches.h"

#include <algorithm>

#include "session/film_writer.h"
#include "viewer/editing/sample_balls.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

GlObject texture_from(const ByteImage& picture) {
    GlObject texture = GlObject::texture();
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture.size.x, picture.size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 picture.pixels.data());
    return texture;
}

}  // namespace

GLuint Swatches::texture_of(const Ball& ball) {
    if (render_ && render_->ready()) {
        ByteImage picture({1, 1});  // blank, if there was no memory for it
        problem_from([&] { picture = render_->take(); });
        textures_.emplace(rendering_, texture_from(picture));
        render_.reset();
    }
    if (const auto found = textures_.find(ball); found != textures_.end()) return found->second.name();
    if (!render_) {
        rendering_ = ball;
        render_.emplace([ball] { return render_sample_ball(ball.lighting, ball.preset); }, [] {});
    }
    request_frame_in(0.1);
    return 0;
}

bool Swatches::button(const Ball& ball, const std::string& caption, const std::string& tip, float width, bool chosen) {
    const ImVec2 at = ImGui::GetCursorScreenPos(), end(at.x + width, at.y + width);
    const float rounding = scaled(5), gap = scaled(2);
    const bool clicked = ImGui::InvisibleButton(caption.c_str(), {width, width + gap + ImGui::GetTextLineHeight()});
    if (!ImGui::IsItemVisible()) return clicked;

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(at, end, palette::control, rounding);
    if (const GLuint texture = texture_of(ball); texture != 0) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr,google-readability-casting): its type depends on ImGui's version
        list.AddImageRounded((ImTextureID)uintptr_t{texture}, at, end, {0, 0}, {1, 1}, IM_COL32_WHITE, rounding);
    }
    const bool hovered = ImGui::IsItemHovered();
    if (chosen || hovered) list.AddRect(at, end, chosen ? palette::accent : palette::faint, rounding, 0, scaled(2));
    const float indent = std::max(0.0f, std::round((width - ImGui::CalcTextSize(caption.c_str()).x) / 2));
    list.AddText({at.x + indent, end.y + gap},
                 chosen    ? palette::accent
                 : hovered ? palette::text
                           : palette::faint,
                 caption.c_str());
    tooltip(tip);
    return clicked;
}

std::string caption_for(std::string_view name) {
    std::string caption(name);
    caption.front() -= 'a' - 'A';
    std::ranges::replace(caption, '-', ' ');
    return caption;
}

}  // namespace tintype::viewer
