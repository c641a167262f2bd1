<scene version="3.0.0">
    <include filename="parts/stage.xml"/>
    <shape type="obj">
        <string name="filename" value="parts/mirrored_uvs.obj"/>
        <transform name="to_world"><scale value="1.1"/><rotate x="1" angle="-60"/></transform>
        <bsdf type="normalmap">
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
    </shape>
</scene>
