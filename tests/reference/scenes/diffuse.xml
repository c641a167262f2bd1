<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="diffuse" id="subject"><rgb name="reflectance" value="0.8, 0.3, 0.1"/></bsdf>
</scene>
