<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="roughplastic" id="subject">
        <string name="distribution" value="ggx"/>
        <float name="alpha" value="0.3"/>
        <rgb name="diffuse_reflectance" value="0.8, 0.3, 0.1"/>
    </bsdf>
</scene>
