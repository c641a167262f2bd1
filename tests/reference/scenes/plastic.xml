<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="plastic" id="subject"><rgb name="diffuse_reflectance" value="0.8, 0.3, 0.1"/></bsdf>
</scene>
