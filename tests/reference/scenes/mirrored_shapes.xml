<scene version="3.0.0">
    <include filename="parts/stage.xml"/>
    <include filename="parts/chart.xml"/>
    <shape type="rectangle">
        <transform name="to_world"><scale value="-0.5, 0.5, 0.5"/><translate x="-0.6" y="0.6"/></transform>
        <ref id="chart"/>
    </shape>
    <shape type="cube">
        <transform name="to_world"><scale value="-0.35, 0.35, 0.35"/><rotate y="1" angle="-130"/><translate x="0.6" y="0.6"/></transform>
        <ref id="chart"/>
    </shape>
    <shape type="sphere">
        <boolean name="flip_normals" value="true"/>
        <transform name="to_world"><scale value="-0.5, 0.5, 0.5"/><translate x="-0.6" y="-0.5"/></transform>
        <ref id="chart"/>
    </shape>
    <shape type="obj">
        <string name="filename" value="parts/gem.obj"/>
        <boolean name="face_normals" value="true"/>
        <boolean name="flip_normals" value="true"/>
        <transform name="to_world"><scale value="-0.5, 0.5, 0.5"/><translate x="0.6" y="-0.5"/></transform>
        <ref id="chart"/>
    </shape>
</scene>
