<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="roughconductor" id="subject">
        <string name="distribution" value="ggx"/>
        <float name="alpha" value="0.3"/>
        <rgb name="eta" value="0.2, 0.92, 1.1"/>
        <rgb name="k" value="3.9, 2.45, 2.14"/>
    </bsdf>
</scene>
