<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="plastic" id="subject">
        <rgb name="diffuse_reflectance" value="0.8, 0.3, 0.1"/>
        <boolean name="nonlinear" value="true"/>
        <float name="int_ior" value="1.9"/>
        <rgb name="specular_reflectance" value="0.5, 0.8, 1"/>
    </bsdf>
</scene>
