<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="thindielectric" id="subject">
        <string name="int_ior" value="diamond"/>
        <rgb name="specular_transmittance" value="0.7, 0.9, 1"/>
    </bsdf>
</scene>
