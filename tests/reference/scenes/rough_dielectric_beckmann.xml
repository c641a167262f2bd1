<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="roughdielectric" id="subject">
        <float name="alpha" value="0.25"/>
        <float name="int_ior" value="1.8"/>
        <rgb name="specular_transmittance" value="1, 0.9, 0.7"/>
    </bsdf>
</scene>
