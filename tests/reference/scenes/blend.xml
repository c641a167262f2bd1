<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="blendbsdf" id="subject">
        <texture type="checkerboard" name="weight">
            <float name="color0" value="0.1"/>
            <float name="color1" value="0.8"/>
            <transform name="to_uv"><scale x="3" y="2"/></transform>
        </texture>
        <bsdf type="mask">
            <float name="opacity" value="0.6"/>
            <bsdf type="diffuse"><rgb name="reflectance" value="0.8, 0.3, 0.1"/></bsdf>
        </bsdf>
        <bsdf type="blendbsdf">
            <float name="weight" value="0.3"/>
            <bsdf type="roughconductor"/>
            <bsdf type="diffuse"/>
        </bsdf>
    </bsdf>
</scene>
