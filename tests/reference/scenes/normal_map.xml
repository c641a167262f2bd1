<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="normalmap" id="subject">
        <boolean name="flip_invalid_normals" value="false"/>
        <boolean name="use_shadowing_function" value="false"/>
        <texture type="bitmap" name="normalmap">
            <string name="filename" value="parts/normals.png"/>
            <boolean name="raw" value="true"/>
        </texture>
        <bsdf type="roughconductor">
            <string name="distribution" value="ggx"/>
            <float name="alpha" value="0.3"/>
        </bsdf>
    </bsdf>
</scene>
