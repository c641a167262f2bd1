<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="principled" id="subject">
        <rgb name="base_color" value="0.9, 0.6, 0.3"/>
        <float name="metallic" value="1"/>
        <float name="roughness" value="0.4"/>
        <float name="anisotropic" value="0.7"/>
    </bsdf>
</scene>
