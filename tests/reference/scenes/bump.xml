<scene version="3.0.0">
    <include filename="parts/stage.xml"/>
    <shape type="rectangle">
        <transform name="to_world"><scale value="1.1"/><rotate x="1" angle="-60"/></transform>
        <bsdf type="bumpmap">
            <float name="scale" value="0.15"/>
            <boolean name="flip_invalid_normals" value="false"/>
            <boolean name="use_shadowing_function" value="false"/>
            <texture type="bitmap" name="height">
                <string name="filename" value="parts/height.png"/>
                <boolean name="raw" value="true"/>
            </texture>
            <bsdf type="roughconductor">
                <string name="distribution" value="ggx"/>
                <float name="alpha" value="0.3"/>
            </bsdf>
        </bsdf>
    </shape>
</scene>
