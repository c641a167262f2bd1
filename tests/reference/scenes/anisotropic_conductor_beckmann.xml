<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="roughconductor" id="subject">
        <float name="alpha_u" value="0.4"/>
        <float name="alpha_v" value="0.05"/>
        <rgb name="eta" value="0.2, 0.92, 1.1"/>
        <rgb name="k" value="3.9, 2.45, 2.14"/>
    </bsdf>
</scene>
