<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="roughconductor" id="subject">
        <string name="distribution" value="ggx"/>
        <float name="alpha_u" value="0.05"/>
        <float name="alpha_v" value="0.4"/>
        <string name="material" value="Al"/>
    </bsdf>
</scene>
