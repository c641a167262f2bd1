<scene version="3.0.0">
    <include filename="parts/matte_ball.xml"/>
    <shape type="rectangle">
        <transform name="to_world"><scale value="0.5"/><rotate y="1" angle="60"/><translate x="-0.8" y="0.6"/></transform>
        <emitter type="area">
            <texture type="bitmap" name="radiance"><string name="filename" value="parts/colours.png"/></texture>
        </emitter>
    </shape>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.3"/><translate x="0.8" y="0.5"/></transform>
        <emitter type="area"><rgb name="radiance" value="3, 2, 1"/></emitter>
    </shape>
    <shape type="disk">
        <transform name="to_world"><scale value="0.3"/><rotate y="1" angle="-110"/><translate x="0.9" y="-0.5"/></transform>
        <emitter type="area"><rgb name="radiance" value="1, 2, 3"/></emitter>
        <bsdf type="twosided">
            <bsdf type="diffuse"><rgb name="reflectance" value="0.8, 0.3, 0.1"/></bsdf>
        </bsdf>
    </shape>
</scene>
