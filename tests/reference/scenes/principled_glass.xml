<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="principled" id="subject">
        <rgb name="base_color" value="0.6, 0.9, 0.8"/>
        <float name="spec_trans" value="0.8"/>
        <float name="roughness" value="0.3"/>
        <float name="eta" value="1.4"/>
    </bsdf>
</scene>
