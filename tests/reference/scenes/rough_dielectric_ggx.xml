<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="roughdielectric" id="subject">
        <string name="distribution" value="ggx"/>
        <float name="alpha" value="0.25"/>
    </bsdf>
</scene>
