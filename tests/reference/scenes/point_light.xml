<scene version="3.0.0">
    <include filename="parts/matte_ball.xml"/>
    <emitter type="point">
        <rgb name="intensity" value="20, 15, 10"/>
        <point name="position" value="-1.5, 2, 1.5"/>
    </emitter>
</scene>
