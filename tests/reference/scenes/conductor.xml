<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="conductor" id="subject"><string name="material" value="Au"/></bsdf>
</scene>
