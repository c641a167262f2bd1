<scene version="3.0.0">
    <include filename="parts/matte_ball.xml"/>
    <emitter type="spot">
        <rgb name="intensity" value="30, 25, 20"/>
        <float name="cutoff_angle" value="25"/>
        <float name="beam_width" value="10"/>
        <transform name="to_world"><lookat origin="-1.5, 3, 1.5" target="0, -0.5, 0"/></transform>
    </emitter>
</scene>
