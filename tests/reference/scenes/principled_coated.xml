<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="principled" id="subject">
        <rgb name="base_color" value="0.1, 0.3, 0.8"/>
        <float name="metallic" value="0.3"/>
        <float name="roughness" value="0.8"/>
        <float name="clearcoat" value="1"/>
        <float name="clearcoat_gloss" value="0.5"/>
        <float name="sheen" value="1"/>
        <float name="sheen_tint" value="0.5"/>
    </bsdf>
</scene>
