<scene version="3.0.0">
    <include filename="parts/stage.xml"/>
    <shape type="rectangle">
        <transform name="to_world"><scale value="0.5"/><translate x="-0.6" y="0.6"/></transform>
        <bsdf type="diffuse">
            <texture type="bitmap" name="reflectance">
                <string name="filename" value="parts/colours.png"/>
                <transform name="to_uv"><scale value="2"/><rotate z="1" angle="20"/><translate x="-0.3" y="-0.6"/></transform>
            </texture>
        </bsdf>
    </shape>
    <shape type="rectangle">
        <transform name="to_world"><scale value="0.5"/><translate x="0.6" y="0.6"/></transform>
        <bsdf type="diffuse">
            <texture type="bitmap" name="reflectance">
                <string name="filename" value="parts/colours.png"/>
                <string name="wrap_mode" value="mirror"/>
                <boolean name="raw" value="true"/>
                <transform name="to_uv"><scale value="2"/><rotate z="1" angle="20"/><translate x="-0.3" y="-0.6"/></transform>
            </texture>
        </bsdf>
    </shape>
    <shape type="rectangle">
        <transform name="to_world"><scale value="0.5"/><translate x="-0.6" y="-0.5"/></transform>
        <bsdf type="diffuse">
            <texture type="bitmap" name="reflectance">
                <string name="filename" value="parts/colours.png"/>
                <string name="wrap_mode" value="clamp"/>
                <transform name="to_uv"><scale value="2"/><rotate z="1" angle="20"/><translate x="-0.3" y="-0.6"/></transform>
            </texture>
        </bsdf>
    </shape>
    <shape type="rectangle">
        <transform name="to_world"><scale value="0.5"/><translate x="0.6" y="-0.5"/></transform>
        <bsdf type="diffuse">
            <texture type="bitmap" name="reflectance">
                <string name="filename" value="parts/colours.png"/>
                <string name="filter_type" value="nearest"/>
            </texture>
        </bsdf>
    </shape>
</scene>
