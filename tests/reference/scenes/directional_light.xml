<scene version="3.0.0">
    <include filename="parts/matte_ball.xml"/>
    <emitter type="directional">
        <rgb name="irradiance" value="3, 2, 1"/>
        <vector name="direction" value="1, -2, -1"/>
    </emitter>
    <emitter type="directional">
        <transform name="to_world"><lookat origin="2, 1, 1" target="0, 0, 0"/></transform>
        <spectrum name="irradiance" value="400:0.2, 500:1, 700:0.1"/>
    </emitter>
</scene>
