<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="roughconductor" id="subject">
        <string name="distribution" value="ggx"/>
        <texture type="bitmap" name="alpha"><string name="filename" value="parts/colours.png"/></texture>
    </bsdf>
</scene>
