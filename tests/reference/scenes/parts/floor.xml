<shape version="3.0.0" type="rectangle">
    <transform name="to_world"><scale value="4"/><rotate x="1" angle="-90"/><translate y="-1.05"/></transform>
    <bsdf type="diffuse">
        <texture name="reflectance" type="checkerboard">
            <rgb name="color0" value="0.7, 0.6, 0.5"/>
            <rgb name="color1" value="0.15, 0.2, 0.3"/>
            <transform name="to_uv"><scale value="4"/></transform>
        </texture>
    </bsdf>
</shape>
