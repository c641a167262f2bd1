<scene version="3.0.0">
    <include filename="parts/camera.xml"/>
    <emitter type="envmap">
        <string name="filename" value="parts/sky.pfm"/>
        <float name="scale" value="0.7"/>
        <transform name="to_world"><rotate y="1" angle="40"/><rotate x="1" angle="20"/></transform>
    </emitter>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.7"/><translate x="-0.6" y="0"/></transform>
        <bsdf type="conductor"/>
    </shape>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.5"/><translate x="0.7" y="0"/></transform>
    </shape>
</scene>
