<scene version="3.0.0">
    <default name="max_depth" value="3"/>
    <include filename="parts/ball.xml"/>
    <bsdf type="diffuse" id="subject"><float name="reflectance" value="0.9"/></bsdf>
</scene>
