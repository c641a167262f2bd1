<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="dielectric" id="subject">
        <rgb name="specular_reflectance" value="1, 0.8, 0.6"/>
        <rgb name="specular_transmittance" value="0.7, 0.9, 1"/>
    </bsdf>
</scene>
