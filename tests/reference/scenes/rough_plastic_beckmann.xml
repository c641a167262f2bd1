<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="roughplastic" id="subject">
        <float name="alpha" value="0.15"/>
        <rgb name="diffuse_reflectance" value="0.9, 0.6, 0.2"/>
        <boolean name="nonlinear" value="true"/>
    </bsdf>
</scene>
