<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="roughdielectric" id="subject">
        <string name="distribution" value="ggx"/>
        <float name="alpha_u" value="0.4"/>
        <float name="alpha_v" value="0.08"/>
    </bsdf>
</scene>
