<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="roughconductor" id="subject">
        <float name="alpha" value="0.3"/>
        <rgb name="specular_reflectance" value="0.9, 0.7, 0.5"/>
    </bsdf>
</scene>
