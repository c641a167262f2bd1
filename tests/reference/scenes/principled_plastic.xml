<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="principled" id="subject">
        <rgb name="base_color" value="0.8, 0.3, 0.1"/>
        <float name="roughness" value="0.4"/>
        <float name="spec_tint" value="0.5"/>
    </bsdf>
</scene>
