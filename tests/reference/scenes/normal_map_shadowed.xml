<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="normalmap" id="subject">
        <texture type="bitmap" name="normalmap">
            <string name="filename" value="parts/normals.png"/>
            <boolean name="raw" value="true"/>
        </texture>
        <bsdf type="diffuse"><rgb name="reflectance" value="0.8, 0.3, 0.1"/></bsdf>
    </bsdf>
</scene>
