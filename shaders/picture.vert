// A quad that fills the viewport, drawn as a strip of four vertices with no buffers.

out vec2 position;  // (0, 0) at the image's top left, which is the texture's first texel

void main() {
    position = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * position.x - 1.0, 1.0 - 2.0 * position.y, 0.0, 1.0);
}
